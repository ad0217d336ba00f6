"""A figure in prose: a formula over the names of an answer's blocks, written with its unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from renderers.formulas import engine, shapes
from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.parser import FormulaError, Node, parse
from renderers.formulas.program import FAULTS, resolve, unknown, with_dates_as_text
from renderers.formulas.result_units import digits_of, unit_of
from renderers.formulas.writing import for_engine
from renderers.quantities import dates, formatting, numbers_in_text, unit_table
from renderers.quantities.headings import are_years
from renderers.widget import Cell, Json, Named, Names, SpecError

MAX_FOLLOWED_CELLS = 10_000
"""A figure that follows a control carries the columns that it uses to the browser."""
MAX_LISTED = 12
BY_POSITION = ("FIRST", "LAST", "INDEX")


class NotYet(Exception):
    """A block that is still to come could change what a name means."""


@dataclass(frozen=True)
class Worked:
    text: str
    live: Json | None
    """How a browser works it out again, if it depends on a control: a `LiveFigure` of web/src/live."""


@dataclass(frozen=True)
class Surroundings:
    """All that a figure can see."""

    blocks: Sequence[Names]
    nearest: Sequence[int]
    """The places of the names of the block just before it."""
    language: str
    today: str
    is_complete: bool = True


def work_out(formula: str, seen: Surroundings, before: str = "", after: str = "") -> Worked:
    """`before` and `after` are the words around it. Raises SpecError, or NotYet while the answer is not complete."""
    used: dict[str, Named] = {}
    try:
        tree = parse(_bracket(formula, seen.blocks)).renamed(lambda written: _find(written, seen, used))
        tree = _prepared(with_dates_as_text(tree, {name: one.unit for name, one in used.items()}), used, seen)
    except FormulaError as error:
        raise SpecError(str(error)) from None
    models: Json = {}
    for qualified, named in used.items():
        place, _, name = qualified.partition(":")
        model = models.setdefault(place, seen.blocks[int(place)].model or {"values": {}})
        if named.cells:
            model["values"][name] = named.cells()
    [value] = engine.figures(models, [for_engine(tree)])
    is_per_scenario = any(one.shape & shapes.SCENARIOS for one in used.values())
    if isinstance(value, list) and not is_per_scenario:
        # A column of words reads as a list. One of numbers was more likely meant as its sum, or its largest.
        are_words = tree.kind == "name" and all(isinstance(one, str) for one in value)
        if len(value) > MAX_LISTED or (any(one.cells for one in used.values()) and not are_words):
            value = {"error": "#VALUE!"}
    if isinstance(value, dict):
        hint = " Take one value of a column with SUM, MAX, XLOOKUP or the like." * (value["error"] == "#VALUE!")
        raise SpecError(f"it {FAULTS[value['error']]} ({value['error']}).{hint}")

    look = _look(tree, used, value, before, after) | {"joint": " / " if is_per_scenario else ", "}
    columns = {place: model for place, model in models.items() if "code" not in model}
    if len(columns) == len(models):
        return Worked(written(value, look, seen.language), None)
    if sum(len(cells) for model in columns.values() for cells in model["values"].values()) > MAX_FOLLOWED_CELLS:
        raise SpecError(f"it joins a control to more than {MAX_FOLLOWED_CELLS:,} cells. Sum them up in the query.")
    follows = sorted(models.keys() - columns.keys())
    return Worked(
        written(value, look, seen.language), {"tree": for_engine(tree), "columns": columns, "follows": follows} | look
    )


def written(value: Any, look: Json, language: str) -> str:
    if isinstance(value, list):
        return str(look["joint"]).join(written(one, look, language) for one in value)
    for option, label in look["labels"]:
        if option == value:
            return str(label)
    if look["plain"] and isinstance(value, int):
        return str(value)
    digits = formatting.as_given(value, look["unit"]) if look["given"] else look["digits"]
    return "–" if value is None else formatting.show(value, look["unit"], language, digits, bare=look["bare"])


def _spellings(names: Names) -> dict[str, str]:
    return {**names.aliases, **{name: name for name in names.named}}


def _find(written: str, seen: Surroundings, used: dict[str, Named]) -> str:
    """The block just before a figure comes first. Elsewhere, a name must be in one block only."""

    def having(places: Sequence[int], name: str) -> list[tuple[int, str]]:
        return [(at, found) for at in places if (found := resolve(name, _spellings(seen.blocks[at])))]

    every = range(len(seen.blocks))
    found = having(seen.nearest, written)
    for dot in re.finditer(r"\.", written if not found else ""):
        title = _plain(written[: dot.start()])
        found += having([at for at in every if _plain(seen.blocks[at].title) == title], written[dot.end() :])
    if not found and not seen.is_complete:
        raise NotYet
    found = found or having(every, written)
    if not found:
        raise unknown(written, {key: name for names in seen.blocks for key, name in _spellings(names).items()})
    if len(found) > 1:
        titles = [seen.blocks[at].title for at, _ in found]
        example = f" Say which, as in [{titles[0]}].[{written}]." if titles[0] else ""
        raise FormulaError(f"{written} is a name in {len(found)} places.{example}")
    place, name = found[0]
    named = used[f"{place}:{name}"] = seen.blocks[place].named[name]
    if named.shape & shapes.PLOT:
        raise FormulaError(f"{written} is a curve, which has no one value. Use a result.")
    if named.shape & shapes.SCENARIOS and named.shape - shapes.SCENARIOS:
        raise FormulaError(f"{written} has rows in each scenario. Make a result of it in its block, and use that.")
    return f"{place}:{name}"


def _plain(title: str) -> str:
    return re.sub(r"[\W_]+", "", title).casefold()


def _prepared(node: Node, used: dict[str, Named], seen: Surroundings) -> Node:
    children = [_prepared(child, used, seen) for child in node.children]
    if node.kind != "call":
        return node.over(children)
    if node.text == "TODAY":
        return Node("date", seen.today)
    if node.text == "INDEX" and len(children) == 2 and _is_alike_in_each_scenario(children[0], used, seen):
        return children[0]
    if node.text == "PREV":
        raise FormulaError("PREV works only inside a block.")
    is_looked_up = any(inner.text == "MATCH" for child in children[1:] for inner in child.walk())
    if node.text in BY_POSITION and not is_looked_up and not all(used[name].ordered for name in children[0].names):
        raise FormulaError(f"{node.text} goes by position, but the query has no ORDER BY. Use MAX, MIN or XLOOKUP.")
    known = {name: one.shape for name, one in used.items()}
    goes_by_rows = FUNCTIONS[node.text].gathers and len(children) > FUNCTIONS[node.text].least
    if (
        goes_by_rows
        and any(shapes.shape(child, known) & shapes.SCHEDULE for child in children)
        and node.text != "SUMPRODUCT"
    ):
        return Node("each", node.text, tuple(children))
    return node.over(children)


def _is_alike_in_each_scenario(node: Node, used: dict[str, Named], seen: Surroundings) -> bool:
    """It has one value in a block with scenarios, so picking a scenario gives that value."""
    if node.kind != "name" or used[node.text].shape:
        return False
    return any(one.shape & shapes.SCENARIOS for one in seen.blocks[int(node.text.partition(":")[0])].named.values())


def _bracket(formula: str, blocks: Sequence[Names]) -> str:
    """Puts brackets round a column's name that has spaces in it, where they were left off or SQL's quotes were used."""
    known = {name.lower() for names in blocks for name in _spellings(names)}
    spaced = [name for name in known if not name.isidentifier() and name[:1].isalpha() and name in formula.lower()]
    options = "|".join(map(re.escape, sorted(spaced, key=len, reverse=True))) or "(?!)"
    pattern = rf'(?i)(?<=\()"([^"]*)"(?=\))|"[^"]*"|\[[^\]]*\]|(?<![\w.])({options})(?!\w)'

    def bracketed(found: re.Match[str]) -> str:
        return f"[{name}]" if (name := found[1] or found[2] or "").lower() in known - {""} else found[0]

    return re.sub(pattern, bracketed, formula)


def _look(tree: Node, used: dict[str, Named], value: Cell, before: str, after: str) -> Json:
    """Leaves the unit off where the sentence already has it, as in `${=total}` or `{=people}명`."""
    named = used[tree.text] if tree.kind == "name" else Named()
    unit = unit_of(tree, lambda name: used[name].unit)
    word = re.match(r"\**\s?[^\s.,;:!?)*]*", after)[0].lstrip("*")  # type: ignore[index]
    kind, following = numbers_in_text.unit_of(word)
    if formatting.currency_of(unit):
        has_sign = before.rstrip(" *").endswith(tuple(unit_table.SIGNS))
        bare = kind == "money" or has_sign or word.lstrip().startswith(unit)
        unit = unit[:3] if word.startswith("/") else unit
    else:
        repeats = unit and re.match(rf" ?{re.escape(unit.split()[0])}(?![a-z])", word)
        bare = unit not in dates.UNITS and bool(
            repeats or (following and following == numbers_in_text.unit_of(unit)[1])
        )
    is_year = isinstance(value, int) and not unit and any(are_years(name, [value]) for name in _sources(tree))
    return {
        "unit": unit,
        "digits": named.digits if tree.kind == "name" else digits_of(tree),
        "given": named.is_given,
        "bare": bare,
        "plain": is_year or used.get(unit_of(tree, lambda name: name), Named()).is_plain,
        "labels": list(map(list, named.labels)),
    }


def _sources(tree: Node) -> list[str]:
    """The names and functions from which a result takes its kind."""
    marked = unit_of(tree, lambda name: name)
    return [marked.partition(":")[2], *(node.text for node in tree.walk() if node.text == "YEAR")]
