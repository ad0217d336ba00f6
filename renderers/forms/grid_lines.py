"""The lines of a table or a chart as its spec: a query, rows under their headings, or the option `from:`."""

import re
from dataclasses import replace
from itertools import takewhile

from renderers.forms import notation, value_lines
from renderers.forms.chart_types import is_gap
from renderers.forms.notation import Block
from renderers.formulas import sql_text
from renderers.quantities import kinds, literals
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Cell, Context, Json, SpecError

OPTIONS = ("from", "columns", "add", "by")
BLANKS = ("", "-", "–", "—")
IS_A_ROW = re.compile(r"^[^'\"]*(?: \| |-\|-)")
YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])")
IN_BRACKETS = re.compile(r"^\((.+)\)$")
"""As accounts write a negative."""
TICKS = {"[x]": True, "[ ]": False, "[]": False, "true": True, "false": False}
STARTS_AS_SQL = re.compile(r"\(*\s*(?:select|with|pivot|unpivot)\s+[^\s|]", re.IGNORECASE)
LABELLED = re.compile(r'(?is)\s*query\s*[:=\s]\s*(["`]?)(.*)\1\s*')
"""A query after the name that it has in a spec and as a tool, as in `query: SELECT 1`."""


def spec_of(block: Block, context: Context) -> Json:
    spec: Json = {"from": block.option("from"), "columns": block.listed("columns"), "by": block.option("by")}
    if added := [value_lines.read(text) for text in block.options.get("add", ())]:
        spec["add"] = [
            {"name": line.name, "formula": line.value, "label": with_unit(line.shown_as, line.unit)} for line in added
        ]
    block = _query_alone(block, context)
    rows = notation.rows(block.lines)
    is_grid = len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    may_be_sql = not is_grid or re.match(r"\W*[A-Za-z]+\s+[^\s|]", block.body)  # which spares most rows a parse
    # A query that does not parse is run too, so that the model reads DuckDB's own reason.
    if (
        block.body
        and may_be_sql
        and (_is_query(block.body, context) or (STARTS_AS_SQL.match(block.body) and not is_grid))
    ):
        return spec | {"from": None, "query": block.body.strip().removesuffix(";")}
    if spec["from"] and len(rows) <= 1:
        return spec | ({"columns": rows[0]} if rows else {})
    if len(rows) < 2 and not (rows and len(rows[0]) > 1 and block.options.keys() & {"totals", "add"}):  # a ledger
        raise SpecError("It has no rows. Write one query, or a line of headings and then rows as `a | b | c`.")
    headings, *body = rows
    if len(headings) == 1 and (notation.OPTION.fullmatch(headings[0]) or any(map(STARTS_AS_SQL.match, block.lines))):
        raise notation.fault(headings[0], "this form has no such option. A query stands alone, after the options.")
    if _is_data(headings):
        raise notation.fault(
            block.lines[0], "the first line must be headings, such as `Item | Amount`. Add them above it."
        )
    for row in body:
        if len(row) != len(headings):
            counts = f"it has {len(row)} cells, but there are {len(headings)} headings."
            raise notation.fault(
                " | ".join(row),
                counts if len(headings) > 1 else f"`{headings[0][:40]}` is no option, and no line of headings.",
            )
    columns = [_typed(heading, [row[at] for row in body]) for at, heading in enumerate(headings)]
    typed = [list(row) for row in zip(*(cells for _, cells in columns), strict=True)]
    return spec | {"columns": [heading for heading, _ in columns], "rows": typed}


def written(spec: Json, **options: str | list[str] | bool | None) -> Block:
    """The inverse of `spec_of`, for a spec as it was written."""
    added = [f"{part['name']} = {part['formula']} | {notation.joined([part['label']])}" for part in spec.get("add", ())]
    own = {"from_": spec.get("from"), "add": added, "by": spec.get("by")}
    if "rows" not in spec:
        return Block.of(spec, [spec.get("query", "")], **own, columns=notation.listing(spec.get("columns")), **options)
    rows = ([_text(cell) for cell in row] for row in spec["rows"])
    return Block.of(spec, map(notation.joined, [spec["columns"], *rows]), **own, **options)


def _text(cell: Cell) -> str:
    return ("[ ]", "[x]")[cell] if isinstance(cell, bool) else "" if cell is None else value_lines.number(cell)


def _is_query(text: str, context: Context) -> bool:
    return bool(context.data and context.data.is_query(sql_text.with_parameters(text, lambda name, before: "x")))


def _query_alone(block: Block, context: Context) -> Block:
    """Less any headings that a model put above its query, and any sentence or guessed rows after it."""
    if (labelled := LABELLED.fullmatch(block.body)) and _is_query(labelled[2], context):
        return replace(block, body=labelled[2])
    lines = block.less_closing_words().body.split("\n")
    start = next((at for at, line in enumerate(lines[:3]) if STARTS_AS_SQL.match(line.strip())), None)
    if start is None or not all(map(IS_A_ROW.search, lines[:start])) or _is_query(block.body, context):
        return block
    query = "\n".join(takewhile(lambda line: not IS_A_ROW.search(line), lines[start:]))
    rest = lines[start + query.count("\n") + 1 :]
    is_alone = all(IS_A_ROW.search(line) or not line.strip() for line in rest)
    return replace(block, body=query) if is_alone and _is_query(query, context) else block


def _is_data(headings: list[str]) -> bool:
    """Numbers head columns only as years, or as two or more that rise, as a cohort's months or a list of sizes do."""
    found = [literals.read(text) for text in headings[1:]]
    numbers = [one.value for one in found if one]
    rise = len(numbers) > 1 and numbers == sorted(set(numbers))
    are_years = all(
        re.fullmatch(r"(?:19|20)\d\d년?", text) for text, one in zip(headings[1:], found, strict=True) if one
    )
    return bool(numbers) and all(found) and not (rise or are_years)


def _typed(heading: str, texts: list[str]) -> tuple[str, list[Cell]]:
    """Values that share a unit become numbers, and it moves to the heading. Beside other amounts, only bare ones do."""
    if any(texts) and all(text.lower() in TICKS for text in texts if text):
        return heading, [TICKS.get(text.lower(), False) for text in texts]
    label, unit = split_unit(heading)
    found = {text: literals.read(IN_BRACKETS.sub(r"-\1", text)) for text in texts if text not in BLANKS}
    units = {number.unit for number in found.values() if number and number.unit}
    shared = unit or min(units, default="")
    if all(map(YEAR_AND_MONTH.fullmatch, found)) and not unit and any(text.endswith(".10") for text in found):
        found = dict.fromkeys(found)  # as a number, October would read as January
    if not any(found.values()) or (kinds.identifies(heading) and not all(map(literals.PLAIN.fullmatch, found))):
        blanks = BLANKS if kinds.moments(list(found)) else [""]
        return heading, [None if text in blanks else text for text in texts]
    amounts = [number for text, number in found.items() if not is_gap(text)]
    is_whole = (
        all(amounts) and 2 * len(amounts) >= len(found) and all(literals.is_same_unit(one, shared) for one in units)
    )

    def cell(text: str) -> Cell:
        if text in BLANKS:
            return None
        number = found[text]
        fits = number and (is_whole or not number.unit or (unit and literals.is_same_unit(number.unit, unit)))
        return number.value if number and fits else text

    return with_unit(label, shared) if is_whole else heading, [cell(text) for text in texts]
