"""The columns and rows that a table and a chart have in common."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any, NotRequired, cast

from pydantic import Field, PlainSerializer, SkipValidation
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import reshaping
from renderers.forms.base import UNLISTED, Part, Spec
from renderers.forms.reshaping import Computed
from renderers.formulas.parser import parse
from renderers.language import pick
from renderers.quantities import dates, formatting, kinds
from renderers.quantities.headings import less_brackets, split_unit
from renderers.widget import Cell, Context, Json, Kind, Names, Source, SpecError, Widget

MAX_ROWS = 100_000
MAX_COLUMNS = 100
MAX_CELLS = 1_000_000
MAX_CELL_LENGTH = 10_000
MAX_DRAFT_ROWS = 50
NO_SUM = re.compile("[%‰/°℃℉]")

Row = list[str | int | float | None]
"""What a model may write. A source's rows may also hold true and false, so rows are stored as they came."""


class Provenance(Part):
    """Where rows came from. The check fills this in."""

    origin: str | None = None
    """The file, table or tool."""
    query: str | None = None
    """The SQL that gave the rows."""
    cut: bool = False
    """There were more rows than these."""
    recalled: bool = False
    """The model wrote them from its memory."""
    as_of: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$")] | None = None
    """When the team's file was saved, or its database was read."""
    kinds: dict[str, Kind] | None = None
    """What each of the source's columns is, by its heading."""
    no_sum: list[str] | None = None
    """The columns, such as averages, that a row of totals leaves blank."""


class Grid(Spec):
    from_: Annotated[str | None, Field(alias="from", max_length=200)] = None
    """A source of rows, in place of `rows`: an earlier widget such as `table1`, or a file by its stem."""
    query: Annotated[str, Field(max_length=20_000)] | None = None
    """A DuckDB query over the sources, in place of `rows`."""
    columns: Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=MAX_COLUMNS)] = Field([])
    """The headings. One may end in `(unit)`. With `from`, they pick the source's columns; none picks all."""
    rows: Annotated[SkipValidation[list[Row]], PlainSerializer(list, return_type=Any)] = Field([])
    """One cell for each column."""
    add: Annotated[list[Computed], Field(max_length=20)] | None = None
    """Columns to work out and append."""
    by: Annotated[str, Field(max_length=200)] | None = None
    """A column whose values become the series."""
    computed: Annotated[list[Computed] | None, UNLISTED] = None
    """The last columns, if they were worked out. The check moves `add` here."""
    source: Annotated[Provenance | None, UNLISTED] = None
    """Where the rows came from."""


class ColumnView(TypedDict):
    label: str
    unit: str
    numeric: bool
    plain: bool
    """Its numbers are years or identifiers, which take no grouping."""
    digits: int | None
    kind: Kind
    adds: bool
    """Its sum means something, as that of a rate or a year does not."""
    iso: NotRequired[dict[str, str]]
    """Its dates in ISO form, where they were written in another."""


class GridView(TypedDict):
    columns: list[ColumnView]
    rows: list[list[Cell]]
    source: Provenance | None


def settle(spec: Grid, context: Context, arrange: Callable[[Source], Source] | None = None) -> tuple[GridView, Names]:
    """Gets the rows, checks their shape, works out `add`, and arranges them. The names are of the rows before that."""
    found = _rows(spec, context)
    found = replace(found, kinds=reshaping.kinds_of(found))
    if spec.add:
        found = reshaping.with_computed(found, spec.add, dates.serial(str(context.today)) or 0)
        spec.add, spec.computed = None, spec.add
    names = reshaping.names_of(found, spec.title, spec.computed or ())
    shown = arrange(found) if arrange else pivoted(spec, found, context.language or "en")
    if shown is not found:
        spec.by = spec.computed = None
    _require_size(len(shown.rows), len(shown.columns))
    spec.columns, spec.rows = list(shown.columns), cast(list[Row], shown.rows)
    # Kinds are stored with a source's rows, and wherever the cells alone would not give them again.
    is_sourced = spec.source and (spec.source.origin or spec.source.query or spec.source.cut)
    if is_sourced or (shown is not found and reshaping.kinds_of(replace(shown, kinds=())) != list(shown.kinds)):
        told = {"cut": shown.cut, "kinds": dict(zip(shown.columns, shown.kinds, strict=True))}
        spec.source = (spec.source or Provenance()).model_copy(update=told)
    columns = [_column(one, [row[at] for row in spec.rows], shown.kinds[at]) for at, one in enumerate(spec.columns)]
    if spec.source and found.no_sum:
        # Columns that were spread from others have lost their headings.
        lacking = [
            one for one in spec.columns if one in found.no_sum or (shown is not found and one not in found.columns)
        ]
        spec.source = spec.source.model_copy(update={"no_sum": lacking})
    ratios = {one.label for one in spec.computed or () if _is_a_ratio(one.formula)}
    for heading, column in zip(spec.columns, columns, strict=True):
        column["adds"] &= heading not in ratios and heading not in ((spec.source and spec.source.no_sum) or ())
    source: Any = spec.source and spec.source.model_dump()
    return GridView(columns=columns, rows=_intact(spec.rows), source=source), names


