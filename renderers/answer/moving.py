"""An answer at other values of its inputs. Only what those reach is worked out again, and no model is called."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from renderers import forms
from renderers.answer.parts import DASH, Answer, Block, Figure, Prose, words_around
from renderers.check import check
from renderers.forms import grid, paging
from renderers.graph.figures import work_out
from renderers.graph.links import stamps_of, table_key
from renderers.widget import Context, Json, Ref, SpecError, Widget

Inputs = Mapping[str, Mapping[str, object]]
"""Values by a widget's name, and then by an input's."""


class Lost(SpecError):
    """A table that the answer was made from is gone, or is not for this person."""


def at(answer: Answer, inputs: Inputs, context: Context, *, checks_sources: bool = False) -> Answer:
    """Raises SpecError. If a query must run and a source has changed, all are run, so that no two ages of data meet."""
    graph, context = answer.graph, replace(context, has_passed=True, language=answer.language)
    _require_known(answer, inputs)
    moved = {
        ref
        for ref, node in graph.nodes.items()
        if node.kind == "input" and input_name(ref) in _changed(graph.widgets[ref.block], inputs.get(ref.block, {}))
    }
    stale = graph.stale(moved)
    # A figure that is worked out again needs whole columns, which a stored chart may not have.
    read = (ref for figure in answer.figures if graph.upstream(figure.reads) & stale for ref in figure.reads)
    partial = {ref[:2] for ref in read if graph.widgets[ref.block].scopes[ref.part].is_partial}
    queries = {ref for ref, node in graph.nodes.items() if node.kind == "query"}
    needed = {ref for ref in queries if ref[:2] in partial}
    runs_queries = bool(needed) or any(ref[:2] in {query[:2] for query in queries} for ref in stale)
    is_old = (checks_sources or runs_queries) and is_outdated(answer, context)
    stale = graph.stale(moved | queries) if is_old else stale
    blocks: list[Block] = []
    for block in answer.blocks:
        own = [ref for ref in stale | needed if ref.block == block.name]
        if block.widget and (own or inputs.get(block.name)):
            names = [{ref.name for ref in own if ref.part == part} for part in range(len(block.widget.scopes))]
            spec = forms.get(block.form).moved(block.widget.spec, dict(inputs.get(block.name, {})), names)
            # The sentence's own words may hold the first values.
            block = replace(block, widget=check(spec | {"say": None}, replace(context, before=tuple(blocks))))
        blocks.append(block)
    refreshed = datetime.now(UTC).isoformat(timespec="seconds") if is_old else ""
    found = replace(answer.with_blocks(blocks), refreshed=refreshed)
    return with_figures(found, context, [figure for figure in answer.figures if graph.upstream(figure.reads) & stale])


def with_figures(answer: Answer, context: Context, stale: list[Figure]) -> Answer:
    """With these figures worked out again. One that has no value now is a dash."""
    wanted, blocks, count = set(map(id, stale)), answer.blocks, 0
    parts: list[Prose | Block] = []
    for part in answer.parts:
        count += isinstance(part, Block)
        if isinstance(part, Prose):
            segments = list(part.segments)
            for place, figure in enumerate(segments):
                if isinstance(figure, Figure) and id(figure) in wanted:
                    seen = replace(context, before=[block for block in blocks[:count] if block.widget])
                    later = [block for block in blocks[count:] if block.widget]
                    try:
                        worked = work_out(figure.formula, seen, later, *words_around(part.segments, place))
                        segments[place] = replace(figure, text=worked.text, reads=worked.reads, live=worked.live)
                    except SpecError:
                        segments[place] = replace(figure, text=DASH, live=None)
            part = replace(part, segments=segments)
        parts.append(part)
    return replace(answer, parts=parts)


def input_name(ref: Ref) -> str:
    return ref.name.removeprefix("#")


def starting(widget: Widget) -> Json:
    """The values of its inputs."""
    inputs = [name.removeprefix("#") for scope in widget.scopes for name, n in scope.nodes.items() if n.kind == "input"]
    values = (widget.scopes[0].model or {}).get("inputs", {}) if inputs else {}
    return {name: values.get(name, widget.spec.get(name)) for name in inputs}


def inputs_in(answer: Answer, states: Json) -> dict[str, Json]:
    """Where a person left the inputs, from each widget's state by its id. A value that does not fit is passed over."""
    found: dict[str, Json] = {}
    for block, widget in answer.widgets:
        for name, value in _given(states.get(block.id) or {}):
            with suppress(SpecError):
                _require_known(answer, {block.name: {name: value}})
                forms.get(widget.form).moved(widget.spec, {name: value}, [()] * len(widget.scopes))
                found.setdefault(block.name, {})[name] = value
    return found


