"""The `diagram` form: a flow, a tree or a sequence, written as its edges alone."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from renderers.forms import notation
from renderers.forms.base import Built, Form, Spec
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.markup import escape
from renderers.widget import Context, Json, SpecError, Widget

MAX_EDGES = 200
MAX_ACTORS = 20
MAX_LEAVES_ACROSS = 5
MAX_STAGE, MAX_STEPPED = 760, 460
ARROW = re.compile(r"--?>>?|→|=>")
Kind = Literal["flow", "tree", "sequence"]


def _without_null_label(edge: object) -> object:
    return edge[:2] if isinstance(edge, list) and edge[2:] == [None] else edge


Edge = Annotated[
    list[Annotated[str, Field(max_length=500)]], Field(min_length=2, max_length=4), BeforeValidator(_without_null_label)
]


class Diagram(Spec):
    """Boxes and arrows. A node is named by its text."""

    type: Kind = "flow"
    """`flow` for steps and decisions, `tree` for a hierarchy, `sequence` for messages between actors."""
    edges: Annotated[list[Edge], Field(min_length=1, max_length=MAX_EDGES)]
    """Each is `[from, to]`, `[from, to, label]` or `[from, to, label, note]`. In a tree the parent comes first."""
    steps: bool = False
    """A person can step through the edges in order, each with its note. A note on any edge turns this on."""


class DiagramEdge(TypedDict):
    source: int
    target: int
    label: str
    note: str


class DiagramView(TypedDict):
    title: str
    type: Kind
    nodes: list[str]
    edges: list[DiagramEdge]
    steps: bool
    sideways: bool
    """A tree with too many leaves to stand side by side grows to the right."""


class DiagramForm(Form[Diagram]):
    name = "diagram"
    summary = "A process, decision flow, hierarchy or exchange of messages, drawn as boxes and arrows."
    guide = """\
```diagram
# Returns
Request -> In time?
In time? -> Refund | yes
In time? -> Decline | no
```
A node is its short text, spelled the same each time. `type:` is flow (the default), tree (parent -> child) or \
sequence (sender -> receiver | message). With `A -> B | label | note` a person steps through the arrows' notes."""
    options = ("type", "steps")
    model = Diagram
    view = DiagramView

    def read(self, block: Block, context: Context) -> Json:
        edges = []
        for line in block.lines:
            path, *texts = notation.cells(line.removeprefix("- "))
            nodes = [notation.plain(node).strip('"') for node in ARROW.split(path)]
            if len(nodes) < 2 or len(texts) > 2:
                raise notation.fault(line, "write each line as `A -> B | label`.")
            edges += [[*pair] for pair in pairwise(nodes)]
            edges[-1] += texts
        return {"type": (block.option("type") or "").lower() or None, "steps": block.flag("steps"), "edges": edges}

    def write(self, spec: Json) -> Block:
        lines = (notation.joined([f"{start} -> {end}", *texts]) for start, end, *texts in spec["edges"])
        return Block.of(spec, lines, type=spec.get("type"), steps=spec.get("steps"))

    def items(self, block: Block) -> list[Item]:
        """An arrow is known by its two ends. Dropping a node drops its arrows."""
        edges = self.read(block, Context())["edges"]
        return [
            Item(f"{start} -> {end}", notation.joined([f"{start} -> {end}", *texts]), parts=(start, end))
            for start, end, *texts in edges
        ]

    def build(self, spec: Diagram, context: Context) -> Built:
        if blank := [index for index, edge in enumerate(spec.edges) if not all(map(str.strip, edge[:2]))]:
            raise SpecError(f"edges[{blank[0]}]: a node needs a name.")
        view = _view(spec.title, spec.type, spec.edges)
        view["steps"] |= spec.steps
        if spec.type == "tree":
            _require_tree(view)
        if spec.type == "sequence" and len(view["nodes"]) > MAX_ACTORS:
            raise SpecError(f"edges: a sequence has at most {MAX_ACTORS} actors, and this has {len(view['nodes'])}.")
        return Built(view, _height(view))

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        written = partial["edges"][: -1 if list(partial)[-1] == "edges" else None]  # the last may end mid-word
        spec = Diagram(title=partial.get("title") or "", type=partial.get("type") or "flow", edges=written)
        view = _view(spec.title, spec.type, spec.edges)
        return dict(view), max(360, _height(view))

    def markdown(self, widget: Widget) -> str:
        nodes, edges, kind = (
            list(map(escape, widget.compiled["nodes"])),
            widget.compiled["edges"],
            widget.compiled["type"],
        )
        if kind == "tree":
            labels = {edge["target"]: f" ({escape(edge['label'])})" for edge in edges if edge["label"]}
            outline = _outline(len(nodes), edges)
            return "\n".join(f"{'  ' * depth}- {nodes[node]}{labels.get(node, '')}" for node, depth in outline)
        return "\n".join(
            (f"{place}. " if kind == "sequence" else "- ")
            + f"{nodes[edge['source']]} → {nodes[edge['target']]}"
            + (f": {escape(edge['label'])}" if edge["label"] else "")
            + (f" ({escape(edge['note'])})" if edge["note"] else "")
            for place, edge in enumerate(edges, 1)
        )


