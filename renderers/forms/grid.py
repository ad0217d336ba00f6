"""The columns and rows that a table and a chart have in common."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, cast

from pydantic import Field, PlainSerializer, SkipValidation
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import grid_nodes, reshaping, statement, summing, typed_rows
from renderers.forms.base import UNLISTED, Part, Spec
from renderers.forms.reshaping import Computed
from renderers.formulas import engine
from renderers.formulas.program import Program
from renderers.graph.links import QUERY, Links, without_stale
from renderers.language import pick
from renderers.quantities import dates, formatting, kinds
from renderers.quantities.headings import less_brackets, split_unit
from renderers.widget import ROWS, Cell, Context, Json, Kind, Scope, Source, SpecError, Widget

MAX_ROWS = 100_000
MAX_COLUMNS = 100
MAX_CELLS = 1_000_000
MAX_CELL_LENGTH = 10_000
MAX_DRAFT_ROWS = 50
WRITTEN = {"from_", "query", "columns", "rows", "add", "by", "marks"}
"""The fields that the check replaces by what they give."""
OURS = ("source", "computed", "recipe", "is_arranged", "held")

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
    sampled_from: int | None = None
    """The number of all rows, where these are a sample of them and not the first."""
    recalled: bool = False
    """The model wrote them from its memory."""
    as_of: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$")] | None = None
    """When the team's file was saved, or its database was read."""
    kinds: dict[str, Kind] | None = None
    """What each of the source's columns is, by its heading."""
    no_sum: list[str] | None = None
    """The columns, such as averages, that a row of totals leaves blank."""
    ordered: bool = True
    """The order of the rows means something."""
    bound: str | None = None
    """The SQL with the values of its parameters."""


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
    recipe: Annotated[Json | None, UNLISTED] = None
    """The fields as they were written, where the check has replaced them, so that it can be worked out again."""
    is_arranged: Annotated[bool | None, UNLISTED] = None
    """The rows were picked, spread or summed up after they were read. The check sets this."""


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
    negatives: NotRequired[Literal["brackets", "red"]]


class GridView(TypedDict):
    columns: list[ColumnView]
    rows: list[list[Cell]]
    source: Provenance | None
    has_totals: bool
    """Some of its rows sum up others."""


class Settled(NamedTuple):
    view: GridView
    scope: Scope
    marks: list[float | None]
    """The values of the marks' formulas, if they were worked out now."""


