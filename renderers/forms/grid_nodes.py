"""The nodes of a table or a chart: its columns, the formulas over them, and where each of those can be worked out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial

from renderers.forms import reshaping
from renderers.forms.reshaping import Computed
from renderers.formulas.program import Axis, Formula, Outside, Program, fault
from renderers.graph.links import MAX_CELLS, QUERY, Links, date_unit
from renderers.graph.scopes import nodes_of
from renderers.quantities import dates, kinds
from renderers.quantities.headings import less_brackets, split_unit
from renderers.widget import ROWS, Cell, Json, Node, Scope, Source, SpecError

Rows = Sequence[Sequence[Cell]]
TYPED = "#rows"
"""The node of the rows that a person can edit. No column can have this name."""


def columns_of(source: Source) -> dict[str, Node]:
    """A node for each heading. Its value is all of the column, whatever was cut."""
    nodes: dict[str, Node] = {}
    for at, (heading, kind) in enumerate(zip(source.columns, reshaping.kinds_of(source), strict=True)):
        days = date_unit([row[at] for row in source.rows]) if kind in ("date", "category") else ""
        nodes.setdefault(
            heading,
            Node(
                "formula",
                value=cache(partial(_whole, source, at, bool(days))),
                unit=days or split_unit(heading)[1],
                is_column=True,
                is_plain=kind in ("identifier", "year"),
                ordered=source.ordered,
            ),
        )
    return nodes


def _whole(source: Source, at: int, are_days: bool) -> list[Cell]:
    cells = reshaping.all_of(source, at)
    return [dates.serial(cell) for cell in cells] if are_days else list(cells)


def spellings_of(headings: Sequence[str]) -> dict[str, str]:
    """A column is known by its heading, with or without its brackets."""
    stems, found = [less_brackets(heading) for heading in headings], dict[str, str]()
    for heading, stem in zip(headings, stems, strict=True):
        if stems.count(stem) == 1:
            found |= dict.fromkeys([stem, stem.replace(" ", "_"), stem.replace(" ", "")], heading)
    return found | {heading: heading for heading in headings}


def program_of(base: Source, computed: Sequence[Computed], marks: Sequence[str], links: Links, today: int) -> Program:
    """The formulas of `add:` and `mark:`. The columns' values are empty until they are needed."""
    units = {heading: node.unit for heading, node in columns_of(base).items()}

    def program_with(outside: Outside) -> Program:
        series = [
            Formula(f"add: {column.name}", column.formula, column.name, split_unit(column.label)[1], "schedule")
            for column in computed
        ]
        return Program(
            {name: [] for name in units},
            units,
            [Formula("mark", formula, f"#mark{at}") for at, formula in enumerate(marks)],
            {"schedule": Axis("#row", series, given=list(units), is_public=False)},
            aliases=spellings_of(base.columns),
            today=today,
            outside=outside,
        )

    return links.program(program_with)


def worked_out(
    base: Source, computed: Sequence[Computed], program: Program, *, may_fail: bool
) -> tuple[Source, list[float | None]]:
    """The rows with their computed columns, and the value of each mark."""
    axis, columns = program.axes["schedule"], columns_of(base)
    used = set[str]().union(*(formula.tree.names for formula in program.formulas))
    axis.given = [name for name in axis.given if name in used] or axis.given[:1]
    program.values |= {name: columns[name].value() for name in axis.given}
    [[table, *marks]] = program.run([["schedule"], *(["formula", at] for at in range(len(program.outputs)))])
    if not may_fail and any(type(value) not in (int, float) for value in marks):
        raise SpecError("mark: it should come to one number, as AVERAGE of a column does.")
    added: list[list[Cell]] = []
    for at, formula in enumerate(axis.series[: len(computed)], 1):
        cells = [row[at] for row in table["rows"]]
        if cells and not may_fail and all(isinstance(cell, dict) for cell in cells):
            raise SpecError(fault(formula, cells[0], "in every row"))
        as_date = program.units[formula.name] in dates.UNITS
        cells = [None if isinstance(cell, dict) or cell == "" else cell for cell in cells]
        added.append([dates.iso(cell) if as_date and cell is not None else cell for cell in cells])
    width, whole = len(base.columns), base.whole
    known = (kinds.of_cells(column.label, cells) for column, cells in zip(computed, added, strict=True))
    found = replace(
        base,
        columns=[*base.columns, *(column.label for column in computed)],
        kinds=[*reshaping.kinds_of(base), *known],
        rows=[[*row, *(cells[at] for cells in added)] for at, row in enumerate(base.rows)],
        whole=whole and (lambda at: whole(at) if at < width else added[at - width]),
    )
    return found, [value if type(value) in (int, float) else None for value in marks]


