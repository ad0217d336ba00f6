"""A figure in prose: a formula over the names of an answer's blocks, written with its unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from renderers.formulas import engine, shapes, sql_text
from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.parser import FormulaError, parse
from renderers.formulas.parser import Node as Tree
from renderers.formulas.program import FAULTS, with_dates_as_text
from renderers.formulas.result_units import digits_of, unit_of
from renderers.formulas.writing import for_engine
from renderers.graph import checks, names
from renderers.graph.graph import Graph
from renderers.graph.links import MAX_CELLS
from renderers.graph.names import Found
from renderers.quantities import dates, formatting, literals, numbers_in_text, times, unit_table
from renderers.quantities.headings import are_years
from renderers.widget import Cell, Context, Json, Node, Placed, Ref, Scope, SpecError

MAX_LISTED = 12
PLURAL = re.compile(r"(?=.*[aeiou])[A-Za-z-]{2,}[a-z](?<![siu])s")
"""The shape of an English plural, which `was`, `plus`, `this` and `kbps` lack."""


@dataclass(frozen=True)
class Worked:
    text: str
    reads: list[Ref]
    live: Json | None
    """How a browser works it out again, if it follows a control: a `LiveFigure` of web/src/live."""


def work_out(
    formula: str, context: Context, later: Sequence[Placed] | None = (), before: str = "", after: str = ""
) -> Worked:
    """`before` and `after` are the words around it. Raises SpecError, or NotYet while `later` is None."""
    blocks = {block.name: block.widget for block in [*context.before, *(later or ())] if block.widget}
    scopes = [scope for widget in blocks.values() for scope in widget.scopes]
    try:
        tree = parse(_bracket(formula, scopes))
        used = {written: _find(written, context, later) for written in sorted(tree.names)}
        nodes = {written: found.node for written, found in used.items()}
        tree = _prepared(with_dates_as_text(tree, {name: node.unit for name, node in nodes.items()}), used, context)
    except FormulaError as error:
        raise SpecError(str(error)) from None
    if not context.has_passed:
        own = Node("formula", tree=tree, unit=unit_of(tree, lambda name: nodes[name].unit))
        given = {name: replace(node, kind="input", tree=None, reads=frozenset()) for name, node in nodes.items()}
        checks.require_sound_scopes([Scope("", given | {"#figure": own}, {})])
    code = {"outputs": [], "formulas": [for_engine(tree)], "constants": {}, "limit": 0}
    values = {name: node.value() for name, node in nodes.items()}
    [[value]] = engine.calls(code, values, [["formula", 0]])
    is_per_scenario = any(node.shape & shapes.SCENARIOS for node in nodes.values())
    if isinstance(value, list) and not (is_per_scenario or context.has_passed):
        # A column of words reads as a list. One of numbers was more likely meant as its sum, or its largest.
        are_words = tree.kind == "name" and all(isinstance(item, str) for item in value)
        if len(value) > MAX_LISTED or (any(node.is_column for node in nodes.values()) and not are_words):
            value = {"error": "#VALUE!"}
    if isinstance(value, dict) and not context.has_passed:
        hint = " Take one value of a column: SUM or MAX of numbers, or else COUNTIF, XLOOKUP or FIRST." * (
            value["error"] == "#VALUE!"
        )
        raise SpecError(f"it {FAULTS[value['error']]} ({value['error']}).{hint}")

    look = _look(tree, used, value, before, after) | {"joint": " / " if is_per_scenario else ", "}
    text = written(None if isinstance(value, dict) else value, look, context.language or "en")
    graph, refs = Graph(blocks), {name: found.ref for name, found in used.items() if found.ref}
    links = {name: [ref.block, ref.name] for name, ref in refs.items() if graph.is_live(ref)}
    held = {name: value for name, value in values.items() if name not in links}
    if links and sum(len(cells) for cells in held.values() if isinstance(cells, list)) > MAX_CELLS:
        raise SpecError(f"it joins a control to more than {MAX_CELLS:,} cells. Sum them up in the query.")
    return Worked(text, list(refs.values()), {"code": code, "held": held, "links": links} | look if links else None)


def column_quoted_by(formula: str, context: Context) -> str | None:
    """`{=COUNT(*)}` after a query of one row that selects `COUNT(*) AS Orders` can only mean `[Orders]`."""
    spec = context.before[-1].widget.spec if context.before and context.before[-1].widget else {}
    sql = spec["recipe"]["query"] if spec.get("form") == "table" and set(spec.get("recipe", ())) == {"query"} else ""
    if not (context.data and context.data.is_query(sql) and len(spec["rows"]) == 1):
        return None
    place = context.data.place_of(formula, sql)
    return None if place is None or formula.startswith("[") else f"[{spec['columns'][place]}]"


def written(value: Any, look: Json, language: str) -> str:
    if isinstance(value, list):
        return str(look["joint"]).join(written(one, look, language) for one in value) or "–"
    for option, label in look["labels"]:
        if option == value:
            return str(label)
    if look["plain"] and isinstance(value, int):
        return str(value)
    digits = formatting.as_given(value, look["unit"]) if look["given"] else look["digits"]
    return "–" if value is None else formatting.show(value, look["unit"], language, digits, bare=look["bare"])


def _find(written: str, context: Context, later: Sequence[Placed] | None) -> Found:
    if sql_text.is_query(written):
        raise FormulaError("a query belongs in a block. Give it a line there, and use that line's name.")
    found = names.find(written, context, later)
    names.require_readable(written, found.node.shape)
    return found


def _prepared(tree: Tree, used: dict[str, Found], context: Context) -> Tree:
    children = [_prepared(child, used, context) for child in tree.children]
    if tree.kind != "call":
        return tree.over(children)
    if tree.text == "TODAY":
        return Tree("date", str(context.today))
    if tree.text == "INDEX" and len(children) == 2 and _is_alike_in_each_scenario(children[0], used):
        return children[0]
    if tree.text == "PREV":
        raise FormulaError("PREV works only inside a block.")
    known = {name: found.node.shape for name, found in used.items()}
    goes_by_rows = FUNCTIONS[tree.text].gathers and len(children) > FUNCTIONS[tree.text].least
    if (
        goes_by_rows
        and any(shapes.shape(child, known) & shapes.SCHEDULE for child in children)
        and tree.text != "SUMPRODUCT"
    ):
        return Tree("each", tree.text, tuple(children))
    return tree.over(children)


def _is_alike_in_each_scenario(tree: Tree, used: dict[str, Found]) -> bool:
    """It has one value in a block with scenarios, so picking a scenario gives that value."""
    if tree.kind != "name" or (found := used[tree.text]).node.shape or not found.scope:
        return False
    return any(node.shape & shapes.SCENARIOS for node in found.scope.nodes.values())


def _bracket(formula: str, scopes: Sequence[Scope]) -> str:
    """Puts brackets round a column's name that has spaces in it, where they were left off or SQL's quotes were used."""
    known = {name.lower() for scope in scopes for name in scope.spellings}
    spaced = [name for name in known if not name.isidentifier() and name[:1].isalpha() and name in formula.lower()]
    options = "|".join(map(re.escape, sorted(spaced, key=len, reverse=True))) or "(?!)"
    pattern = rf'(?i)(?<=\()"([^"]*)"(?=\))|"[^"]*"|\[[^\]]*\]|(?<![\w.])({options})(?!\w)'

    def bracketed(found: re.Match[str]) -> str:
        return f"[{name}]" if (name := found[1] or found[2] or "").lower() in known - {""} else found[0]

    return re.sub(pattern, bracketed, formula)


def _look(tree: Tree, used: dict[str, Found], value: Cell, before: str, after: str) -> Json:
    """Leaves the unit off where the sentence already has it, as in `${=total}` or `{=people}명`."""
    named = used[tree.text].node if tree.kind == "name" else Node("formula")
    unit = unit_of(tree, lambda name: used[name].node.unit)
    word = re.match(r"\**\s?[^\s.,;:!?)*]*", after)[0].lstrip("*")  # type: ignore[index]
    kind, following = numbers_in_text.unit_of(word)
    if formatting.currency_of(unit):
        has_sign = before.rstrip(" *").endswith(tuple(unit_table.SIGNS))
        bare = kind == "money" or has_sign or word.lstrip().startswith(unit)
        unit = unit[:3] if word.startswith("/") else unit
    else:
        repeats = unit.strip() and re.match(rf" ?{re.escape(unit.split()[0])}(?![a-z])", word)
        symbol = unit_table.symbol(unit)
        is_spelled_out = following == numbers_in_text.unit_of(unit)[1] if following else False
        bare = unit not in (*dates.UNITS, *times.UNITS) and bool(
            repeats or is_spelled_out or (symbol and symbol == unit_table.symbol(word.strip()))
        )
        bare |= _is_a_count(unit) and (kind == "people" or bool(PLURAL.fullmatch(word.strip())))
    lead = used.get(unit_of(tree, lambda name: name))
    sources = [unit_of(tree, lambda name: name), *(inner.text for inner in tree.walk() if inner.text == "YEAR")]
    is_year = isinstance(value, int) and not unit and any(are_years(name, [value]) for name in sources)
    return {
        "unit": unit,
        "digits": named.digits if tree.kind == "name" else digits_of(tree),
        "given": named.kind == "input",
        "bare": bare,
        "plain": is_year or bool(lead and lead.node.is_plain),
        "labels": list(map(list, named.labels)),
    }


def _is_a_count(unit: str) -> bool:
    """It only names what is counted, as `items` does, so a sentence may name that in its own word."""
    kind = literals.kind_of(unit)
    return kind == "people" or bool(PLURAL.fullmatch(unit) and not kind and not formatting.scales(unit))