def settle(
    spec: Grid,
    context: Context,
    arrange: Callable[[Source], Source],
    marks: Sequence[str] = (),
    *,
    may_be_edited: bool = False,
    roles: Mapping[str, statement.Role] | None = None,
) -> Settled:
    """Gets the rows, checks their shape, works out `add` and the formulas of `marks`, and arranges the rows."""
    links, today = Links(spec.held, context), dates.serial(str(context.today)) or 0
    if not isinstance(spec.rows, list):
        raise SpecError("rows: should be a list of rows.")
    written = spec.model_dump(by_alias=True, include=WRITTEN, exclude_unset=True, exclude_none=True)
    is_read = spec.from_ is not None or spec.query is not None
    is_fresh = is_read or not (spec.recipe or spec.computed) or bool(spec.add)
    found = _rows(spec, context, links)
    has_totals = not roles and summing.holds_totals(found)
    no_sum = frozenset(found.columns) if has_totals else found.no_sum
    found = replace(found, kinds=reshaping.kinds_of(found), no_sum=no_sum)
    computed, program, values = (spec.add if is_fresh else spec.computed) or [], None, list[float | None]()
    if not is_fresh:
        links.keep_all()
    if (computed or marks) and not (spec.is_arranged and not is_fresh):
        base = found if is_fresh else picked(found, range(len(found.columns) - len(computed)))
        program = grid_nodes.program_of(base, computed, marks, links, links.today(today))
        links.note_today(program)
        if is_fresh:
            found, values = grid_nodes.worked_out(base, computed, program, may_fail=context.has_passed)
            found = replace(found, no_sum=found.no_sum | summing.without_a_sum(found.columns, computed, found.no_sum))
            if roles and not found.cut:
                found = _over_subtotals(base, found, computed, program, roles)
    shown = arrange(found)
    is_linked = any(node.link and node.link.name == ROWS for node in links.nodes.values()) and QUERY not in links.nodes
    if is_linked and not (program or spec.by) and {*shown.columns} <= {*found.columns}:
        found = shown  # a browser can pick columns too
    if is_fresh:
        spec.is_arranged = shown is not found or (is_linked and "columns" in written and _is_relabelled(links, found))
        spec.add, spec.computed = None, (computed or None) if shown is found else None
        kept = written.keys() if is_read or spec.is_arranged else ["marks"] if marks else []
        spec.by, spec.is_arranged, spec.recipe = None, spec.is_arranged or None, {k: written[k] for k in kept} or None
    _require_size(len(shown.rows), len(shown.columns))
    spec.columns, spec.rows, spec.held = list(shown.columns), cast(list[Row], shown.rows), links.held
    shown = _noted(spec, found, shown)
    is_typed = (
        may_be_edited and not (spec.recipe or shown.origin or shown.query) and len(spec.rows) <= typed_rows.MAX_ROWS
    )
    scope = grid_nodes.scope_of(
        spec.title,
        found,
        replace(shown, whole=None),
        computed if program else (),
        program,
        links,
        is_typed=is_typed,
        is_arranged=bool(spec.is_arranged),
    )
    is_partial = not is_fresh and bool(spec.is_arranged or shown.cut)
    adds = summing.adding(shown, spec.computed or ())
    columns = [
        _column(heading, [row[at] for row in spec.rows], shown.kinds[at], adds=adds[at])
        for at, heading in enumerate(spec.columns)
    ]
    told: Any = spec.source and spec.source.model_dump()
    view = GridView(columns=columns, rows=_intact(spec.rows), source=told, has_totals=has_totals)
    scope = summing.with_totals(scope) if has_totals else scope
    scope = summing.with_overlaps(scope, found)
    return Settled(view, replace(scope, is_partial=is_partial), values)


def _over_subtotals(
    base: Source, found: Source, computed: Sequence[Computed], program: Program, roles: Mapping[str, statement.Role]
) -> Source:
    """The computed columns again, now from subtotals that are worked out. Those stay blank in the kept rows."""
    width = len(base.columns)
    filled, _ = statement.worked_out(base.rows, statement.layout(roles, summing.adding(found, computed)[:width], width))
    again, _ = grid_nodes.worked_out(replace(base, rows=filled), computed, program, may_fail=True)
    return replace(found, rows=[[*cells, *row[width:]] for cells, row in zip(base.rows, again.rows, strict=True)])


def as_shown(spec: Grid, view: GridView) -> Source:
    known = [column["kind"] for column in view["columns"]]
    return Source(spec.columns, spec.rows, query=spec.source.query if spec.source else None, kinds=known)


def _is_relabelled(links: Links, found: Source) -> bool:
    return not any({*found.columns} <= {*rows.columns} for rows in links.blocks().values())


def _noted(spec: Grid, found: Source, shown: Source) -> Source:
    """Keeps in the spec what the cells alone would not say again: their kinds, their order, and which have no sum."""
    told: Json = {}
    is_sourced = shown.origin or shown.query or shown.cut
    if is_sourced or (shown is not found and reshaping.kinds_of(replace(shown, kinds=())) != list(shown.kinds)):
        told |= {"cut": shown.cut, "kinds": dict(zip(shown.columns, shown.kinds, strict=True))}
    if found.no_sum:
        # Columns that were spread from others have lost their headings.
        told["no_sum"] = [name for name in shown.columns if name in found.no_sum or name not in found.columns]
    if shown.sampled_from:
        told["sampled_from"] = shown.sampled_from
    if not shown.ordered:
        told["ordered"] = False
    if told:
        spec.source = (spec.source or Provenance()).model_copy(update=told)
    return replace(shown, no_sum=frozenset(told.get("no_sum", ())))


