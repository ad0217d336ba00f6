"""A spec's formulas, taken together: their names resolved, their order checked, and their results."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from typing import Any

from renderers.formulas import engine, shapes, sql_text
from renderers.formulas.parser import FormulaError, Node, parse, suggestion
from renderers.formulas.result_units import unit_of
from renderers.formulas.shapes import LIST, PLOT, SCENARIOS, SCHEDULE, Shape
from renderers.formulas.writing import TODAY, for_engine
from renderers.quantities import dates, times
from renderers.widget import Json, SpecError

MAX_ROWS = 1200
NAME = re.compile(r"(?!(?i:true|false|__proto__)$)[^\W\d]\w*")
FAULTS = {
    "#DIV/0!": "divides by zero",
    "#NUM!": "has no numeric answer",
    "#VALUE!": "needs a single number but has text or a list",
    "#N/A": "finds no matching value",
    "#REF!": "depends on itself",
    "#SPILL!": f"needs a schedule of more than {MAX_ROWS:,} rows",
}
AXES = {"plot": PLOT, "schedule": SCHEDULE}
PATTERNS = dict.fromkeys(dates.UNITS, "yyyy-mm-dd") | times.EXCEL
"""The units that a result takes from its formula, and how a spreadsheet writes each."""

Outside = Callable[[str], tuple[Any, str]]
"""Gives the value and the unit of a query, or of a name that is none of the program's own. Raises FormulaError."""


@dataclass
class Formula:
    path: str
    """Where it stands in the spec, for an error."""
    text: str
    name: str = ""
    unit: str = ""
    axis: str = ""
    """`plot` or `schedule`, if it is worked out at each point of one."""
    tree: Node = field(default_factory=lambda: Node("blank"))


@dataclass
class Axis:
    name: str
    series: list[Formula]
    range: Sequence[Formula] = ()
    """Its start, end and step."""
    given: Sequence[str] = ()
    """In place of a range, the columns of a table."""
    is_public: bool = True
    """False for the `x` of a spec that gives its axis no name, which only its own series can read."""


def resolve(written: str, known: Mapping[str, str]) -> str | None:
    """The name that is meant. As in Excel, case does not matter, unless two names differ only by it."""
    if written in known:
        return known[written]
    alike = {name for spelling, name in known.items() if spelling.casefold() == written.casefold()}
    return alike.pop() if len(alike) == 1 else None


class Unknown(FormulaError):
    def __init__(self, message: str, known: Mapping[str, str]) -> None:
        super().__init__(message)
        self.known = known


def unknown(written: str, known: Mapping[str, str], more: str = "") -> Unknown:
    listed = ", ".join(list(dict.fromkeys(known.values()))[:30])
    hint = " Write PI()." if written.upper() == "PI" else suggestion(written[:60], list(known))
    hint = hint or (f" The names are: {listed}." if listed else "")
    return Unknown(f"unknown name {written[:60]}.{hint or more}", known)


def with_dates_as_text(node: Node, units: Mapping[str, str]) -> Node:
    """A date or a time that is joined to words would show as its count of days."""
    children = [with_dates_as_text(child, units) for child in node.children]
    for at, child in enumerate(children if node.text in ("&", "CONCATENATE") else ()):
        if pattern := PATTERNS.get(unit_of(child, lambda name: units.get(name, ""))):
            children[at] = Node("call", "TEXT", (child, Node("text", pattern)))
    return node.over(children)


