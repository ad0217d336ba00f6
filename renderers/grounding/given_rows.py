"""Rows that a model typed out, against the person's message and the sources that it could have queried."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from renderers.formulas.parser import FormulaError, parse
from renderers.grounding.conversation import MAX_TEXT, Conversation, is_slip, states, stems
from renderers.quantities import formatting, literals, numbers_in_text
from renderers.quantities.amounts_in_text import Quantity
from renderers.quantities.headings import are_years, less_brackets, split_unit
from renderers.widget import Context, SpecError

MAX_COMPARED_ROWS = 200
BREAK = re.compile(r"[,;\n]|[.!?]\s|\band\b")
Rows = Sequence[Sequence[Any]]


def raw_formulas(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """A table may list formulas, but not in a column of numbers."""
    for at, heading in enumerate(columns):
        cells = [row[at] for row in rows]
        is_numeric = split_unit(heading)[1] or any(map(_is_number, cells))
        for cell in (cell for cell in cells if isinstance(cell, str)):
            if re.fullmatch(r"[^`]*\{(?:=[^}]|[A-Z]+\().*", cell) or (is_numeric and _is_formula(cell)):
                yield f"The cell {cell[:40]!r} holds a formula. Compute a column with `add:`, and a total in the prose."
                return


def changes(columns: Sequence[str], rows: Rows, conversation: Conversation) -> Iterator[str]:
    """Each number that the person gave under a row's label, and that stands changed in that row."""
    rows, units = rows[:MAX_COMPARED_ROWS], [split_unit(heading)[1] for heading in columns]
    first = _given_under_labels([columns, *rows], conversation)[0].get(0, ())
    if len(columns) > 1 and all(
        any(literals.read(name) and conversation.written(one) == name for one in first) for name in columns[1:]
    ):
        yield f"{columns[0]} is one of the person's rows, but stands as the headings. Add headings above it."
    pools, repeated = _given_under_labels(rows, conversation)

    def has(index: int, amount: Quantity) -> bool:
        return any(
            _is_number(cell) and states(amount, cell, unit) for cell, unit in zip(rows[index], units, strict=True)
        )

    taken = {amount for index, pool in pools.items() for amount in pool if has(index, amount)}
    for at, unit in list(enumerate(units))[1:]:
        cells = {index: row[at] for index, row in enumerate(rows) if index in pools and _is_number(row[at])}
        given = {i: [one for one in conversation.amounts if states(one, cell, unit)] for i, cell in cells.items()}
        shares = [one.value for one in conversation.amounts if one.unit == "%"]
        if (
            unit == "%"
            and len(cells) > 1
            and all(not given[i] and round(cell * 100, 9) in shares for i, cell in cells.items())
        ):
            yield f"{columns[at]}: percents are points, so write 15% as 15."
        if sum(map(bool, given.values())) * 2 < len(cells) or len(cells) < 2:
            continue  # the column is no copy
        own = {index: [one for one in given[index] if one in pools[index]] for index in cells}
        is_flipped = all(one.value < 0 for found in own.values() for one in found) and min(cells.values()) > 0
        for index, cell in cells.items():
            left = [amount for amount in pools[index] if amount not in taken]
            meant = next((one for one in left if is_slip(conversation.written(one), one.value, cell)), None)
            if own[index]:
                meant = (
                    own[index][0] if cell > 0 and all(one.value < 0 for one in own[index]) and not is_flipped else None
                )
            elif left and (given[index] or index not in repeated) and abs(cell) not in conversation.earlier:
                meant = meant or min(left, key=lambda one: abs(one.value - cell))
            if meant:
                yield (
                    f"The person gave {conversation.written(meant)} for {rows[index][0]}, but its row has "
                    f"{cell}. Copy the values exactly."
                )


def foreign_share(columns: Sequence[str], rows: Rows, known: str) -> float:
    """How much of the rows is not in the text: of their numbers, or else of their words."""
    rows, numbers = rows[:MAX_COMPARED_ROWS], {_key(one) for one in _numbers_in(known)}
    found = []
    for at, heading in enumerate(columns):
        cells = [row[at] for row in rows if _is_number(row[at])]
        scales = [1, *formatting.scales(heading), *([1e-3, 1e3] if split_unit(heading)[1] else [])]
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


