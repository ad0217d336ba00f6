"""Holds back prose that types numbers about a query whose result the model has not seen, since it can only guess them.

After such a query, prose is shown a sentence at a time. Before one, it is shown as it comes, up to a number. That waits
until it is clear whether its paragraph leads into a query.
"""

import re
from collections.abc import Collection
from itertools import islice

from renderers.answer.composer import parts_of
from renderers.answer.parts import Answer, Block, Prose, Segment, as_written
from renderers.grounding.conversation import Conversation
from renderers.grounding.typed_numbers import SENTENCE_START, TypedNumbers, readable, sentence_start
from renderers.grounding.written import less_rows, texts
from renderers.widget import Context

SELECT = re.compile(r"(?is)\bselect\s.*\bfrom\b")
COLUMN_PLACES = re.compile(r"(?i)\bby [\d, ]+")
"""The numbers of `GROUP BY 1, 2`, which say nothing of the data."""
OPEN_NUMBER = re.compile(r"(?<!\S)\S*\d\S*\Z")


def release(
    prose: Prose, has_ended: bool, answer: Answer, conversation: Conversation, seen: Collection[str]
) -> list[Segment]:
    """Takes from `held` what may be shown now, and notes if the rest must go back. The model has run `seen`."""
    place = next(at for at, part in enumerate(answer.parts) if part is prose)
    follows_query = any(isinstance(part, Block) and _is_unseen(part, seen) for part in answer.parts[:place])
    following = next((part for part in answer.parts[place + 1 :] if isinstance(part, Block)), None)
    is_whole = has_ended or following is not None
    is_clear = following.is_closed if following else has_ended
    leads_to_query = following and _is_unseen(following, seen)
    if not follows_query and (not conversation.tables or (is_clear and not leads_to_query)):
        held, prose.held = prose.held, []
        return held

    pieces = readable([*prose.segments, *prose.held])
    text, shown = "".join(pieces), sum(map(len, pieces[: len(prose.segments)]))
    start = shown if follows_query else max(shown, text.rstrip().rfind("\n\n"))
    written = [COLUMN_PLACES.sub(" ", block.text) for block in answer.blocks]
    guesses = [typed.start for typed in islice(TypedNumbers(answer, conversation, written).unknown(text, start), 1)]
    guesses += _names_not_found(text, start, answer, conversation) if follows_query else []
    if guesses:
        end = min(guesses)
        prose.goes_back = is_whole and (follows_query or is_clear)
    elif is_whole:
        end = len(text)
    elif follows_query:
        end = sentence_start(text, len(text))
    else:
        end = found.start() if (found := OPEN_NUMBER.search(text, shown)) else len(text)
    return _take(prose, pieces[len(prose.segments) :], end - shown)


def rewritten(prose: Prose, reply: str, context: Context) -> str:
    """What takes the place of the held text: the reply's prose, less anything that has been shown already."""
    offered = parts_of(reply, context.components).prose  # a model may send its whole answer again
    if not (text := as_written(offered[-1].segments).strip() if offered else ""):
        return ""
    shown = as_written(prose.segments)
    for start in (0, *(found.end() for found in SENTENCE_START.finditer(shown))):
        if (repeated := shown[start:].strip()) and text.startswith(repeated):
            rest = text.removeprefix(repeated)
            return rest.lstrip() if shown[-1].isspace() else rest
    return f"… {text}" if shown[sentence_start(shown, len(shown)) :].strip() else text


def _names_not_found(text: str, start: int, answer: Answer, conversation: Conversation) -> list[int]:
    """The sentences that say "Kitchen" of a query for the top category, which neither named nor gave that one."""
    specs = [widget.spec for _, widget in answer.widgets]
    if not all("rows" in spec for spec in specs):
        return []
    headings = {heading for spec in specs for heading in spec["columns"]}
    lines = re.findall(r'(?m)^\W*"([^"]+)" VARCHAR(.*)', conversation.profile)
    values = {value for name, facts in lines if name in headings for value in re.findall(r'"([^"]{3,})"', facts)}
    named = {
        value: at for value in values if (at := re.search(rf"(?<!\w){re.escape(value)}(?![A-Za-z])", text[start:]))
    }
    shown = str(specs) if named else ""
    return [max(start, sentence_start(text, start + at.start())) for value, at in named.items() if value not in shown]


def _is_unseen(block: Block, seen: Collection[str]) -> bool:
    if not block.widget:
        return bool(SELECT.search(block.text))
    spec = less_rows(block.widget.spec)
    if queries := set(texts(spec, "query")):
        return not {_plain(query) for query in queries} <= {_plain(query) for query in seen}
    return bool(spec.get("source", {}).get("origin") or (block.widget.scopes and SELECT.search(block.text)))


def _plain(query: str) -> str:
    return " ".join(query.rstrip("; \n").split())


def _take(prose: Prose, pieces: list[str], length: int) -> list[Segment]:
    """Takes so much from the start of `held`, whose segments read as `pieces`."""
    taken: list[Segment] = []
    for piece in pieces:
        segment = prose.held[0]
        if len(piece) <= length:
            taken.append(prose.held.pop(0))
        elif isinstance(segment, str) and length > 0:
            taken.append(segment[:length])
            prose.held[0] = segment[length:]
        length -= len(piece)
        if length < 0:
            break
    return taken
