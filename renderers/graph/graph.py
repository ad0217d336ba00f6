"""Which node of an answer reads which. What is stale, and where it must be worked out, are questions put to this."""

from collections.abc import Iterable, Mapping

from renderers.widget import ROWS, Node, Ref, Widget


class Graph:
    """A block reads only the blocks before it, so a circle can lie only within one, where its formulas refuse it."""

    def __init__(self, widgets: Mapping[str, Widget]) -> None:
        self.widgets = widgets
        self.nodes: dict[Ref, Node] = {
            Ref(block, part, name): node
            for block, widget in widgets.items()
            for part, scope in enumerate(widget.scopes)
            for name, node in scope.nodes.items()
        }

    def of_block(self, block: str) -> list[Ref]:
        return [ref for ref in self.nodes if ref.block == block]

    def upstream(self, refs: Iterable[Ref], *, through_queries: bool = True) -> set[Ref]:
        """These nodes, and all that they read."""
        found: set[Ref] = set()
        waiting = list(refs)
        while waiting:
            # A chart that was stored keeps only the columns that it draws. Its rows stand for the others.
            ref = waiting.pop()
            ref = ref if ref in self.nodes else ref._replace(name=ROWS)
            if ref in found or not (node := self.nodes.get(ref)):
                continue
            found.add(ref)
            if through_queries or node.kind != "query":
                waiting += [node.link] if node.link else [ref._replace(name=name) for name in node.reads]
        return found

    def stale(self, changed: set[Ref]) -> set[Ref]:
        """These nodes, and all that read them."""
        return {ref for ref in self.nodes if self.upstream([ref]) & changed} if changed else set()

    def is_live(self, ref: Ref) -> bool:
        """Whether it follows an input through formulas alone, so that a browser can work it out."""
        return bool(self._inputs(self.upstream([ref], through_queries=False)))

    def asked(self, refs: Iterable[Ref]) -> set[Ref]:
        """The inputs that reach these nodes through a query. When one of them moves, the server must be asked."""
        queries = [ref for ref in self.upstream(refs) if self.nodes[ref].kind == "query"]
        return self._inputs(self.upstream(queries))

    def blocks_read_by(self, block: str) -> set[str]:
        return {ref.block for ref in self.upstream(self.of_block(block))} - {block}

    def _inputs(self, refs: set[Ref]) -> set[Ref]:
        return {ref for ref in refs if self.nodes[ref].kind == "input"}
