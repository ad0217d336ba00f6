"""Where the rows that a model typed came from: the conversation, its memory, or a guess at a table's data."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from renderers.answer.parts import Doubt
from renderers.forms.grid import Provenance
from renderers.grounding.wording import MAX_TEXT, stems
from renderers.grounding.written import Written
from renderers.quantities import formatting, numbers_in_text
from renderers.quantities.headings import are_years, less_brackets, split_unit
from renderers.widget import Json, SpecError, Widget

MAX_COMPARED_ROWS = 200


def is_number(cell: object) -> bool:
    return type(cell) in (int, float)


def typed_rows(written: Written) -> Json | None:
    """The `columns` and `rows` that the model typed, even if it was into a query, as with `VALUES`."""
    spec, query = written.widget.spec, written.spec.get("query")
    if not spec.get("rows"):
        return None
    if written.spec.get("rows"):
        return written.spec
    return spec if query and not spec.get("source", {}).get("origin") and _foreign_share(spec, query) == 0 else None


def marked(written: Written) -> Widget:
    """The widget, with rows that the model was never told marked as recalled."""
    widget, typed, conversation = written.widget, typed_rows(written), written.conversation
    earlier = [text[-50_000:] for text in (conversation.said, conversation.answered, conversation.results)]
    known = "\n".join([conversation.question[:200_000], *earlier, *conversation.looked_up, conversation.profile])
    is_to_fill_in = typed and any(isinstance(cell, bool) for cell in typed["rows"][0])  # a list to tick claims nothing
    if not typed or is_to_fill_in or _foreign_share(typed, known) <= 0.5:
        return widget
    view = Provenance(recalled=True).model_dump()
    return replace(
        widget, spec=widget.spec | {"source": {"recalled": True}}, compiled=widget.compiled | {"source": view}
    )


def recalled(written: Written) -> Iterator[Doubt]:
    """Strong if a table has such numbers. Words that no table has, such as a plan, get only the mark on their card."""
    spec = written.widget.spec
    if not spec.get("source", {}).get("recalled"):
        return
    title = spec.get("title") or written.widget.form
    has_numbers = any(is_number(cell) for row in spec["rows"][:MAX_COMPARED_ROWS] for cell in row[1:])
    if (name := _table_for(written)) and has_numbers:
        yield written.doubt(
            en=f"The model typed the rows of “{title}”, and did not take them from {name}, which has such data.",
            ko=f"“{title}”의 내용은 {name}에서 가져온 것이 아니라 모델이 직접 쓴 것입니다.",
            question=f"These rows are typed out, and the table {name} has such data. Should they be a query over it?",
        )
    elif name or has_numbers:
        yield written.doubt(
            en=f"The rows of “{title}” come from the model's memory, not from a source.",
            ko=f"“{title}”의 내용은 출처 없이 모델이 기억으로 쓴 것입니다.",
        )


def _foreign_share(typed: Json, known: str) -> float:
    """How much of the rows is not in the text: of their numbers, or else of their words."""
    rows, numbers = typed["rows"][:MAX_COMPARED_ROWS], set(map(_key, _numbers_in(known)))
    found = []
    for at, heading in enumerate(typed["columns"]):
        cells = [row[at] for row in rows if is_number(row[at])]
        scales = [1, *formatting.scales(heading), *([1e-4, 1e-3, 1e3] if split_unit(heading)[1] else [])]
        if at and not are_years(heading, cells):
            found += [any(_key(cell * scale) in numbers for scale in scales) for cell in cells if cell]
    if not found:
        words = set(stems(known))
        found = [
            len(words.intersection(own)) * 2 >= len(own)
            for row in rows
            for cell in row
            if (own := set(stems(str(cell))))
        ]
    return found.count(False) / len(found) if found else 0


def _numbers_in(text: str) -> set[float]:
    """Reading in context is slow, so the middle of a long text is read as its different words, each once."""
    middle = " ; ".join(
        dict.fromkeys(re.findall(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d[\d.]*\w*", text[MAX_TEXT:-MAX_TEXT]))
    )
    return numbers_in_text.values(f"{text[:MAX_TEXT]} ; {middle} ; {text[MAX_TEXT:][-MAX_TEXT:]}")


def _key(number: float) -> str:
    return f"{abs(number):.10g}"


def _table_for(written: Written) -> str | None:
    """The table from which the rows should have come, going by their headings and labels."""
    spec, conversation = written.widget.spec, written.conversation
    headings = {stem for heading in spec["columns"] for stem in stems(less_brackets(heading))}
    mentioned = headings | set(stems(conversation.asked.text))
    labels = {row[0].casefold() for row in spec["rows"][:MAX_COMPARED_ROWS] if isinstance(row[0], str)}
    for name, theirs in conversation.tables.items():
        words = {stem for heading in [name, *theirs] for stem in stems(less_brackets(heading))}
        is_named = len(words & mentioned) >= (1 if name in conversation.own_tables else 2)
        if is_named and words & headings:
            return name
        with suppress(SpecError):
            if labels and (is_named or name in conversation.own_tables):
                rows = written.context.sources[name].rows
                values = {cell.casefold() for row in rows for cell in row if isinstance(cell, str)}
                if len(labels & values) * 2 >= len(labels):
                    return name
    return None
