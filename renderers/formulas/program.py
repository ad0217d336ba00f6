"""A spec's formulas, taken together: their names resolved, their order checked, and their results."""

import json
import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, Protocol

from renderers.forms.inputs import InputView, trials
from renderers.formulas import engine
from renderers.formulas.parser import FormulaError, Node, javascript, parse, suggestion
from renderers.widget import Cell, Json, SpecError

NAME = re.compile(r"(?!(?i:true|false|__proto__)$)[^\W\d]\w*")
FAULTS = {
    "#DIV/0!": "divides by zero",
    "#NUM!": "has no numeric answer",
    "#VALUE!": "needs a single number but has text or a list",
    "#N/A": "finds no matching value",
}


class Output(Protocol):
    name: str
    formula: str
    unit: str


class Program:
    """Outputs come first, so the formula of output `i` is at place `i`."""

    def __init__(self, inputs: Sequence[InputView] = (), outputs: Sequence[Output] = (), variables: Sequence[str] = ()):
        self.inputs = inputs
        self.outputs = [output.name for output in outputs]
        self.variables = variables
        self.values: Json = {entry["name"]: entry["value"] for entry in inputs}
        self.units = {entry["name"]: entry["unit"] for entry in inputs} | {one.name: one.unit for one in outputs}
        self.digits: dict[str, int] = {}
        """Decimals, for the names that fix them."""
        self.aliases: dict[str, str] = {}
        self.trees: list[Node] = []
        self.uses: list[set[str]] = []
        """The names that each formula reads."""
        self._paths: list[str] = []
        self._sources: list[str] = []
        self._swept: set[int] = set()
        self._reasons: list[str] = []

        names = [entry["name"] for entry in inputs] + self.outputs
        for index, name in enumerate(names):
            path = f"inputs[{index}]" if index < len(inputs) else f"outputs[{index - len(inputs)}]"
            if not NAME.fullmatch(name):
                self._reasons.append(f"{path}.name: {name!r} cannot be a name. Use letters, digits and _.")
            elif name in names[:index]:
                self._reasons.append(f"{path}.name: {name} is used twice.")
        for index, output in enumerate(outputs):
            self.add(f"outputs[{index}].formula ({output.name})", output.formula)

    def define(self, name: str, cells: Sequence[Cell], unit: str, aliases: Sequence[str]) -> None:
        """Adds a column."""
        self.values[name], self.units[name] = cells, unit
        self.aliases = dict.fromkeys(aliases, name) | self.aliases

    def add(self, path: str, formula: str | float, *, swept: bool = False) -> int:
        """Compiles a formula and returns its place. A swept one may use `x`. Faults wait for `verify`."""
        used: set[str] = set()

        def resolve(written: str) -> str:
            used.add(name := self.resolve(written, swept=swept))
            return name

        try:
            tree = parse(str(formula))
            source = javascript(tree, resolve)
        except FormulaError as error:
            self._reasons.append(f"{path}: {error}")
            tree, source = Node("blank"), "0"
        if swept:
            self._swept.add(len(self.trees))
        self.trees.append(tree)
        self.uses.append(used)
        self._paths.append(path)
        self._sources.append(f"(v,f)=>{source}")
        return len(self.trees) - 1

    def resolve(self, written: str, *, swept: bool = False) -> str:
        """The name that is meant. As in Excel, case does not matter, unless two names differ only by it."""
        running = [*self.variables, *(["x"] if swept else [])]
        known = {**self.aliases, **{name: name for name in [*self.units, *running]}}
        if written in known:
            return known[written]
        alike = {name for spelling, name in known.items() if spelling.casefold() == written.casefold()}
        if len(alike) == 1:
            return alike.pop()
        listed = ", ".join([*self.units, *running][:30])
        hint = " Write PI()." if written.upper() == "PI" else suggestion(written[:60], list(known))
        raise FormulaError(f"unknown name {written[:60]}.{hint or f' The names are: {listed}.'}")

    def verify(self, variables: Mapping[str, float] | None = None, *, start: int = 0) -> list[Any]:
        """The results at the defaults, from place `start` on. Raises SpecError if any formula is at fault."""
        self.values = dict(variables or {}) | self.values
        try:
            TopologicalSorter(dict(zip(self.outputs, self.uses, strict=False))).prepare()
        except CycleError as error:
            self._reasons.append(f"outputs: there is a cycle, {' → '.join(reversed(error.args[1]))}.")
        if self._reasons:
            raise SpecError(*self._reasons[:8])
        places = range(start, len(self.trees))
        # An error elsewhere in range only shows as a dash, but it must come within the engine's limits.
        settings = [{}, *trials(self.inputs)] if start == 0 else [{}]
        results = self.run(
            [["formula", place, 1] if place in self._swept else ["formula", place] for place in places], settings
        )[0]
        failed = {
            place: result
            for place, result in zip(places, results, strict=True)
            if isinstance(result, dict) and place not in self._swept
        }
        broken = {self.outputs[place] for place in failed if place < len(self.outputs)}
        if causes := [self.fault(place, result) for place, result in failed.items() if not self.uses[place] & broken]:
            raise SpecError(*causes[:8])
        return results

    def fault(self, place: int, failure: Json, where: str = "at the starting values") -> str:
        return f"{self._paths[place]}: it {FAULTS[failure['error']]} ({failure['error']}) {where}."

    def run(self, calls: Sequence[Sequence[Any]], settings: Sequence[Json] = ({},)) -> list[list[Any]]:
        """See `engine.run`. A formula that fails gives `{"error": code}`."""
        used = set().union(*self.uses)
        values = {name: value for name, value in self.values.items() if name in used}
        return engine.run(self.code(), values, settings, calls)

    def code(self) -> str:
        return f"{{outputs:{json.dumps(self.outputs)},formulas:[{','.join(self._sources)}]}}"
