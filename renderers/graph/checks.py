"""What is certainly wrong with a formula, given all that it reads. The same checks serve every block and figure.

They run when a block is written, and never on a stored spec, so they may grow stricter.
"""

from collections.abc import Iterator, Mapping, Sequence

from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.parser import Node as Tree
from renderers.formulas.result_units import counts_hours, unit_of
from renderers.formulas.shapes import takes_whole
from renderers.graph import points
from renderers.quantities import dates, times
from renderers.widget import Node, Scope, SpecError, Widget

BY_POSITION = ("FIRST", "LAST", "INDEX")
IN_DAYS = ("day", "days", *dates.UNITS, *times.UNITS)
SIDE_BY_SIDE = ("+", "-", "<", "<=", ">", ">=", "=", "<>", "MIN", "MAX")


def require_sound(widget: Widget) -> None:
    """A template's formulas have their own tests."""
    require_sound_scopes(() if widget.spec.get("prebuilt") else widget.scopes)


def require_sound_scopes(scopes: Sequence[Scope]) -> None:
    checks = (points.misuses, _misread, _mistimed, _missigned)
    reasons = [reason for scope in scopes for check in checks for reason in check(scope.nodes)]
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])


def _missigned(nodes: Mapping[str, Node]) -> Iterator[str]:
    """Excel takes `-x^2` for `(-x)^2`, and maths for `-(x^2)`. A bell curve written the first way has no peak."""
    for name, node in nodes.items():
        bases = (
            part.children[0] for part in (node.tree.walk() if node.tree else ()) if part.text == "^" and part.children
        )
        if any(base.kind == "signed" and base.text == "-" and base.names for base in bases):
            yield f"{name}: a minus before a power could mean two things. Write -(x^2) or (-x)^2."


def _mistimed(nodes: Mapping[str, Node]) -> Iterator[str]:
    """A time is a share of a day, so it is wrong under a label of hours, or beside a number of them."""

    def unit(name: str) -> str:
        return nodes[name].unit if name in nodes else ""

    def is_in_days(tree: Tree, depth: int = 0) -> bool:
        """It says so by its unit, divides by 24 or the like, tests a time, or is the 1 of `end+1`."""
        if (own := unit_of(tree, unit)) or tree.kind in ("number", "text"):
            return own in IN_DAYS or tree.kind == "text" or (tree.kind == "number" and float(tree.text) <= 1)
        if counts_hours(tree):
            return any(part.text == "/" and counts_hours(part.children[1]) for part in tree.walk() if part.children)
        read = (nodes[name].tree for name in tree.names & nodes.keys() if depth < 4)
        return any(unit(name) in IN_DAYS for name in tree.names) or any(
            is_in_days(more, depth + 1) for more in filter(None, read)
        )

    for name, node in nodes.items():
        if not node.tree:
            continue
        is_labelled = node.unit not in ("", *IN_DAYS) or (node.is_column and not node.unit)
        divisions = [part.children for part in node.tree.walk() if part.kind == "operator" and part.text == "/"]
        is_rate = any([unit_of(side, unit) in times.UNITS for side in sides] == [False, True] for sides in divisions)
        if is_labelled and (unit_of(node.tree, unit) in times.UNITS or (is_rate and not counts_hours(node.tree))):
            yield f"{name}: a time is a share of a day. For hours, multiply it by 24."
        for part in node.tree.walk():
            sides = part.children if part.text in SIDE_BY_SIDE else ()
            if any(unit_of(side, unit) in times.UNITS for side in sides) and not all(map(is_in_days, sides)):
                yield f"{name}: a time is a share of a day. Beside one, divide hours by 24 and minutes by 1440."


def _misread(nodes: Mapping[str, Node]) -> Iterator[str]:
    """Each function that is given a column whose rows are not what it takes them for."""
    for node in nodes.values():
        for call in node.tree.walk() if node.tree else ():
            if call.kind != "call" or not call.children or not takes_whole(call, 0):
                continue
            columns = [nodes[name] for name in call.children[0].names & nodes.keys()]
            picks = call.text in (*BY_POSITION, "ROWS") or "criterion" in FUNCTIONS[call.text].arguments
            if not picks and any(column.has_totals for column in columns):
                yield f"{call.text} would count the rows of totals too. Pick rows with XLOOKUP, SUMIFS or MAXIFS."
            if call.text == "SUM" and any(column.overlaps() for column in columns):
                yield "SUM would count twice what is in several rows. That total needs a query with no groups."
            is_looked_up = any(inner.text == "MATCH" for child in call.children[1:] for inner in child.walk())
            if call.text in BY_POSITION and not is_looked_up and not all(column.ordered for column in columns):
                yield f"{call.text} goes by position, but the query has no ORDER BY. Use MAX, MIN or XLOOKUP."