def as_written(spec: Json) -> Json:
    """A checked spec with its query, its formulas and its typed rows as they were before the check."""
    fields = {key: value for key, value in spec.items() if key not in (*OURS, "summed", "fitted")}
    recipe: Json = spec.get("recipe", {})
    computed, told = spec.get("computed") or [], spec.get("source", {})
    fields |= {"add": computed} if computed else {}
    if told.get("query") and not recipe:
        recipe = {"query": told["query"]}
    if recipe.keys() & {"from", "query", "rows"}:
        return {key: value for key, value in fields.items() if key not in ("columns", "rows")} | recipe
    width = len(spec["columns"]) - len(computed)
    typed = {"columns": spec["columns"][:width], "rows": [row[:width] for row in spec["rows"]]}
    return fields | typed | {key: spec[key] for key in spec.keys() & {"source", "summed"}} | recipe


def moved(spec: Json, given: Json, stale: Collection[str]) -> Json:
    fields = as_written(spec) | {"held": without_stale(spec.get("held", {}), stale)}
    return fields | {"rows": typed_rows.fitting(fields, given["rows"])} if "rows" in given else fields


def on_screen(widget: Widget, state: Json) -> Widget:
    """With a view of the rows that the search and the filters leave, as sorted. Its spec keeps all rows."""
    view = widget.compiled | ({"totals": state["totals"]} if isinstance(state.get("totals"), bool) else {})
    if (asked := arrangement(state, widget.language)) and "statement" not in view:
        order = engine.rows_in_view(view["columns"], view["rows"], asked)
        view |= {"rows": [view["rows"][at] for at in order], "rearranged": order != list(range(len(view["rows"])))}
        view["narrowed_by"] = _narrowed_by(view["columns"], asked, widget.language)
    return replace(widget, compiled=view)


def _narrowed_by(columns: Sequence[ColumnView], asked: Json, language: str) -> str:
    filters = asked["filters"] if isinstance(asked.get("filters"), dict) else {}
    typed = [(pick(language, en="Search", ko="검색"), asked.get("search"))]
    typed += [(column["label"], filters.get(str(at))) for at, column in enumerate(columns)]
    return " · ".join(f"{name}: {text}" for name, text in typed if text)


def arrangement(state: Json, language: str) -> Json:
    """A table's sort, search and filters, if it has any, with the decimal mark in which they were typed."""
    asked = {key: state[key] for key in ("sort", "search", "filters") if state.get(key)}
    return asked and asked | {"point": "," if "," in formatting.show(0.5, "", language) else "."}


def with_rows(columns: Sequence[ColumnView], rows: Sequence[Sequence[Cell]]) -> Json:
    """The `columns` and `rows` of a view of other rows, which may need other decimals."""
    digits = [_digits([row[at] for row in rows], column["unit"]) for at, column in enumerate(columns)]
    return {
        "columns": [one | {"digits": own} for one, own in zip(columns, digits, strict=True)],
        "rows": _intact(cast(list[Row], rows)),
    }


def saved_rows(widget: Widget) -> list[Sequence[Cell]]:
    """The rows on screen. A waterfall's end in its total, unless its last bar is one already."""
    rows, named = widget.spec["rows"], widget.compiled.get("subtotals")
    if named is None or len(rows) - 1 in (0, *named):
        return list(widget.compiled["rows"])
    steps = [[at, cell] for at, (_, cell) in enumerate([*rows, ["", None]])]
    shape = statement.layout({str(at): "subtotal" for at in [*named, len(rows)]}, [False, True], 2)
    return [*widget.compiled["rows"], [_total(widget), statement.worked_out(steps, shape)[0][-1][1]]]


