"""What is certainly wrong with a formula, given all that it reads. The same checks serve every block and figure.

They run when a block is written, and never on a stored spec, so they may grow stricter.
"""

from collections.abc import Iterator, Mapping, Sequence

from renderers.graph import points
from renderers.widget import Node, Scope, SpecError, Widget

BY_POSITION = ("FIRST", "LAST", "INDEX")


def require_sound(widget: Widget) -> None:
    """A template's formulas have their own tests."""
    require_sound_scopes(() if widget.spec.get("prebuilt") else widget.scopes)


def require_sound_scopes(scopes: Sequence[Scope]) -> None:
    reasons = [reason for scope in scopes for reason in (*points.misuses(scope.nodes), *_unordered(scope.nodes))]
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])


def _unordered(nodes: Mapping[str, Node]) -> Iterator[str]:
    for node in nodes.values():
        for call in node.tree.walk() if node.tree else ():
            if call.kind != "call" or call.text not in BY_POSITION:
                continue
            is_looked_up = any(inner.text == "MATCH" for child in call.children[1:] for inner in child.walk())
            if not is_looked_up and not all(nodes[name].ordered for name in call.children[0].names & nodes.keys()):
                yield f"{call.text} goes by position, but the query has no ORDER BY. Use MAX, MIN or XLOOKUP."
