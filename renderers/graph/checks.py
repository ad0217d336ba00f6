"""What is certainly wrong with a formula, given all that it reads. The same checks serve every block and figure.

They run when a block is written, and never on a stored spec, so they may grow stricter.
"""

from collections.abc import Iterator, Mapping, Sequence

from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.shapes import takes_whole
from renderers.graph import points
from renderers.widget import Node, Scope, SpecError, Widget

BY_POSITION = ("FIRST", "LAST", "INDEX")


def require_sound(widget: Widget) -> None:
    """A template's formulas have their own tests."""
    require_sound_scopes(() if widget.spec.get("prebuilt") else widget.scopes)


def require_sound_scopes(scopes: Sequence[Scope]) -> None:
    reasons = [reason for scope in scopes for reason in (*points.misuses(scope.nodes), *_misread(scope.nodes))]
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])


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