def totals(widget: Widget) -> list[Cell]:
    """A table's row of sums, if it shows one."""
    view, marked = widget.compiled, sums_in(widget)
    steps = [row for at, row in enumerate(view["rows"]) if at not in marked]
    sums = [
        sum(row[at] for row in steps if type(row[at]) in (int, float)) if column["adds"] else None
        for at, column in enumerate(view["columns"])
    ][1:]
    is_shown = view.get("totals") and view["rows"] and not (view["source"] or {}).get("cut")
    return [_total(widget), *sums] if is_shown and set(sums) - {None} else []


def sums_in(widget: Widget) -> set[int]:
    """The places of a table's subtotals."""
    return {at for at, role in enumerate(widget.compiled.get("statement", {}).get("roles", ())) if role}


def gap_notes(widget: Widget) -> list[str]:
    """Each subtotal that was given, and reads otherwise than the sum of its steps."""
    view, notes = widget.compiled, []
    for row, at, total in view.get("statement", {}).get("gaps", ()):
        name, column = f"{view['rows'][row][0]}, {view['columns'][at]['label']}", view["columns"][at]
        given, summed = (show(cell, column, widget.language) for cell in (view["rows"][row][at], total))
        english = f"{name} is given as {given}. The steps before it come to {summed}."
        korean = f"{name}: 주어진 값은 {given}, 앞 단계의 합은 {summed}입니다."
        notes += [pick(widget.language, en=english, ko=korean)] if given != summed else []
    return notes


def _total(widget: Widget) -> str:
    return pick(widget.language, en="Total", ko="합계")


def cells(widget: Widget) -> list[Sequence[Cell]]:
    rows: list[Sequence[Cell]] = [widget.spec["columns"], *saved_rows(widget)]
    return [*rows, [], [note]] if (note := cut_note(widget)) else rows


def pivoted(spec: Grid, found: Source, language: str) -> Source:
    return reshaping.spread(found, place_of("by", spec.by, found), language) if spec.by else found


def cut_note(widget: Widget) -> str:
    count, found = len(widget.spec["rows"]), widget.compiled.get("found")
    if found is not None:  # they are from the whole result
        shown = len(widget.compiled["rows"])
        english, korean = f"The first {shown:,} of {found:,} rows are shown.", f"{found:,}행 중 처음 {shown:,}행입니다."
        note = f"{pick(widget.language, en=english, ko=korean)} {widget.compiled.get('narrowed_by', '')}"
        return note.strip() if shown < found else ""
    if total := widget.spec.get("source", {}).get("sampled_from"):
        english = f"A sample of {count:,} of {total:,} points is shown."
        korean = f"점 {total:,}개 중 표본 {count:,}개만 표시했습니다."
        return pick(widget.language, en=english, ko=korean)
    note = pick(widget.language, en=f"Only the first {count:,} rows are shown.", ko=f"처음 {count:,}행만 표시했습니다.")
    return note if widget.spec.get("source", {}).get("cut") else ""


def source(spec: Json) -> Source:
    return _stored(spec["columns"], spec["rows"], Provenance(**spec.get("source", {})))


def _stored(columns: Sequence[str], rows: Sequence[Sequence[Cell]], told: Provenance) -> Source:
    known = [told.kinds[heading] for heading in columns if heading in (told.kinds or {}) and told.kinds]
    return Source(
        columns,
        rows,
        told.origin,
        told.query,
        told.cut,
        ordered=told.ordered,
        kinds=known if len(known) == len(columns) else (),
        as_of=told.as_of,
        no_sum=frozenset(told.no_sum or ()),
        bound=told.bound,
        sampled_from=told.sampled_from,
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
        [*(cell if is_cell(cell) else None for cell in row), *[None] * len(headers)][: len(headers)] for row in written
    ]
    known = reshaping.kinds_of(Source(headers, rows))
    return {
        "columns": [_column(one, [row[at] for row in rows], known[at]) for at, one in enumerate(headers)],
        "rows": rows,
    }


