"""All that one block takes from beyond its own lines: other blocks' values, tables, and the results of queries.

Each is held in the block's spec, which so compiles again with no data at hand. What is held is used, and what is
missing is fetched. To work a block out again, it is therefore enough to take away what is stale.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict

from renderers.formulas import shapes, sql_text
from renderers.formulas.parser import FormulaError
from renderers.formulas.program import FAULTS, Outside, Program, resolve
from renderers.formulas.writing import TODAY
from renderers.graph import names, points
from renderers.graph.graph import Graph
from renderers.quantities import dates, times
from renderers.quantities.headings import split_unit
from renderers.widget import ROWS, Cell, Context, Filter, Finding, Json, Node, Ref, Source, SpecError, Stamp, Widget

MAX_CELLS = 10_000
"""The values that one block or figure may hold for its formulas, which travel to the browser."""
MAX_QUERIES = 12
QUERY = "#query"
"""The node of a table's or a chart's own query."""
TAKES_A_LIST = re.compile(r"(?i)\b(?:in\s*(?P<bracket>\(?)|(?:any|all|unnest)\s*\()\s*$")
NO_VALUE = {"error": "#N/A"}
NOT_FOR_CODE = "may rest on a source, a query, a table or an earlier answer, which free-form code may not read."
NO_TABLES = "There are no tables to query here. Write the rows out."


class Held(BaseModel):
    """One thing that a block has read."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    value: Any = None
    unit: str = ""
    ordered: bool = True
    has_totals: bool | None = None
    overlaps: bool | None = None
    node: Ref | None = None
    """The node of this answer that it follows."""
    was: Ref | None = None
    """The node of an earlier answer that it followed, before an edit froze it."""
    reads: list[str] | None = None
    """What a query reads: the names of its parameters and its tables."""
    stamp: Stamp | None = None
    """Which file or table it is, and in what version."""
    origin: str | None = None
    as_of: str | None = None
    definitions: dict[str, str] | None = None
    """The team's that a query used."""
    findings: list[Finding] | None = None


def stamps_of(widgets: Iterable[Widget]) -> dict[str, Stamp]:
    """The files and tables that these were made from, by `table_key`."""
    held = (found for widget in widgets for scope in widget.scopes for found in scope.held.items())
    return {key: Stamp(*entry["stamp"]) for key, entry in held if "stamp" in entry}


def table_key(name: str) -> str:
    return f"FROM {name}"


def without_stale(held: Mapping[str, Json], stale: Collection[str]) -> Json:
    """A stale query goes. A stale link keeps only its node, so that its name cannot come to mean another."""
    kept = {name: entry for name, entry in held.items() if name not in stale or "reads" not in entry}
    return {name: {"node": e["node"]} if name in stale and "node" in e else e for name, e in kept.items()}


def date_unit(cells: Sequence[Cell]) -> str:
    """The unit of a column whose every value is a day."""
    days = {cell for cell in cells if cell is not None}
    if not days or any(dates.serial(day) is None for day in days):
        return ""
    return dates.MONTH if len(days) > 1 and all(str(day).endswith("-01") for day in days) else dates.DAY