class Program:
    """Raises SpecError if a formula cannot be read. Outputs come first, so output `i` is formula `i`."""

    is_drawing = False

    def __init__(
        self,
        values: Json,
        units: Mapping[str, str],
        outputs: Sequence[Formula] = (),
        axes: Mapping[str, Axis] | None = None,
        *,
        aliases: Mapping[str, str] | None = None,
        scenarios: Sequence[str] = (),
        today: int = 0,
        outside: Outside | None = None,
    ) -> None:
        """`values` are the inputs. Those in `scenarios` have a list, with a value for each scenario."""
        self.values, self.axes, self._today = dict(values), dict(axes or {}), today
        self.own: dict[str, str] = {}
        """Its own names, by each way of writing them."""
        self.parameters: dict[str, set[str]] = {}
        """The names that each query reads."""
        self.outputs = [output.name for output in outputs if output.name]
        self.formulas = [*outputs, *(one for axis in self.axes.values() for one in (*axis.range, *axis.series))]
        self.units = dict(units) | {one.name: one.unit for one in self.formulas if one.name}
        self._count = len(values[scenarios[0]]) if scenarios else 1
        self._reasons: list[str] = []
        self._read(aliases or {}, outside)
        self._stop_at_faults()

        given = {
            name: SCENARIOS if name in scenarios else LIST for name, one in self.values.items() if isinstance(one, list)
        }
        for kind, axis in self.axes.items():
            given |= dict.fromkeys([*axis.given, *([axis.name] if axis.is_public else [])], AXES[kind])
        self.shapes = self._settle(given)
        self._infer_dates()
        for formula in list(self.formulas):
            try:
                formula.tree = self._by_rows(with_dates_as_text(formula.tree, self.units), formula)
            except FormulaError as error:
                self._reasons.append(f"{formula.path}: {error}")
        self._require_order()
        self._stop_at_faults()

    def code(self) -> Json:
        """A `Code` of web/src/engine/scope.ts."""
        places = {id(formula): place for place, formula in enumerate(self.formulas)}
        code: Json = {"outputs": self.outputs, "formulas": [for_engine(one.tree) for one in self.formulas]}
        code |= {"constants": {TODAY: self._today} if self.uses_today else {}, "limit": MAX_ROWS}
        for kind, axis in self.axes.items():
            code[kind] = dict(zip(("start", "to", "step"), (places[id(one)] for one in axis.range), strict=False))
            code[kind] |= {"name": axis.name} | ({"given": list(axis.given)} if axis.given else {})
            code[kind]["series"] = [{"name": one.name, "formula": places[id(one)]} for one in axis.series]
        if varying := [name for name, shape in self.shapes.items() if shape & SCENARIOS]:
            code["scenarios"] = {"count": self._count, "names": varying}
        return code

    @property
    def uses_today(self) -> bool:
        return any(node.kind == "call" and node.text == "TODAY" for one in self.formulas for node in one.tree.walk())

    def results(self, trials: Sequence[Json] = (), *, may_fail: bool = False) -> list[list[Any]]:
        """For each scenario, every formula that is not on an axis. Raises SpecError if any is at fault.

        An error in a trial only shows as a dash, but it must come within the engine's limits.
        """
        wanted = {place: one for place, one in enumerate(self.formulas) if not one.axis}
        results = self.run([["formula", place] for place in wanted], trials)
        for scenario in () if may_fail else results:
            failed = [(one, got) for one, got in zip(wanted.values(), scenario, strict=True) if isinstance(got, dict)]
            broken = {one.name for one, _ in failed}
            if failed:
                causes = [(one, got) for one, got in failed if not one.tree.names & broken] or failed
                raise SpecError(*(fault(one, got) for one, got in causes[:8]))
        return results

    def run(self, calls: Sequence[Sequence[Any]], trials: Sequence[Json] = ()) -> list[list[Any]]:
        return engine.calls(self.code(), self.values, calls, trials)

    def upstream(self, names: Iterable[str]) -> set[str]:
        """These names, and all that they read."""
        found, waiting = set[str](), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.reads.get(name, ())
        return found

    @cached_property
    def reads(self) -> dict[str, set[str]]:
        """What each name reads itself. A series also reads the ends of its axis."""
        return self._edges(lambda tree: tree.names)

    def _edges(self, needs: Callable[[Node], set[str]]) -> dict[str, set[str]]:
        graph = {one.name: needs(one.tree) for one in self.formulas if one.name} | self.parameters
        for axis in self.axes.values():
            ends = set[str]().union(*(one.tree.names for one in axis.range))
            for name in [*([axis.name] if axis.is_public else []), *(one.name for one in axis.series)]:
                graph[name] = graph.get(name, set()) | ends
        return graph

    def _read(self, aliases: Mapping[str, str], outside: Outside | None) -> None:
        named = [(one.path, one.name) for one in self.formulas if one.name and not one.name.startswith("#")]
        named += [(kind, axis.name) for kind, axis in self.axes.items() if axis.is_public]
        known = {name: name for name in self.values}
        for path, name in named:
            if not NAME.fullmatch(name):
                self._reasons.append(f"{path}: {name!r} cannot be a name. Use letters, digits and _.")
            elif name in known:
                self._reasons.append(f"{path}: {name} is used twice. Give each line a name of its own.")
            known[name] = name
        self.own = {**aliases, **known}
        for formula in self.formulas:
            axis = {self.axes[formula.axis].name: self.axes[formula.axis].name} if formula.axis else {}
            try:
                formula.tree = parse(formula.text, self.is_drawing).renamed(
                    partial(self._find, self.own | axis, outside)
                )
            except FormulaError as error:
                self._reasons.append(f"{formula.path}: {error}")

    def _find(self, visible: Mapping[str, str], outside: Outside | None, written: str) -> str:
        if (name := resolve(written, visible)) is not None:
            return name
        if not outside:
            raise unknown(written, visible)
        try:
            self.values[written], self.units[written] = outside(written)
        except Unknown as error:
            raise unknown(written, {**error.known, **visible}) from None
        if sql_text.is_query(written):
            self.parameters[written] = {resolve(name, self.own) or name for name in sql_text.parameters(written)}
        return written

    def _settle(self, given: dict[str, Shape]) -> dict[str, Shape]:
        """A series has a value at each point of its axis, and so has whatever the axis's own ends vary with."""
        trees: dict[str, Node] = {}
        for kind, axis in self.axes.items():
            marker = Node("name", f"#{kind}")
            given[marker.text] = AXES[kind]
            along = Node("group", "", (marker, *(one.tree for one in axis.range)))
            trees |= {one.name: Node("group", "", (one.tree, along)) for one in axis.series}
            trees |= {axis.name: along} if axis.is_public else {}
        return shapes.settle({one.name: one.tree for one in self.formulas if one.name} | trees, given)

    def _infer_dates(self) -> None:
        ends = [(axis.name, axis.range[0].tree) for axis in self.axes.values() if axis.range and axis.is_public]
        pending = [*ends, *((one.name, one.tree) for one in self.formulas if one.name)]
        for _ in pending:
            found = {
                n: unit_of(tree, lambda name: self.units.get(name, "")) for n, tree in pending if not self.units.get(n)
            }
            if not (found := {name: unit for name, unit in found.items() if unit in PATTERNS}):
                break
            self.units |= found

    def _by_rows(self, node: Node, formula: Formula) -> Node:
        """Marks where a formula takes a whole column, and makes a hidden column of any that has no name yet."""
        own = {self.axes[formula.axis].name: AXES[formula.axis]} if formula.axis else {}
        known = self.shapes | own

        def column(child: Node) -> str:
            if child.kind == "name":
                return child.text
            step = Formula(formula.path, "", f"#{len(self.formulas)}", axis="schedule")
            self.formulas.append(step)
            step.tree = mark(child)
            self.axes["schedule"].series.append(step)
            return step.name

        def mark(node: Node) -> Node:
            children = []
            for place, child in enumerate(node.children):
                inner = shapes.shape(child, known)
                is_previous = node.kind == "call" and node.text == "PREV" and not place
                is_whole = shapes.takes_whole(node, place) and not inner & LIST and inner & (PLOT | SCHEDULE)
                if (is_previous or is_whole) and inner & PLOT and not self.is_drawing:
                    raise FormulaError(f"{node.text} needs rows, and a curve has none. {self._in_place_of_a_curve()}")
                if (is_previous or is_whole) and (inner & PLOT or "schedule" not in self.axes):
                    raise FormulaError(f"{node.text} needs an axis with rows, such as `year = 1 to 30 step 1`.")
                if is_previous:
                    children.append(Node("name", column(child if inner & SCHEDULE else Node("group", "", (child,)))))
                else:
                    children.append(Node("column", column(child)) if is_whole else mark(child))
            return node.over(children)

        marked = mark(node)
        if stray := shapes.shape(node, known) & (PLOT | SCHEDULE) - AXES.get(formula.axis, frozenset()):
            name = self.axes[min(stray)].name.lstrip("#")
            raise FormulaError(f"it has a value for each {name}. Take one, with LAST, MAX, SUM or the like.")
        return marked

    def _in_place_of_a_curve(self) -> str:
        """The drawn points are not offered, since their largest would pass for the true peak."""
        plot, schedule = self.axes["plot"], self.axes.get("schedule")
        if schedule:
            return f"Write its formula again with {schedule.name} in place of {plot.name}, and use that line."
        line = f"{plot.name} = {plot.range[0].text} to {plot.range[1].text} step 1"
        return f"Write `{line}`, or a finer step. It is still drawn, and only the values at those steps count."

    def _require_order(self) -> None:
        def needs(node: Node) -> set[str]:
            children = node.children[1:] if node.kind == "call" and node.text == "PREV" else node.children
            return {node.text} if node.kind in ("name", "column") else set().union(*map(needs, children))

        try:
            TopologicalSorter(self._edges(needs)).prepare()
            TopologicalSorter({query: self.upstream(read) for query, read in self.parameters.items()}).prepare()
        except CycleError as error:
            cycle = " → ".join(name[:60] for name in reversed(error.args[1]) if not name.startswith("#"))
            self._reasons.append(f"outputs: there is a cycle, {cycle}. For the row before, write PREV(name, first).")

    def _stop_at_faults(self) -> None:
        if self._reasons:
            raise SpecError(*self._reasons[:8])


def fault(formula: Formula, failure: Json, where: str = "at the starting values") -> str:
    return f"{formula.path}: it {FAULTS[failure['error']]} ({failure['error']}) {where}."