def asked(answer: Answer, inputs: Inputs) -> dict[str, Json]:
    """Those of the inputs that a query reads, and that are not at their first values."""
    graph, found = answer.graph, dict[str, Json]()
    for ref in sorted(graph.asked(graph.nodes)):
        if (name := input_name(ref)) in (changed := _changed(graph.widgets[ref.block], inputs.get(ref.block, {}))):
            found.setdefault(ref.block, {})[name] = changed[name]
    return found


def as_left(answer: Answer, states: Json, context: Context) -> Answer:
    """With its inputs, its sorts and its searches as each widget's state has them. Raises SpecError."""
    if not any(states.get(block.id) for block in answer.blocks):
        return answer
    return on_screen(at(answer, inputs_in(answer, states), context), states)


def on_screen(answer: Answer, states: Json) -> Answer:
    """With each widget's rows as the person has sorted and searched them."""
    blocks = [
        replace(block, widget=forms.get(block.form).on_screen(block.widget, states.get(block.id) or {}))
        if block.widget
        else block
        for block in answer.blocks
    ]
    return answer.with_blocks(blocks)


def in_whole(answer: Answer, states: Json, context: Context) -> Answer:
    """With the sorts and searches of its cut tables run over all their rows, as on screen. Raises SpecError."""
    blocks = list(answer.blocks)
    for at, block in enumerate(blocks):
        state = states.get(block.id) or {}
        if block.widget and paging.is_paged(block.widget) and grid.arrangement(state, answer.language):
            is_outdated(answer, context)
            seen = replace(context, before=blocks[:at])
            blocks[at] = replace(block, widget=paging.on_screen(block.widget, state, seen))
    return answer.with_blocks(blocks)


def without_asked(answer: Answer, states: Json) -> Json:
    """The states, less the values that only a query could follow."""
    inputs, kept = inputs_in(answer, states), dict(states)
    for block in answer.blocks:
        if unwanted := asked(answer, inputs).get(block.name):
            rest = {key: value for key, value in states[block.id].items() if key not in ("narrowed", "rows")}
            kept[block.id] = rest | {"inputs": {k: v for k, v in inputs[block.name].items() if k not in unwanted}}
    return kept


def _given(state: Json) -> Iterator[tuple[str, object]]:
    """A dashboard's `narrowed` and a table's `rows` may also stand beside `inputs`."""
    yield from ((name, state[name]) for name in ("narrowed", "rows") if name in state)
    yield from state["inputs"].items() if isinstance(state.get("inputs"), dict) else ()


def _changed(widget: Widget, given: Mapping[str, object]) -> Json:
    first = starting(widget)
    return {name: value for name, value in given.items() if value != first.get(name)}


def _require_known(answer: Answer, inputs: Inputs) -> None:
    widgets = {block.name: widget for block, widget in answer.widgets}
    for name, given in inputs.items():
        if name not in widgets:
            raise SpecError(f"This answer has no widget named {name[:60]!r}. It has: {', '.join(widgets) or 'none'}.")
        known = starting(widgets[name])
        if stray := next((key for key in given if key not in known), None):
            raise SpecError(f"{name} has no input named {stray[:60]!r}. It has: {', '.join(known) or 'none'}.")


def can_move(answer: Answer, context: Context) -> bool:
    """Whether every table that its queries read is at hand."""
    try:
        is_outdated(answer, context)
    except Lost:
        return False
    return True


def is_outdated(answer: Answer, context: Context) -> bool:
    """Raises Lost. Another table may have taken a name, so its origin and its owner must be the same too."""
    has_changed = False
    for key, then in stamps_of(widget for _, widget in answer.widgets).items():
        now = context.data.stamp(key.removeprefix(table_key(""))) if context.data else None
        if now and now.owner == "team" and then.owner not in (None, "team"):
            raise Lost(f"this answer was made from {then.origin}, whose name is now that of a team's table. Ask again")
        if not now or now.origin != then.origin or then.owner not in (None, now.owner):
            raise Lost(f"this answer was made from {then.origin}, which is not available to you")
        has_changed |= now.version is None or now.version != then.version
    return has_changed