def _is_a_ratio(formula: str) -> bool:
    """It divides by a column, so its rows do not add up. Dividing by a number keeps a sum true."""
    divisions = (node for node in parse(formula).walk() if (node.kind, node.text) == ("operator", "/"))
    return any(node.children[1].names for node in divisions)


def pivoted(spec: Grid, found: Source, language: str) -> Source:
    return reshaping.spread(found, place_of("by", spec.by, found), language) if spec.by else found


def cut_note(count: int, language: str) -> str:
    return pick(language, en=f"Only the first {count:,} rows are shown.", ko=f"처음 {count:,}행만 표시했습니다.")


def source(spec: Json) -> Source:
    told = spec.get("source", {})
    found = Source(spec["columns"], spec["rows"], told.get("origin"), told.get("query"), told.get("cut", False))
    known = [told.get("kinds", {}).get(heading) for heading in found.columns]
    return replace(
        found, kinds=known if all(known) else (), as_of=told.get("as_of"), no_sum=frozenset(told.get("no_sum", ()))
    )


def credit(provenance: Json, language: str) -> str:
    """Where rows came from and how old they are, as plain text."""
    line = f"{pick(language, en='Source', ko='출처')}: {provenance['origin']}"
    moment = (provenance.get("as_of") or "")[:16].replace("T", " ")
    return line + pick(language, en=f", as of {moment} UTC", ko=f", {moment} UTC 기준") if moment else line


def picked(found: Source, places: Sequence[int]) -> Source:
    if list(places) == list(range(len(found.columns))):
        return found
    whole = found.whole
    return replace(
        found,
        columns=[found.columns[at] for at in places],
        rows=[[row[at] for at in places] for row in found.rows],
        kinds=[found.kinds[at] for at in places if found.kinds],
        whole=whole and (lambda at: whole(places[at])),
    )


def place_of(path: str, header: str, found: Source, name: str = "it") -> int:
    """A heading less its brackets names its column too, in any case."""
    if header in found.columns:
        return found.columns.index(header)
    labels = [less_brackets(column).casefold() for column in found.columns]
    if labels.count(label := less_brackets(header).casefold()) != 1:
        raise SpecError(f"{path}: {name} has no column {header!r}. It has: {', '.join(found.columns)}.")
    return labels.index(label)


def sketch(partial: Json, context: Context) -> Json:
    """Headings and the rows written so far, as text that no check has passed."""
    headers = [str(header) for header in partial.get("columns") or []][:MAX_COLUMNS]
    written = [row for row in (partial.get("rows") or [])[:MAX_DRAFT_ROWS] if isinstance(row, list) and row]
    rows = [
        [*(cell if _is_cell(cell) else None for cell in row), *[None] * len(headers)][: len(headers)] for row in written
    ]
    known = reshaping.kinds_of(Source(headers, rows))
    return {
        "columns": [_column(one, [row[at] for row in rows], known[at]) for at, one in enumerate(headers)],
        "rows": rows,
    }


def markdown(widget: Widget) -> str:
    view, language = widget.compiled, widget.language
    columns, rows = view["columns"], view["rows"]
    cells = ([show(cell, column, language) for cell, column in zip(row, columns, strict=True)] for row in rows)
    blocks = [markup.table(widget.spec["columns"], cells, [column["numeric"] for column in columns])]
    provenance = view["source"] or {}
    if provenance.get("cut"):
        blocks.append(cut_note(len(widget.spec["rows"]), language))
    if provenance.get("query") and not widget.spec["rows"]:
        blocks.append(pick(language, en="The query returned no rows.", ko="쿼리 결과에 행이 없습니다."))
    if provenance.get("recalled"):
        blocks.append(f"*{recalled(language)}*")
    if provenance.get("origin"):
        blocks.append(markup.escape(credit(provenance, language)))
    if provenance.get("query"):
        blocks.append(markup.code(provenance["query"]))
    return "\n\n".join(blocks)


def recalled(language: str) -> str:
    return pick(language, en="From the model's memory, not from a source", ko="출처 없이 모델이 기억으로 쓴 내용")


def show(cell: Cell, column: ColumnView, language: str) -> str:
    """A cell under a heading that names its unit."""
    return formatting.in_column(cell, column["digits"], language, plain=column["plain"])