def source_for(columns: Sequence[str], rows: Rows, conversation: Conversation, context: Context) -> str | None:
    """The table from which these rows should have come, going by their headings and labels."""
    headings = {stem for heading in columns for stem in stems(less_brackets(heading))}
    mentioned = headings | set(stems(conversation.text))
    labels = {str(row[0]).casefold() for row in rows[:MAX_COMPARED_ROWS] if isinstance(row[0], str)}
    for name, theirs in conversation.tables.items():
        words = {stem for heading in [name, *theirs] for stem in stems(less_brackets(heading))}
        is_named = len(words & mentioned) >= (1 if name in conversation.own_tables else 2)
        if is_named and words & headings:
            return name
        with suppress(SpecError):
            if labels and (is_named or name in conversation.own_tables):
                values = {
                    cell.casefold() for row in context.sources[name].rows for cell in row if isinstance(cell, str)
                }
                if len(labels & values) * 2 >= len(labels):
                    return name
    return None


def _given_under_labels(rows: Rows, conversation: Conversation) -> tuple[dict[int, list[Quantity]], set[int]]:
    """For each row whose label is in the question, the amounts that go with it. Also the rows that are named twice."""
    text, labels = conversation.text, [str(row[0]).strip() for row in rows]
    spots = sorted(
        (found.start(), found.end(), index)
        for index, label in enumerate(labels)
        if label and labels.count(label) == 1
        for found in _occurrences(label, text)
    )
    spots = [one for one in spots if not any(o is not one and o[0] <= one[0] and one[1] <= o[1] for o in spots[:1000])]
    amounts = [one for one in conversation.amounts if not any(start <= one.start < end for start, end, _ in spots)]
    edges = [(0, 0, -1), *spots, (len(text), len(text), -1)]
    sides = []
    for (_, opens, _), (start, end, index), (closes, _, _) in zip(edges, edges[1:], edges[2:], strict=False):
        before = [one for one in amounts if opens <= one.start < start]
        after = [one for one in amounts if end <= one.start < closes]
        near_before = [one for one in before[-1:] if not BREAK.search(text, one.end, start)]
        near_after = [one for one in after[:1] if not BREAK.search(text, end + 1, one.start)]
        sides.append((index, before, after, near_before, near_after))
    leads, trails = (sum(bool(side[at]) for side in sides) for at in (3, 4))
    # In "520 for rent, 265 for food" an amount follows each label too, but past a comma.
    amounts_lead = leads > sum(
        bool(side[4]) and text[end] != "," for side, (_, end, _) in zip(sides, spots, strict=True)
    )
    amounts_lead = amounts_lead and leads * 2 > trails
    pools: dict[int, list[Quantity]] = {}
    for index, before, after, near_before, near_after in (
        sides if max(leads, trails) * 2 > len({s[0] for s in sides}) else ()
    ):
        usual, near, other = (before, near_before, near_after) if amounts_lead else (after, near_after, near_before)
        pools.setdefault(index, []).extend(usual if near or not other else other + usual)
    indexes = [index for _, _, index in spots]
    return pools, {index for index in indexes if indexes.count(index) > 1}


def _occurrences(label: str, text: str) -> list[re.Match[str]]:
    """A label of a letter or two must match in its case. A longer one may be the start of a word, as Jan is."""
    if not label.isascii():
        return list(re.finditer(re.escape(label), text))
    ending = r"[a-z]*" if len(label) > 2 and label[-1].isalpha() else r"(?![A-Za-z0-9]|(?<=\d)\.\d)"
    start = r"(?<![A-Za-z0-9])(?<!\d\.)"  # the label 1 is not in 79.1
    return list(re.finditer(f"{start}{re.escape(label)}{ending}", text, re.IGNORECASE * (len(label) > 2)))


def _is_number(cell: object) -> bool:
    return type(cell) in (int, float)


def _is_formula(cell: str) -> bool:
    with suppress(FormulaError):
        nodes = list(parse(cell).walk()) if re.search(r"^=|\*|^[A-Z]+\(", cell) else []
        return any(node.kind in ("call", "operator") for node in nodes)
    return False


def _key(number: float) -> str:
    return f"{abs(number):.10g}"
