"""A whole answer as Markdown, for a reader who cannot be shown widgets."""

from renderers import markup
from renderers.answer import citations
from renderers.answer.parts import Answer, Citation, Prose
from renderers.check import markdown
from renderers.language import pick


def whole(answer: Answer, *, linked: bool = True) -> str:
    """Citations are `linked` footnotes, unless the file has other answers, whose numbers would clash."""
    parts = [
        _footnoted(part, linked).strip()
        if isinstance(part, Prose)
        else markdown(part.widget)
        if part.widget
        else f"*{part.note(answer.language)}*"
        for part in answer.parts
    ]
    return "\n\n".join(filter(None, [*parts, notes(answer, linked=linked)]))


def _footnoted(prose: Prose, linked: bool) -> str:
    return "".join(
        f"[^{one.number}]" if linked and isinstance(one, Citation) and one.number else prose.piece(one, typeset=False)
        for one in prose.segments
    )


def notes(answer: Answer, *, folded: bool = False, linked: bool = False) -> str:
    """What follows an answer's last part. A client that has them `folded` shows all but the notice itself."""
    found = [] if folded else [citations.footnotes(citations.listed(answer), linked=linked)]
    if answer.refreshed and not folded:
        found.append(f"*{answer.refreshed_note}*")
    if answer.doubts and not folded:
        lead = pick(answer.language, en="To check:", ko="확인할 점:")
        found.append(f"*{lead} {markup.escape(' '.join(answer.doubts))}*")
    if answer.queries and not folded:
        lead = pick(answer.language, en="Queries that were run:", ko="실행한 쿼리:")
        found.append(f"*{lead}* {', '.join(map(markup.code, answer.queries))}")
    return "\n\n".join(filter(None, [*found, answer.notice]))
