"""A calculator's lines as its spec: a number is a control, a formula is a result, and a range is an axis."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from renderers.forms import notation, value_lines
from renderers.forms.notation import Block
from renderers.forms.value_lines import Line
from renderers.formulas import shapes, sql_text
from renderers.formulas.parser import FormulaError, Node, parse
from renderers.formulas.program import AXES, Formula, Program, resolve
from renderers.formulas.result_units import digits_of
from renderers.graph import names
from renderers.graph.links import Links
from renderers.quantities import literals, times
from renderers.widget import Context, Json, SpecError

OPTIONS = ("scenarios", "template", "currency", "unit")
WORD = re.compile(r'"[^"]*"|\w+\(?')
"""A name. Text in quotes and a function's name match with their marks, so neither is taken for one."""
SCENARIO = "scenario"
"""What formulas call the number of their scenario, from 1."""


def spec_of(block: Block, context: Context | None = None) -> Json:
    # A name alone on a line, as a program might end, says nothing new.
    texts = dict.fromkeys(value_lines.texts_of(block.less_closing_words()))
    given = {text.partition("=")[0].strip() for text in texts if "=" in text}
    context = context or Context()
    lines = _each_name_once([value_lines.read(text) for text in texts if text not in given])
    if block.option("template") and not _stands_alone(lines):
        return template_call(block, lines)
    scenarios = block.listed("scenarios")
    inputs, axes, formulas = [], {}, {}
    for line in (_with_numbers(line, context) for line in lines):
        keywords, pieces = line.words
        if "vs" in keywords and 1 + keywords.count("vs") != len(scenarios or ()):
            raise line.fault("give one value for each name in the option `scenarios: First, Second`.")
        if entry := value_lines.control(line):
            inputs.append(entry)
        elif keywords in (["to"], ["to", "step"]):
            kind = "schedule" if "step" in keywords else "plot"
            if kind in axes:
                raise line.fault("a calculator has one axis with a step, and one without, at most.")
            ends = dict(zip(("start", "to", "step"), map(_whole, pieces), strict=False))
            axes[kind] = {"name": line.name, "label": line.shown_as, **_unit(line), **ends, "series": []}
        elif set(keywords) == {"vs"}:
            formulas[line] = f"CHOOSE({SCENARIO},{','.join(map(_whole, pieces))})"
        else:
            formulas[line] = line.value
    spec = {"inputs": inputs, **_placed(formulas, inputs, axes, context)}
    return spec | ({"scenarios": scenarios} if scenarios else {})


def _each_name_once(lines: list[Line]) -> list[Line]:
    """`total = total*1.1` goes on from the `total` above it, as in a program. That earlier one gets a new name."""
    last = {line.name: at for at, line in enumerate(lines)}
    called: dict[str, str] = {}
    found = []
    for at, line in enumerate(lines):
        blanked = sql_text.blanked(line.value)
        if line.name in called and (line.name not in WORD.findall(blanked) or "PREV" in blanked.upper()):
            raise line.fault(f"{line.name} is used twice. Give each line a name of its own.")
        value = _renamed(line.value, called)
        name = called[line.name] = line.name if at == last[line.name] else f"{line.name}_{at + 1}"
        label = line.shown_as if name != line.name and _is_given(line) else line.label
        found.append(replace(line, name=name, value=value, label=label))
    return found


def _renamed(value: str, called: dict[str, str]) -> str:
    """Inside a query, a word is a column's name unless it has a `$`."""
    blanked = sql_text.blanked(value)

    def renamed(word: re.Match[str]) -> str:
        is_ours = blanked[word.start()] == word[0][0] or value[word.start() - 1] == "$"
        return called.get(word[0], word[0]) if is_ours else word[0]

    return WORD.sub(renamed, value)


def _with_numbers(line: Line, context: Context) -> Line:
    """A slider's start and its ends, or a menu's values, may be worked out from data. That is done once."""
    keywords, pieces = line.words
    if not {"in", "or"} & {*keywords} or value_lines.control(line):
        return line
    value = line.value
    for piece in pieces:
        formula = piece[sql_text.blanked(piece).rfind(":") + 1 :].strip()
        if not literals.read(formula):
            outputs = partial(Formula, line.name, formula)
            program = Links(None, context).program(lambda outside: Program({}, {}, [outputs()], outside=outside))  # noqa: B023
            [[found]] = program.results()
            if type(found) not in (int, float):
                raise line.fault(f"{formula[:60]} should come to one number.")
            value = value.replace(formula, value_lines.number(float(f"{found:.15g}")), 1)
    return replace(line, value=value)