def _view(title: str, kind: Kind, written: Sequence[Sequence[str]]) -> DiagramView:
    nodes: dict[str, int] = {}
    rows = []
    for edge in written:
        source, target, label, note = [" ".join(text.split()) for text in (*edge, "", "")][:4]
        rows.append((nodes.setdefault(source, len(nodes)), nodes.setdefault(target, len(nodes)), label, note))
    distinct = rows if kind == "sequence" else dict.fromkeys(rows)
    edges = [DiagramEdge(source=a, target=b, label=label, note=note) for a, b, label, note in distinct]
    sideways = kind == "tree" and _leaves(len(nodes), edges) > MAX_LEAVES_ACROSS
    steps = any(edge["note"] for edge in edges)
    return DiagramView(title=title, type=kind, nodes=list(nodes), edges=edges, steps=steps, sideways=sideways)


def _leaves(count: int, edges: Sequence[DiagramEdge]) -> int:
    return count - len({edge["source"] for edge in edges})


def _outline(count: int, edges: Sequence[DiagramEdge]) -> list[tuple[int, int]]:
    """Each node that a root reaches, with its depth, in reading order."""
    children = {edge["target"] for edge in edges}
    stack = [(node, 0) for node in reversed(range(count)) if node not in children]
    outline: dict[int, int] = {}
    while stack:
        node, depth = stack.pop()
        if node not in outline:
            outline[node] = depth
            stack += [(edge["target"], depth + 1) for edge in reversed(edges) if edge["source"] == node]
    return list(outline.items())


def _require_tree(view: DiagramView) -> None:
    nodes, edges = view["nodes"], view["edges"]
    child, parents = Counter(edge["target"] for edge in edges).most_common(1)[0]
    if parents > 1:
        raise SpecError(f"edges: {nodes[child]!r} has {parents} parents. Name each apart, or use the type flow.")
    if looped := set(range(len(nodes))) - {node for node, _ in _outline(len(nodes), edges)}:
        raise SpecError(f"edges: {nodes[min(looped)]!r} is in or under a cycle. A tree has none; use the type flow.")


def _height(view: DiagramView) -> int:
    """The browser does the layout. This foresees it closely enough that the page hardly moves."""
    count, edges = len(view["nodes"]), view["edges"]
    if view["type"] == "sequence":
        stage = 68 + 42 * len(edges)
    elif view["sideways"]:
        stage = 12 + 48 * _leaves(count, edges)
    else:
        below: dict[int, int] = {}

        def depth(node: int) -> int:
            if node not in below:
                below[node] = -100  # an edge back to a node on the way here adds no row
                steps = [depth(e["target"]) + (94 if e["label"] else 76) for e in edges if e["source"] == node]
                below[node] = max([0, *steps])
            return below[node]

        stage = 56 + max(map(depth, range(count)))
    return 158 + min(stage, MAX_STEPPED) if view["steps"] else 82 + min(stage, MAX_STAGE)


FORM = DiagramForm()