def markdown(widget: Widget) -> str:
    view, language = widget.compiled, widget.language
    columns, rows = view["columns"], filter(None, [*saved_rows(widget), totals(widget)])
    cells = ([show(cell, column, language) for cell, column in zip(row, columns, strict=True)] for row in rows)
    blocks = [markup.table(widget.spec["columns"], cells, [column["numeric"] for column in columns], sums_in(widget))]
    blocks += map(markup.escape, gap_notes(widget))
    provenance = view["source"] or {}
    if note := cut_note(widget):
        blocks.append(note)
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
    return formatting.in_column(cell, column, language)


def _rows(spec: Grid, context: Context, links: Links) -> Source:
    if spec.from_ is None and spec.query is None:
        if "rows" not in spec.model_fields_set:
            raise SpecError("rows: give either `rows`, `query` or `from`.")
        _require_shape(spec)
        return _stored(spec.columns, spec.rows, spec.source or Provenance())
    if spec.rows or (spec.from_ and spec.query):
        raise SpecError("rows: give only one of `rows`, `query` and `from`.")
    name = spec.from_ or "the query"
    if context.result:
        links.keep(QUERY)
    found = context.result or (links.query(spec.query) if spec.query else _named(name, spec.columns, context, links))
    if spec.add and found.whole and found.first_of_whole:  # each row must stand beside its own results
        found = replace(found, rows=found.first_of_whole())
    _require_size(len(found.rows), len(spec.columns or found.columns))
    if spec.columns:
        found = picked(found, [place_of(f"columns[{at}]", one, found, name) for at, one in enumerate(spec.columns)])
        # The source's unit stands, so that a chart cannot relabel what its table says.
        pairs = zip(found.columns, spec.columns, strict=True)
        found = replace(found, columns=[theirs if less_brackets(theirs) != theirs else ours for theirs, ours in pairs])
    spec.from_ = spec.query = None
    if found.origin or found.query or found.cut:
        spec.source = Provenance(origin=found.origin, query=found.query, cut=found.cut, as_of=found.as_of)
        spec.source.bound = found.bound
    spec.columns, spec.rows = list(found.columns), [list(row) for row in found.rows]
    _require_shape(spec)
    return replace(found, rows=spec.rows)


def _named(name: str, columns: list[str], context: Context, links: Links) -> Source:
    if found := links.rows(name) or links.rows(_sheet(name, columns, context)):
        return found
    known = [*context.sources, *(block.name for block in context.before)]
    offer = f"The sources are: {', '.join(known)}." if known else "There are none: give `rows`."
    raise SpecError(f"from: there is no source named {name!r}. {offer}")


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
    width = len(spec.columns)
    _require_size(len(spec.rows), width)
    for index, row in enumerate(spec.rows):
        if not isinstance(row, list):
            raise SpecError(f"rows[{index}]: should be a list of {width} cells.")
        if len(row) != width:
            raise SpecError(f"rows[{index}]: this row has {len(row)} cells, but there are {width} columns.")
        if not all(map(is_cell, row)):
            place = [is_cell(cell) for cell in row].index(False)
            raise SpecError(
                f"rows[{index}][{place}]: should be a finite number, null, "
                f"or text of at most {MAX_CELL_LENGTH:,} characters."
            )


def is_cell(cell: object) -> bool:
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


def _digits(cells: Sequence[Any], unit: str) -> int | None:
    return formatting.column_decimals([cell for cell in cells if type(cell) in (int, float)], unit)


def _column(header: str, cells: Sequence[Any], kind: Kind, *, adds: bool = False) -> ColumnView:
    numeric = kind in ("quantity", "year")
    label, unit = split_unit(header) if numeric else (header, "")
    digits, plain = _digits(cells, unit), kind in ("year", "identifier")
    column = ColumnView(label=label, unit=unit, numeric=numeric, plain=plain, digits=digits, kind=kind, adds=adds)
    written = kinds.moments(cells) if kind == "date" else {}
    if respelled := {text: iso for text, iso in written.items() if text != iso}:
        column["iso"] = respelled
    return column
