"""An answer as JSON, to be read back in any later release. Its specs are kept apart, by their blocks' ids."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from renderers.answer import moving
from renderers.answer.parts import DASH, Answer, Block, Carried, Citation, Figure, Mark, Prose, Segment
from renderers.check import check
from renderers.widget import ROWS, Context, Json, Ref, Source, Widget

PASSED = Context(has_passed=True)


def to_json(answer: Answer) -> Json:
    parts = [_prose(part) if isinstance(part, Prose) else _block(part) for part in answer.parts]
    frozen = {name: _rows(rows) for name, rows in answer.frozen.items()}
    kept = (
        "language",
        "written",
        "doubts",
        "queries",
        "notice",
        "ended",
        *(key for key in ("zone", "notes", "made", "refresh") if getattr(answer, key)),
    )
    return {key: getattr(answer, key) for key in kept} | {"parts": parts} | ({"frozen": frozen} if frozen else {})


def from_json(stored: Json, specs: Mapping[str, Json]) -> Answer:
    """Compiles each spec again. Figures keep the text that they had, since their rows may be gone."""
    parts: list[Prose | Block] = []
    for part in stored["parts"]:
        if "segments" in part:
            parts.append(Prose(list(map(_segment, part["segments"])), part.get("is_plain", False)))
        else:
            widget = _compiled(spec) if (spec := specs.get(part["id"])) else None
            about = {"id": part["id"], "name": part["name"], "is_lost": not widget}
            parts.append(Block(part["form"], is_closed=True, widget=widget, **about))
    frozen = {
        name: Source(**rows | {"no_sum": frozenset(rows["no_sum"])}) for name, rows in stored.get("frozen", {}).items()
    }
    fields: Json = stored | {"parts": parts, "frozen": frozen}
    written = [segment for part in stored["parts"] for segment in part.get("segments", ()) if isinstance(segment, dict)]
    is_linked = all("reads" in segment for segment in written if "formula" in segment)
    return Answer(**fields) if is_linked else _linked(Answer(**fields))


def carried_to_json(answer: Answer) -> list[Json]:
    """Each setting that was worked out in advance, as the fields of the specs that it changes, and its figures."""

    def changed(first: Json, spec: Json) -> Json:
        return {key: spec.get(key) for key in first.keys() | spec.keys() if spec.get(key) != first.get(key)}

    return [
        {
            "inputs": inputs,
            "specs": {
                block.id: changed(first.spec, widget.spec)
                for (block, first), (_, widget) in zip(answer.widgets, moved.widgets, strict=True)
                if widget is not first
            },
            "figures": list(map(asdict, moved.figures)),
            "refreshed": moved.refreshed,
        }
        for inputs, moved in answer.carried or ()
    ]


def with_carried(answer: Answer, stored: Sequence[Json]) -> Answer:
    carried = []
    for setting in stored:
        blocks = [
            replace(block, widget=_compiled(block.widget.spec | setting["specs"][block.id]))
            if block.widget and block.id in setting["specs"]
            else block
            for block in answer.blocks
        ]
        moved = replace(answer.with_blocks(blocks), refreshed=setting.get("refreshed", ""))
        if "figures" in setting:
            moved = moved.with_figures([_figure(figure) for figure in setting["figures"]])
        else:  # format 2 kept none, so they are worked out from the rows, where those are whole
            graph = moved.graph
            stale = [figure for figure in moved.figures if graph.asked(figure.reads)]
            moved = moving.with_figures(moved, replace(PASSED, language=answer.language), stale)
            moved = moved.with_figures([replace(f, text=DASH) if _is_partial(moved, f) else f for f in moved.figures])
        carried.append(Carried(setting["inputs"], moved))
    return replace(answer, carried=carried)


def _is_partial(answer: Answer, figure: Figure) -> bool:
    widgets = answer.graph.widgets
    return any(widgets[ref.block].scopes[ref.part].is_partial for ref in figure.reads)


def _linked(answer: Answer) -> Answer:
    """Format 2 did not keep what a figure reads. Where its names are gone, it reads the rows of the block before it."""
    answer = answer.with_figures([replace(figure, live=None) for figure in answer.figures])
    worked = iter(moving.with_figures(answer, replace(PASSED, language=answer.language), answer.figures).figures)
    figures, nearest = [], list[Ref]()
    for part in answer.parts:
        if isinstance(part, Block):
            nearest = [Ref(part.name, at, ROWS) for at in range(len(part.widget.scopes) if part.widget else 0)]
            continue
        for figure, again in zip(part.figures, worked, strict=False):
            has_failed = figure.text == DASH
            reads = [] if has_failed else nearest if again.text == DASH else again.reads
            figures.append(replace(figure, reads=reads, live=None if has_failed else again.live))
    return answer.with_figures(figures)


def _compiled(spec: Json) -> Widget:
    return replace(check(spec | {"say": None}, PASSED), spec={k: v for k, v in spec.items() if v is not None})


def _rows(rows: Source) -> Json:
    return {key: value for key, value in vars(rows).items() if key not in ("whole", "overlaps")} | {
        "no_sum": sorted(rows.no_sum)
    }


def _block(block: Block) -> Json:
    return {"form": block.form, "id": block.id, "name": block.name}


def _prose(prose: Prose) -> Json:
    segments: list[str | Json] = []
    for segment in prose.segments:
        if not isinstance(segment, str):
            segments.append(asdict(segment))
        elif segments and isinstance(segments[-1], str):
            segments[-1] += segment
        else:
            segments.append(segment)
    return {"segments": segments, "is_plain": prose.is_plain}


def _figure(stored: Json) -> Figure:
    return replace(Figure(**stored), reads=[Ref(*ref) for ref in stored.get("reads", ())])


def _segment(stored: str | Json) -> Segment:
    if isinstance(stored, dict) and "key" in stored:
        return Citation(**stored)
    return stored if isinstance(stored, str) else _figure(stored) if "formula" in stored else Mark(**stored)