def _rows(spec: Grid, context: Context) -> Source:
    if spec.from_ is None and spec.query is None:
        if "rows" not in spec.model_fields_set:
            raise SpecError("rows: give either `rows`, `query` or `from`.")
        _require_shape(spec)
        told = spec.source or Provenance()
        known = [(told.kinds or {}).get(heading, "category") for heading in spec.columns]
        return Source(spec.columns, spec.rows, cut=told.cut, kinds=known)
    if spec.rows or (spec.from_ and spec.query):
        raise SpecError("rows: give only one of `rows`, `query` and `from`.")
    name = spec.from_ or "the query"
    found = context.query(spec.query) if spec.query else _named(name, spec.columns, context)
    _require_size(len(found.rows), len(spec.columns or found.columns))
    if spec.columns:
        found = picked(found, [place_of(f"columns[{at}]", one, found, name) for at, one in enumerate(spec.columns)])
        # The source's unit stands, so that a chart cannot relabel what its table says.
        pairs = zip(found.columns, spec.columns, strict=True)
        found = replace(found, columns=[theirs if less_brackets(theirs) != theirs else ours for theirs, ours in pairs])
    spec.from_ = spec.query = None
    if found.origin or found.query or found.cut:
        spec.source = Provenance(origin=found.origin, query=found.query, cut=found.cut, as_of=found.as_of)
    spec.columns, spec.rows = list(found.columns), [list(row) for row in found.rows]
    _require_shape(spec)
    return replace(found, rows=spec.rows)


def _named(name: str, columns: list[str], context: Context) -> Source:
    if name not in context.sources:
        name = _sheet(name, columns, context)
    if name not in context.sources:
        offer = f"The sources are: {', '.join(context.sources)}." if context.sources else "There are none: give `rows`."
        raise SpecError(f"from: there is no source named {name!r}. {offer}")
    return context.sources[name]


def _sheet(name: str, columns: list[str], context: Context) -> str:
    """A workbook's name stands for the one of its sheets that has the wanted columns."""
    wanted = {less_brackets(header) for header in columns}
    sheets = [
        sheet
        for sheet in context.sources
        if sheet.startswith(f"{name}_")
        and wanted <= {less_brackets(header) for header in context.sources[sheet].columns}
    ]
    if len(sheets) > 1:
        raise SpecError(f"from: {name} has several sheets with these columns. Name one of {', '.join(sheets)}.")
    return sheets[0] if sheets else name


def _require_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise SpecError(
            f"rows: {rows:,} rows of {columns:,} columns are too many. The limits are {MAX_ROWS:,} rows, "
            f"{MAX_COLUMNS} columns and {MAX_CELLS:,} cells. Filter or aggregate them first."
        )


def _require_shape(spec: Grid) -> None:
    if not spec.columns:
        raise SpecError("columns: give at least one.")
    if not isinstance(spec.rows, list):
        raise SpecError("rows: should be a list of rows.")
    width = len(spec.columns)
    _require_size(len(spec.rows), width)
    for index, row in enumerate(spec.rows):
        if not isinstance(row, list):
            raise SpecError(f"rows[{index}]: should be a list of {width} cells.")
        if len(row) != width:
            raise SpecError(f"rows[{index}]: this row has {len(row)} cells, but there are {width} columns.")
        if not all(map(_is_cell, row)):
            place = [_is_cell(cell) for cell in row].index(False)
            raise SpecError(
                f"rows[{index}][{place}]: should be a finite number, null, "
                f"or text of at most {MAX_CELL_LENGTH:,} characters."
            )


def _is_cell(cell: object) -> bool:
    if isinstance(cell, str):
        return len(cell) <= MAX_CELL_LENGTH
    return cell is None or (isinstance(cell, int | float) and abs(cell) < 1e300)


def _intact(rows: list[Row]) -> list[list[Cell]]:
    """A browser would round the longest whole numbers, so they travel as text."""

    def is_long(cell: Cell) -> bool:
        return type(cell) is int and abs(cell) > kinds.EXACT

    if not any(type(cell) is int and abs(cell) > kinds.EXACT for row in rows for cell in row):
        return rows
    return [[str(cell) if is_long(cell) else cell for cell in row] for row in rows]


def _column(header: str, cells: Sequence[Any], kind: Kind) -> ColumnView:
    numeric = kind in ("quantity", "year")
    label, unit = split_unit(header) if numeric else (header, "")
    digits = formatting.column_decimals([cell for cell in cells if type(cell) in (int, float)], unit)
    plain = kind in ("year", "identifier")
    adds = kind == "quantity" and not NO_SUM.search(unit)
    column = ColumnView(label=label, unit=unit, numeric=numeric, plain=plain, digits=digits, kind=kind, adds=adds)
    written = kinds.moments(cells) if kind == "date" else {}
    if respelled := {text: iso for text, iso in written.items() if text != iso}:
        column["iso"] = respelled
    return column