class Links:
    def __init__(self, held: Mapping[str, Held] | None, context: Context, *, is_trusted: bool = True) -> None:
        self.known, self._context, self._is_trusted = dict(held or {}), context, is_trusted
        self._used: dict[str, Held] = {}
        self._pending: list[str] = []

    @property
    def held(self) -> dict[str, Held] | None:
        """What the spec keeps."""
        if sum(len(entry.value) for entry in self._used.values() if isinstance(entry.value, list)) > MAX_CELLS:
            raise SpecError(f"Its formulas read more than {MAX_CELLS:,} values. Sum them up in a `(SELECT …)`.")
        return self._used or None

    @property
    def values(self) -> Json:
        """What its formulas read, by name."""
        return {name: entry.value for name, entry in self._used.items() if "value" in entry.model_fields_set}

    @property
    def nodes(self) -> dict[str, Node]:
        return {
            name: Node(
                "formula" if entry.reads is None else "query",
                frozenset(entry.reads or ()),
                link=entry.node,
                unit=entry.unit,
                ordered=entry.ordered,
                has_totals=bool(entry.has_totals),
                overlaps=partial(bool, entry.overlaps),
            )
            for name, entry in self._used.items()
        }

    def today(self, otherwise: int) -> int:
        """The day that `TODAY()` gave when the block was made."""
        return int(self.known[TODAY].value) if TODAY in self.known else otherwise

    def note_today(self, program: Program) -> None:
        if constants := program.code()["constants"]:
            self.hold(TODAY, Held(value=constants[TODAY]))

    def keep_all(self) -> None:
        self._used |= self.known

    def keep(self, name: str) -> Held | None:
        """Goes on holding a query whose rows the spec already has, with all that it read."""
        if entry := self.known.get(name):
            self._used[name] = entry
            for read in entry.reads or ():
                self.keep(read)
        return entry

    def hold(self, name: str, entry: Held) -> None:
        self.known[name] = self._used[name] = entry

    def program(self, make: Callable[[Outside], Program]) -> Program:
        """Runs the queries among the formulas, each after all that its parameters read."""
        while True:
            self._pending = []
            program = make(self._outside)
            if not (pending := list(dict.fromkeys(self._pending))):
                return program
            if len(pending) > MAX_QUERIES:
                raise SpecError(f"A block may have {MAX_QUERIES} queries.")
            for name in pending:
                if not program.upstream(program.parameters[name]) & {*pending}:
                    self.hold(name, _one_column(name, *self._run(name[1:-1], program)))

    def query(self, sql: str, filters: Sequence[Filter] = (), analysis: Json | None = None) -> Source:
        """The rows of a block's own query, or of an analysis of them."""
        found, reads = self._run(sql, None, filters, analysis)
        self.hold(QUERY, Held(reads=reads, **_told(found)))
        if not self._context.has_passed:
            points.require_scaled(
                sql, [name for name in reads if name in self.known and self.known[name].unit == "%"], found.columns
            )
        return found

    def rows(self, name: str) -> Source | None:
        """Those that `from:` names."""
        try:
            block = self._note_table(name)
        except FormulaError as error:
            raise SpecError(f"from: {error}") from None
        found = block or self._context.sources.get(name)
        if found and not block:
            self.hold(QUERY, Held(reads=[table_key(name)], **_told(found)))
        return found

    def prepare(self, sql: str, program: Program | None = None) -> tuple[str, list[str]]:
        """The query with its parameters bound, and all that it reads. `program` has the block's own names."""
        if not (data := self._context.data):
            raise SpecError(NO_TABLES)
        try:
            given = {written: self._parameter(written, program) for written in sql_text.parameters(sql)}
            bound = sql_text.with_parameters(sql, lambda written, before: _bound(written, given[written], before))
            tables = data.tables_in(bound)
            for table in tables:
                self._note_table(table)
        except FormulaError as error:
            raise SpecError(str(error)) from None
        return bound, [
            *(resolve(name, program.own) or name if program else name for name in given),
            *map(table_key, tables),
        ]

    def _outside(self, written: str) -> tuple[Any, str]:
        if sql_text.is_query(written) and written not in self.known:
            self._pending.append(written)
            return None, ""
        entry = self.value_of(written)
        return entry.value, entry.unit

    def value_of(self, written: str, *, is_parameter: bool = False) -> Held:
        entry = self.known.get(written)
        if not entry or "value" not in entry.model_fields_set:
            found = names.at(entry.node, self._context) if entry and entry.node else names.find(written, self._context)
            _require_value(written, found.node.shape, is_parameter=is_parameter)
            if not (self._is_trusted or _is_free_of_data(written, found, self._context)):
                raise FormulaError(f"{written} {NOT_FOR_CODE}")
            value = found.node.value()
            if found.node.is_column and len(value) == 1:
                [value] = value
            entry = Held(value=value, unit=found.node.unit, ordered=found.node.ordered, node=found.ref)
            overlaps = not self._context.has_passed and found.node.overlaps()
            marks = {"has_totals": found.node.has_totals or None, "overlaps": overlaps or None}
            self.hold(written, entry.model_copy(update=marks))
        return self.keep(written) or entry

    def _parameter(self, written: str, program: Program | None) -> Held:
        if program and (name := resolve(written, program.own)):
            _require_value(written, program.shapes.get(name, shapes.ONE), is_parameter=True)
            return Held(value=program.run([["value", name]])[0][0], unit=program.units.get(name, ""))
        return self.value_of(written, is_parameter=True)

    def _note_table(self, name: str) -> Source | None:
        """Holds what a table's name stands for. Gives the rows if it is a block of this answer."""
        data = self._context.data
        if stamp := data.stamp(name) if data else None:
            self.hold(table_key(name), Held(stamp=stamp))
        elif (block := names.block_named(name, self._context)) and block.widget:
            if not (rows := block.widget.scopes and block.widget.scopes[0].nodes.get(ROWS)):
                raise FormulaError(f"{block.name} has no rows. Read one of its values by its name, as in $name.")
            found: Source = rows.value()
            self.hold(table_key(name), Held(node=Ref(block.name, 0, ROWS)))
            return found
        elif name in self._context.sources:  # an earlier widget or a tool's result, and not a name from WITH
            self.hold(table_key(name), Held())
        return None

    def blocks(self) -> dict[str, Source]:
        """The rows of those blocks of this answer that its queries name."""
        refs = (entry.node for entry in self._used.values() if entry.node and entry.node.name == ROWS)
        return {ref.block: names.at(ref, self._context).node.value() for ref in refs}

    def _run(
        self, sql: str, program: Program | None, filters: Sequence[Filter] = (), analysis: Json | None = None
    ) -> tuple[Source, list[str]]:
        bound, reads = self.prepare(sql, program)
        assert self._context.data
        found = self._context.data.query(bound, filters, self.blocks(), analysis)
        return replace(found, query=sql, bound=bound if bound != sql else None), reads