def scope_of(
    title: str,
    found: Source,
    shown: Source,
    computed: Sequence[Computed],
    program: Program | None,
    links: Links,
    *,
    is_typed: bool,
    is_arranged: bool,
) -> Scope:
    """Formulas and prose read the rows as they were `found`. Other blocks get them as they are `shown`."""
    width, held = len(found.columns) - len(computed), links.nodes
    taken = [name for name, node in held.items() if node.link and node.link.name == ROWS]
    origin = TYPED if is_typed else QUERY if QUERY in held or not taken else taken[0]
    formulas = nodes_of(program, links) if program else held
    columns = columns_of(found)
    nodes = formulas | {name: replace(columns[name], reads=frozenset([origin])) for name in found.columns[:width]}
    for column in computed:
        formula = formulas.get(column.name, Node("formula"))
        nodes[column.name] = replace(columns[column.label], reads=formula.reads | {origin}, tree=formula.tree)
    spellings = spellings_of(found.columns)
    renamed = {column.label: column.name for column in computed}
    spellings = {text: renamed.get(name, name) for text, name in spellings.items()} | {n: n for n in renamed.values()}
    nodes |= {TYPED: Node("input")} if is_typed else {}
    nodes[ROWS] = Node("formula", frozenset(nodes), value=lambda: shown)
    scope = Scope(title, nodes, spellings)
    if not (is_typed or any(node.link for node in held.values())):
        return scope
    if is_arranged or found.cut or (len(found.rows) * width > MAX_CELLS and not is_typed):
        return on_the_server(scope, held)
    rows = [row[:width] for row in found.rows]
    names = [*found.columns[:width], *renamed.values()]
    if program:
        program.axes["schedule"].given = list(found.columns[:width])
    model: Json = {
        "code": program and program.code(),
        "inputs": {"rows": rows} if is_typed else {},
        "held": links.values | ({} if is_typed else {origin: {"columns": found.columns[:width], "rows": rows}}),
        "table": {
            "from": None if is_typed else origin,
            "columns": found.columns,
            "names": names,
            "width": width,
            "days": [at for at, name in enumerate(names) if nodes[name].unit in dates.UNITS],
        },
    }
    return replace(scope, model=model)


def on_the_server(scope: Scope, given: Collection[str]) -> Scope:
    """Only the server can give these rows, so each of their nodes is a query that reads all that is `given`."""
    reads = frozenset(given)
    nodes = {
        name: node if name in reads else replace(node, kind="query", reads=reads) for name, node in scope.nodes.items()
    }
    return replace(scope, nodes=nodes, model=None)


def with_only(scope: Scope, heading: str, labels: Sequence[Cell]) -> Scope:
    """As if it had only the rows with these labels under its first heading."""
    first = scope.nodes[scope.spellings[heading]]
    wanted = [_as_held(label, first) for label in labels]
    return _remade(
        scope,
        lambda node: [cell for cell, label in zip(node.value(), first.value(), strict=True) if label in wanted],
        lambda rows: [row for row in rows if row[0] in labels],
    )


def with_empty_row(scope: Scope, heading: str, label: Cell) -> Scope:
    first = scope.nodes[scope.spellings[heading]]
    return _remade(
        scope,
        lambda node: [*node.value(), _as_held(label, first) if node is first else None],
        lambda rows: [*rows, [label, *[None] * (len(rows[0]) - 1)]],
    )


def _as_held(cell: Cell, column: Node) -> Cell:
    """A column's node holds a day as its serial number."""
    return dates.serial(cell) if column.unit in dates.UNITS else cell


def _remade(scope: Scope, column: Callable[[Node], list[Cell]], rows: Callable[[Rows], Rows]) -> Scope:
    shown = scope.nodes[ROWS].value()
    nodes = {name: replace(node, value=partial(column, node)) for name, node in scope.nodes.items() if node.is_column}
    nodes[ROWS] = replace(scope.nodes[ROWS], value=lambda: replace(shown, rows=rows(shown.rows), cut=False, whole=None))
    return replace(scope, nodes={**scope.nodes, **nodes})