def written(spec: Json) -> Block:
    """The inverse of `spec_of`. The largest result goes last."""
    lines, first = list(spec["inputs"]), [part for part in spec["outputs"] if not part.get("hidden")][:1]
    for kind in (kind for kind in ("schedule", "plot") if kind in spec):
        sweep, is_second = spec[kind], kind == "plot" and "schedule" in spec
        name = sweep.get("name") or ("x2" if is_second and "name" not in spec["schedule"] else "x")
        ends = {"start": "1", "step": "1"} if kind == "schedule" else {"start": "0"}
        lines.append(ends | {key: sweep[key] for key in sweep.keys() - {"series"}} | {"name": name})
        for at, series in enumerate(sweep["series"], 1):
            formula = series["formula"] if "name" in sweep else _renamed(series["formula"], {"x": name})
            lines.append({"name": f"{kind}{at}"} | series | {"formula": formula})
    lines += [*(part for part in spec["outputs"] if part not in first), *first]
    return Block.of(spec, map(value_lines.written, lines), scenarios=notation.listing(spec.get("scenarios")))


def _is_given(line: Line) -> bool:
    return value_lines.control(line) is not None


def _stands_alone(lines: list[Line]) -> bool:
    """The lines have formulas, and every name that those use. A template that is named above them adds nothing."""
    try:
        used = {name.casefold() for line in lines if not _is_given(line) for name in parse(line.value).names}
    except FormulaError:
        return False
    return bool(used) and used <= {line.name.casefold() for line in lines}


def template_call(block: Block, lines: list[Line]) -> Json:
    values, currency = {}, block.option("currency")
    for line in lines:
        entry = value_lines.control(line)
        if not entry or "scenarios" in entry:
            raise line.fault(
                "under `template:` a line gives one value. For formulas of your own, leave the template out."
            )
        values[line.name] = entry["value"]
        if literals.kind_of(unit := entry.get("unit", "")) == "money":
            currency = currency or unit[:3]
    extras = {"currency": currency, "unit": block.option("unit")}
    return {"template": block.option("template"), "values": values} | {k: v for k, v in extras.items() if v}


def _placed(formulas: dict[Line, str], inputs: list[Json], axes: dict[str, Json], context: Context) -> Json:
    """Each formula among the results, or on the axis that it depends on."""
    given = {entry["name"]: shapes.LIST for entry in inputs if isinstance(entry["value"], list)}
    given |= {axis["name"]: AXES[kind] for kind, axis in axes.items()}
    known = {name: name for name in [*(entry["name"] for entry in inputs), *given, *(line.name for line in formulas)]}
    trees = {line.name: _tree(line, formula, known) for line, formula in formulas.items()}
    for name in {name for tree in trees.values() for name in tree.names} - known.keys():
        if sql_text.is_query(name):
            continue
        with suppress(FormulaError):  # the check names it
            given |= {name: shapes.LIST} if isinstance(names.find(name, context).node.value(), list) else {}
    found, outputs = shapes.settle(trees, given), list[Json]()
    for line, formula in formulas.items():
        kinds = [kind for kind in axes if found[line.name] & AXES[kind]]
        if len(kinds) > 1:
            raise line.fault("it depends on both axes.")
        part: Json = {"name": line.name, "label": line.shown_as, "formula": formula, **_unit(line)}
        if (digits := digits_of(trees[line.name])) is not None:
            part["digits"] = digits
        (axes[kinds[0]]["series"] if kinds else outputs).append(part | ({} if line.label else {"hidden": True}))
    for axis in axes.values():
        if not axis["series"]:
            raise SpecError(
                f"{axis['name']}: a range is an axis, but no formula uses it. For a slider, write `5 in 0 to 10`."
            )
    if "schedule" in axes:
        axes["schedule"]["plotted"] = "plot" not in axes
    for parts in [axis["series"] for axis in axes.values()] or [outputs]:
        if parts and all(part.get("hidden") for part in parts):
            del parts[-1]["hidden"]
    shown = [at for at, output in enumerate(outputs) if not output.get("hidden")]
    headline = [outputs.pop(shown[-1])] if shown else []
    return {"outputs": headline + outputs, **axes}


def _tree(line: Line, formula: str, known: dict[str, str]) -> Node:
    try:
        return parse(formula).renamed(lambda written: resolve(written, known) or written)
    except FormulaError as error:
        raise SpecError(f"{line.name}: {error}") from None


def _whole(piece: str) -> str:
    """An end of a range, or one side of a `vs`, is a whole value, so it may be `$1,200` or `15%`."""
    with suppress(FormulaError):
        if parse(piece).kind != "percent":
            return piece
    number = literals.read(piece)
    return str(number.value) if number else piece


def _unit(line: Line) -> Json:
    if line.label.endswith(value_lines.LENGTH) and re.search(r"/\s*(?:24|1440|86400)\b", line.value):
        return {"unit": times.SPAN}
    return {"unit": line.unit} if line.unit else {}