def _is_free_of_data(written: str, found: names.Found, context: Context) -> bool:
    """Whether it rests on inputs and formulas alone. Typed rows and frozen values may have been a source's."""
    own = {block.name: block.widget for block in context.before if block.widget}
    graph = Graph(own if found.ref else context.earlier.get(written.partition(".")[0], {}))

    def is_own_work(ref: Ref) -> bool:
        node, scope = graph.nodes[ref], graph.widgets[ref.block].scopes[ref.part]
        is_frozen = ref.name in scope.held and not node.link and ref.name not in (TODAY, *names.CONSTANTS)
        is_calculated = scope.model is not None and "table" not in scope.model
        return is_calculated and node.kind != "query" and not is_frozen

    refs = [ref for ref, node in graph.nodes.items() if node is found.node]
    return bool(refs) and all(map(is_own_work, graph.upstream(refs)))


def _require_value(written: str, shape: shapes.Shape, *, is_parameter: bool) -> None:
    if is_parameter and shape - shapes.LIST:
        each = "scenario" if shape & shapes.SCENARIOS else "point of an axis, or each row"
        raise FormulaError(f"${written} has a value for each {each}, but a query takes one value or a list.")
    names.require_readable(written, shape)


def _bound(written: str, given: Held, before: str) -> str:
    """A list may shrink to one row or none as a control moves, and stays a list where the query takes one."""
    value, wanted = given.value, TAKES_A_LIST.search(before)
    if wanted and value == NO_VALUE:
        value = []
    if isinstance(value, dict):
        raise FormulaError(f"${written} {FAULTS[value['error']]} ({value['error']}), so its query cannot run.")
    if not wanted:
        return _as_sql(value, given.unit)
    items = ", ".join(_as_sql(item, given.unit) for item in (value if isinstance(value, list) else [value]))
    return items or "SELECT NULL WHERE false" if wanted["bracket"] else f"[{items}]"


def _as_sql(value: Any, unit: str) -> str:
    """A value has the type that it would have as a bound parameter, and no text in it can end its string."""
    if isinstance(value, list):
        return f"[{', '.join(_as_sql(item, unit) for item in value)}]"
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    if isinstance(value, str):
        return "'" + value.replace("\0", "").replace("'", "''") + "'"
    if unit in dates.UNITS and isinstance(day := dates.iso(value), str):
        return f"DATE '{day}'"
    if unit in times.UNITS:
        return f"{'TIME' if unit == times.CLOCK else 'INTERVAL'} '{times.written(value, unit)}'"
    if value != int(value) or abs(value) >= 2**53:
        return f"CAST({float(value)!r} AS DOUBLE)"
    if abs(value) > 46_340:  # two such numbers would overflow an INTEGER when they are multiplied
        return f"CAST({int(value)} AS BIGINT)"
    return f"({int(value)})" if value < 0 else str(int(value))


def _one_column(name: str, found: Source, reads: list[str]) -> Held:
    """One row is a value, and several are a list."""
    if len(found.columns) != 1:
        raise SpecError(f"{name[:80]} gives {len(found.columns)} columns. A query in a formula gives one.")
    if found.cut:
        raise SpecError(f"{name[:80]} gives more than {len(found.rows):,} rows. Sum them up in the query.")
    cells: list[Any] = [cell for (cell,) in found.rows]
    if unit := date_unit(cells):
        cells = [dates.serial(cell) for cell in cells]
    if cells == [None] and not found.no_sum and re.search(r"(?i)\bsum\s*\(", name):
        cells = [0]  # SQL has no sum of no rows, where a spreadsheet has 0
    value = cells if len(cells) > 1 else NO_VALUE if cells in ([], [None]) else cells[0]
    unit = unit or split_unit(found.columns[0])[1]
    told = {"origin": found.origin, "as_of": found.as_of, **_told(found)}
    return Held(value=value, unit=unit, ordered=found.ordered, reads=reads, **told)


def _told(found: Source) -> Json:
    return {"definitions": dict(found.definitions) or None, "findings": list(found.findings) or None}
