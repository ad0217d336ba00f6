"""Citations in prose, `{@id "exact words"}`: finding them, checking them, and writing their footnotes."""

import re
from collections.abc import Mapping, Sequence

from renderers.answer.parts import Answer, Citation, Prose, Segment
from renderers.language import pick
from renderers.markup import escape
from renderers.passage import Passage, spans
from renderers.widget import Json

LONGEST = 1500
LOST = "[?]"
"""Stands in the place of a citation that failed."""
MARK = re.compile(r'\{@((?:"[^"\n]*"|[^}\n"])*|[^}\n]*)\}')
INSIDE = re.compile(r"""\s*([^"“'‘]*)(?:["“'‘](.*?)["”'’]?\s*)?""")
QUOTATION = re.compile(r'"([^"]*)"|“([^”]*)”')
SENTENCE_BETWEEN = re.compile(r"[.!?。]\W*\s\w")
QUOTED_WORDS = 4
"""Fewer words between quotation marks are more often a name or a term than a quotation."""


def read(text: str, at: int, *, final: bool) -> tuple[list[Segment], int] | None:
    """The citations of the mark that starts there, and where it ends. None while that is still open."""
    window = text[at : at + LONGEST].partition("\n")
    is_whole = final or bool(window[1]) or len(window[0]) == LONGEST
    if not (mark := MARK.match(window[0])) or (mark[1].count('"') % 2 and not is_whole):
        unclosed = re.match(r"\{@(\w*)", window[0])
        assert unclosed
        return ([Citation(unclosed[0], unclosed[1].lower())], at + unclosed.end()) if is_whole else None
    inside = INSIDE.fullmatch(mark[1])
    assert inside
    keys, quote = re.findall(r"\w+", inside[1].lower()) or [""], (inside[2] or "").replace("\\n", " ")
    return [Citation(mark[0], key, quote if key == keys[-1] else "") for key in keys], at + mark.end()


def keys_in(written: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\{@(\w+)", written)))


def check(citation: Citation, answer: Answer, passages: Mapping[str, Passage]) -> None:
    """Gives it its number and place, or the reasons why it fails."""
    if not (passage := passages.get(citation.key)):
        citation.reasons = [f"No passage that you were given has the id `{citation.key[:40]}`."]
        return
    quotations = [*filter(None, [citation.quote]), *_quoted_before(citation, answer)]
    citation.reasons = [f"Passage {passage.key} does not say “{one}”." for one in quotations if not passage.has(one)]
    if not citation.reasons:
        numbers = {one.key: one.number for one in answer.citations if one.number}
        citation.number = numbers.get(citation.key, len(numbers) + 1)
        citation.text = f"[{citation.number}]"
        citation.file, citation.place = passage.file, passage.place(answer.language)
        # The document's own spelling is kept, and never the model's.
        found = spans(quotations[0], passage.text) if quotations else []
        citation.quote = " … ".join(" ".join(passage.text[start:end].split()) for start, end in found)


def mend(citation: Citation, reply: str | None, answer: Answer, passages: Mapping[str, Passage]) -> None:
    """Tries it once more, as `reply` has it. If that fails too, or there is no reply, it is lost."""
    marks = (read(mark[0], 0, final=True) for mark in MARK.finditer(reply or ""))
    offered = [one for found in marks if found for one in found[0] if isinstance(one, Citation)]
    # A model may send its whole answer again, in which the citation to take is the one that is new.
    others = {one.written for one in answer.citations if one is not citation}
    if new := next((one for one in offered if len(offered) == 1 or one.written not in others), None):
        citation.key, citation.quote = new.key, new.quote
        check(citation, answer, passages)
    answer.written = answer.written.replace(citation.written, new.written if new and citation.number else LOST, 1)
    if not citation.number:
        citation.text, citation.quote = LOST, ""


def _quoted_before(citation: Citation, answer: Answer) -> list[str]:
    """What the prose itself quotes in the sentence that the citation ends, or as a block quote."""
    prose, end = next((prose, at) for prose in answer.prose for at, one in enumerate(prose.segments) if one is citation)
    line = ""
    for segment in reversed(prose.segments[:end]):
        if isinstance(segment, Citation) or "\n" in line:
            break
        line = (segment if isinstance(segment, str) else "…") + line
    line = line.rpartition("\n")[2]
    quoted = [
        found[1] or found[2] or ""
        for found in QUOTATION.finditer(line)
        if not SENTENCE_BETWEEN.search(line, found.end() - 2)
    ]
    quoted = quoted or ([line.lstrip(" >")] if line.lstrip().startswith(">") else [])
    return [one for one in quoted if len(one.split()) >= QUOTED_WORDS]


def of_passages(passages: Sequence[Passage], language: str) -> Prose:
    """Each passage as a block quote that cites it."""
    prose = Prose()
    for number, one in enumerate(passages, 1):
        lines = [*([f"**{escape(one.heading)}**"] if one.heading else []), *map(escape, one.text.splitlines())]
        cited = Citation("", one.key, "", f"[{number}]", number, one.file, one.place(language))
        prose.segments += ["\n\n> " + "  \n> ".join(lines) + " ", cited]
    return prose


def listed(answer: Answer) -> list[Json]:
    """Each passage that is cited, as clients get it."""
    found: dict[int, Json] = {}
    for one in (one for one in answer.citations if one.number):
        about = {"number": one.number, "key": one.key, "file": one.file, "place": one.place}
        entry = found.setdefault(one.number, about | {"quotes": []})
        entry["quotes"] += [one.quote] if one.quote and one.quote not in entry["quotes"] else []
    return [found[number] for number in sorted(found)]


def footnotes(cited: Sequence[Json], *, linked: bool = False) -> str:
    """Markdown's own footnotes if `linked`. Those work only in one whole file, so a stream has plain ones."""
    lines = []
    for one in cited:
        said = ": ".join(filter(None, [one["place"], " ".join(f"“{quote}”" for quote in one["quotes"])]))
        lines.append(f"[^{one['number']}]: {escape(said)}" if linked else f"[{one['number']}] {escape(said)}")
    return ("\n" if linked else "  \n").join(lines)


def doubts(answer: Answer) -> list[str]:
    english = f"What is marked {LOST} was not found in the documents: its citation or quotation failed the check."
    korean = f"{LOST} 표시가 붙은 내용은 문서에서 확인하지 못했습니다. 출처나 인용문이 검사를 통과하지 못했습니다."
    return [pick(answer.language, en=english, ko=korean)] * any(one.text == LOST for one in answer.citations)
