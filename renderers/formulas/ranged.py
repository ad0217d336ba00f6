"""A drawing's formulas, each of which has a value at every point of the ranges that it reads.

A calculator has two axes that never meet. Here any may, as when a curve is a sum of terms and moves with time.
web/src/engine/space.ts works them out.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from renderers.formulas import shapes
from renderers.formulas.functions import FUNCTIONS, GIVE_LISTS
from renderers.formulas.parser import FormulaError, Node
from renderers.formulas.program import Formula, Outside, Program
from renderers.formulas.shapes import LIST, PLOT, SCHEDULE, Shape
from renderers.widget import Json

TIME = "t"
LISTED = "#list"


@dataclass
class Range:
    name: str
    ends: dict[str, Formula]
    """Its `start` and `to`, and perhaps its `step`."""

    @property
    def has_steps(self) -> bool:
        return "step" in self.ends


class Ranged(Program):
    is_drawing = True

    def __init__(
        self,
        values: Json,
        units: Mapping[str, str],
        formulas: Sequence[Formula],
        ranges: Sequence[Range],
        outside: Outside | None = None,
    ) -> None:
        """Those with names come first. The `axis` of each is the range along which its PREV looks back."""
        self.ranges = {own.name: own for own in ranges}
        self._spread: dict[str, Shape] = {}
        self._back: dict[str, str] = {}
        ends = [formula for own in ranges for formula in own.ends.values()]
        self._looks_back = {id(formula): formula.axis for formula in formulas}
        for formula in formulas:
            formula.axis = ""
        super().__init__(values | dict.fromkeys(self.ranges, 0), units, [*formulas, *ends], outside=outside)
        self.values = {name: value for name, value in self.values.items() if name not in self.ranges}
        for formula in self.formulas:
            formula.axis = "ranges" if self.along(formula) else ""
        for name, spread in self._spread.items():
            is_column = len(spread) == 1 and all(own in self.ranges and self.ranges[own].has_steps for own in spread)
            self.shapes[name] = SCHEDULE if is_column else PLOT if spread - {LISTED} else LIST if spread else spread

    def along(self, *formulas: Formula) -> list[str]:
        """The ranges that these read, in their order."""
        found = frozenset[str]().union(*map(self._of_formula, formulas))
        return [name for name in self.ranges if name in found]

    def is_list(self, formula: Formula) -> bool:
        return LISTED in self._of_formula(formula)

    def place_of(self, formula: Formula) -> int:
        return next(at for at, own in enumerate(self.formulas) if own is formula)

    def code(self) -> Json:
        order = list(self.ranges)

        def places(*formulas: Formula) -> list[int]:
            return [order.index(name) for name in self.along(*formulas)]

        ranges = [
            {"name": own.name, "along": places(*own.ends.values())}
            | {key: self.place_of(formula) for key, formula in own.ends.items()}
            for own in self.ranges.values()
        ]
        ranged = {
            formula.name: {"formula": at, "along": places(formula)}
            | ({"back": order.index(self._back[formula.name])} if formula.name in self._back else {})
            | ({"gathers": order.index(over)} if (over := self._gathered(self._of_formula(formula))) else {})
            for at, formula in enumerate(self.formulas)
            if formula.name and (self.along(formula) or formula.name in self._back or formula.name.startswith("#"))
        }
        return super().code() | {"space": {"ranges": ranges, "names": ranged}}

    def _of_formula(self, formula: Formula) -> Shape:
        return self._of(formula.tree, self._looks_back.get(id(formula), ""))

    def _of(self, node: Node, back: str) -> Shape:
        if node.kind in ("name", "column"):
            found = self._spread.get(node.text, frozenset())
            return found - {self._gathered(found)} | {LISTED} if node.kind == "column" else found
        is_call = node.kind == "call"
        found = frozenset([LISTED] if node.kind == "array" or (is_call and node.text in GIVE_LISTS) else [])
        for place, child in enumerate(node.children):
            inner = self._of(child, back)
            if shapes.takes_whole(node, place):
                inner -= {LISTED if LISTED in inner else self._gathered(inner)}
            found |= inner - ({LISTED} if is_call and FUNCTIONS[node.text].gathers else set())
        return found | self._spread.get(back, frozenset()) if is_call and node.text == "PREV" else found

    def _gathered(self, spread: Shape) -> str:
        """What SUM and the like run over: the last range with steps, and time only if there is no other."""
        stepped = [name for name, own in self.ranges.items() if own.has_steps and name in spread]
        return max(reversed(stepped), key=lambda name: name != TIME, default="")

    def _settle(self, given: dict[str, Shape]) -> dict[str, Shape]:
        """Through PREV a name may lead back to itself. Lists come first, since they decide what SUM runs over."""
        for kept in ({LISTED}, {LISTED, *self.ranges}):
            self._spread |= {name: frozenset([LISTED]) for name in given}
            for _ in range(len(self.formulas) + 1):
                before = dict(self._spread)
                for name, own in self.ranges.items():
                    self._spread[name] = frozenset([name, *self.along(*own.ends.values())]) & kept
                self._spread |= {own.name: self._of_formula(own) & kept for own in self.formulas if own.name}
                if before == self._spread:
                    break
        return {}

    def _by_rows(self, node: Node, formula: Formula) -> Node:
        back = self._looks_back.get(id(formula), "")

        def named(child: Node) -> str:
            if child.kind == "name" and any(own.name == child.text and self.along(own) for own in self.formulas):
                return child.text
            self.formulas.append(step := Formula(formula.path, "", f"#{len(self.formulas)}"))
            self._looks_back[id(step)], self._spread[step.name] = back, self._of(child, back)
            step.tree = mark(child)
            return step.name

        def mark(node: Node) -> Node:
            children = []
            for place, child in enumerate(node.children):
                inner = self._of(child, back)
                if node.kind == "call" and node.text == "PREV" and not place:
                    if not back:
                        raise FormulaError("PREV needs a range with steps above it, such as `t = 0 to 5 step 0.02`.")
                    if self._back.setdefault(name := named(child), back) != back:
                        raise FormulaError(f"PREV({name}) stands under two ranges. Keep it under one.")
                    children.append(Node("name", name))
                elif shapes.takes_whole(node, place) and inner and LISTED not in inner:
                    if not self._gathered(inner):
                        raise FormulaError(
                            f"{node.text} needs a list, or a range with steps such as `i = 1 to 9 step 1`."
                        )
                    children.append(Node("column", named(child)))
                else:
                    children.append(mark(child))
            return node.over(children)

        return mark(node)

    def _edges(self, needs: Callable[[Node], set[str]]) -> dict[str, set[str]]:
        ends = {
            name: set[str]().union(*(needs(end.tree) for end in own.ends.values())) for name, own in self.ranges.items()
        }
        graph = super()._edges(needs) | ends
        return {name: read | ({self._back[name]} if name in self._back else set()) for name, read in graph.items()}
