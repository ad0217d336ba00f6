"""What a browser needs to keep an answer in step with its controls. The types are in web/src/live."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import chain, repeat

from renderers.answer import moving
from renderers.answer.parts import Answer, Citation, Figure, Mark, Prose
from renderers.graph.graph import Graph
from renderers.graph.links import stamps_of
from renderers.widget import Json, Ref

SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n+")
BAR = re.compile(r" ?(?<!\\)\| ?")
MARKUP = re.compile(r"\*\*|__|`|^\s*(?:[-*+>]|#+)\s+")


class Live:
    def __init__(self, answer: Answer) -> None:
        self._answer, self._graph = answer, answer.graph
        self._places = {id(figure): at for at, figure in enumerate(answer.figures)}

    def pieces(self, prose: Prose) -> list[str | Json]:
        """Markdown for a client that typesets, with each figure and citation apart."""
        found: list[str | Json] = []
        for segment in prose.segments:
            if isinstance(segment, Figure) and (self._follows(segment) or not segment.in_maths):
                found.append(self._figure(segment))
            elif isinstance(segment, Citation) and segment.number:
                found.append({"cites": segment.number, "quote": segment.quote})
            elif found and isinstance(found[-1], str):
                found[-1] += prose.piece(segment, typeset=True)
            else:
                found.append(prose.piece(segment, typeset=True))
        return found

    def graph(self, within: Collection[str] | None = None) -> Json:
        """A `Graph`: a model of each block that moves or follows, and what was worked out in advance."""
        answer, graph = self._answer, self._graph
        wanted = {name for group in self.groups() for name in group if within is None or name in within}
        ids = {block.name: block.id for block in answer.blocks}
        models = {name: {"widget": ids[name]} | _model(graph, name) for name in graph.widgets if name in wanted}
        if answer.carried is None:
            return {"language": answer.language, "models": models}

        def part(inputs: Json, *, is_own: bool) -> Json:
            return {name: given for name, given in inputs.items() if (name in models) == is_own}

        carried = [
            {"inputs": part(inputs, is_own=True), "reply": reply(answer, moved, models)}
            for inputs, moved in answer.carried
            if part(inputs, is_own=False) == part(answer.carried[0].inputs, is_own=False)
        ]
        return {"language": answer.language, "models": models, "carried": carried}

    def groups(self) -> list[list[str]]:
        """The blocks that follow each other or share a figure, in order. One that follows nothing is in none."""
        graph, groups = self._graph, list[set[str]]()
        joined = [{ref.block for ref in graph.upstream(f.reads)} for f in self._answer.figures if self._follows(f)]
        for name, widget in graph.widgets.items():
            read = graph.upstream(graph.of_block(name))
            inputs = {ref.block for ref in read if graph.nodes[ref].kind == "input"}
            model = widget.scopes[0].model or {} if widget.scopes else {}
            # A calculator works its own out.
            has_formulas = "table" in model and (model["code"] or "statement" in model["table"])
            if inputs - {name} or (inputs and (has_formulas or graph.asked(read))):
                joined.append({name, *(ref.block for ref in read)})
        if self._renewed:  # one reply gives them all their new data
            joined.append({ref.block for ref in graph.upstream(self._renewed) | graph.asked(graph.nodes)})
        for names in joined:
            groups = [*(g for g in groups if not g & names), names.union(*(g for g in groups if g & names))]
        return [[name for name in graph.widgets if name in group] for group in groups]

    def sentences(self, group: Collection[str]) -> list[list[str | Json]]:
        """Those that follow these blocks, as plain text, for a client whose own prose cannot change."""
        sentences: list[list[str | Figure]] = []
        for prose in self._answer.prose:
            sentences.append([])
            for segment in _joined(prose):
                first, *rest = [segment] if isinstance(segment, Figure) else SENTENCE_END.split(segment)
                sentences[-1].append(first)
                sentences += [[text] for text in rest]

        def is_own(piece: str | Figure) -> bool:
            return isinstance(piece, Figure) and self._follows(piece) and any(ref.block in group for ref in piece.reads)

        def shown(piece: str | Figure) -> str | Json:
            if isinstance(piece, str):
                return MARKUP.sub("", piece)
            return self._figure(piece) | ({} if is_own(piece) else {"live": None})

        return [_as_text(list(map(shown, sentence))) for sentence in sentences if any(map(is_own, sentence))]

    def _follows(self, figure: Figure) -> bool:
        graph = self._graph
        return bool(figure.live or graph.asked(figure.reads) or graph.upstream(figure.reads) & self._renewed)

    @cached_property
    def _renewed(self) -> set[Ref]:
        """The nodes that any query's input may change, since its move also finds out that the team's data has."""
        graph = self._graph
        if not graph.asked(graph.nodes):
            return set()
        stamps = {name: stamps_of([widget]).values() for name, widget in graph.widgets.items()}
        blocks = {name for name, own in stamps.items() if any(s.owner == "team" or s.version is None for s in own)}
        return graph.stale({ref for ref, node in graph.nodes.items() if node.kind == "query" and ref.block in blocks})

    def _figure(self, figure: Figure) -> Json:
        waits = sorted({ref.block for ref in self._graph.asked(figure.reads)})
        about = {"at": self._places[id(figure)], "formula": figure.formula, "inMaths": figure.in_maths}
        return about | {"text": figure.text, "live": figure.live, "waits": waits}


def reply(first: Answer, moved: Answer, within: Collection[str] | None = None) -> Json:
    """A `Reply`: how the answer at other values differs from the one that the browser has."""
    views, held = {}, {}
    for (block, before), (_, after) in zip(first.widgets, moved.widgets, strict=True):
        if after is not before and (within is None or block.name in within):
            view = after.compiled.items()
            views[block.name] = {key: new for key, new in view if key != "inputs" and new != before.compiled.get(key)}
            held[block.name] = (after.scopes[0].model or {}).get("held", {})
    pairs = enumerate(zip(first.figures, moved.figures, strict=True))
    figures = {str(at): {"text": new.text, "live": new.live} for at, (old, new) in pairs if new != old}
    return {"views": views, "held": held, "figures": figures, "note": moved.refreshed_note}


def _model(graph: Graph, name: str) -> Json:
    scopes = graph.widgets[name].scopes
    model = scopes[0].model or {"inputs": moving.starting(graph.widgets[name]), "held": {}}
    linked = {local: node.link for local, node in scopes[0].nodes.items() if node.link and scopes[0].model}
    return model | {
        "links": {local: [ref.block, ref.name] for local, ref in linked.items() if graph.is_live(ref)},
        "asks": sorted({moving.input_name(ref) for ref in graph.asked(graph.nodes) if ref.block == name}),
        "waits": sorted({ref.block for ref in graph.asked(graph.of_block(name))}),
    }


def _as_text(found: list[str | Json]) -> list[str | Json]:
    """A row of a Markdown table reads as "first: second, third."."""
    if not (isinstance(found[0], str) and found[0].lstrip().startswith("|")):
        return found
    marks = chain(["", ": "], repeat(", "))
    found = [BAR.sub(lambda _: next(marks), one) if isinstance(one, str) else one for one in found]
    return [*found[:-1], f"{found[-1].rstrip(',: ')}."] if isinstance(found[-1], str) else found


def _joined(prose: Prose) -> list[str | Figure]:
    found: list[str | Figure] = []
    for segment in prose.segments:
        if isinstance(segment, str) and found and isinstance(found[-1], str):
            found[-1] += segment
        elif not isinstance(segment, Mark | Citation) and not (isinstance(segment, Figure) and segment.in_maths):
            found.append(segment)
    return found
