"""Cuts Markdown into prose, maths, figures and blocks as it streams. How it was chunked changes nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from renderers.answer import citations, inline
from renderers.answer.parts import Segment

MARGIN = r"(?P<margin>[ \t>]{0,80}(?:(?:[-*+]|\d{1,9}[.)])[ \t]{1,4})?)"
OPENING = re.compile(
    MARGIN + r"(?:(?P<ticks>`{3,})(?P<info>[^`\n]{0,200})|(?P<tildes>~{3,})(?P<words>[^\n]{0,200}))(?:\n|\Z)"
)
MAY_OPEN = re.compile(
    r"[ \t>]{0,80}(?:(?:[-*+]|\d{1,9}[.)]?)[ \t]{0,4})?(?:`{1,2}|~{1,2}|(?:`{3,}|~{3,})[^\n]{0,200})?\Z"
)
LATE_OPENING = re.compile(r"(`{3,})([A-Za-z][\w-]{0,39})[ \t]{0,8}\n")
INDENTED = re.compile(r" {4}|\t")
LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])\s")
SPECIAL = re.compile(r"[\\`{$\n]")
LOOK_BACK = 2000


@dataclass(frozen=True)
class Opened:
    form: str


@dataclass(frozen=True)
class Body:
    text: str


class Closed:
    pass


Token = Segment | Opened | Body | Closed


@dataclass
class Fence:
    mark: str
    indent: int
    is_block: bool
    is_quoted: bool = False
    nested: int = 0
    """Fences that a model has opened inside a block, as round its SQL. Their lines are dropped."""
    holds_markdown: bool = False


class Scanner:
    def __init__(self, forms: Collection[str], *, figures: bool = True, cites: bool = False) -> None:
        """A fence whose info string is one of `forms` is a block."""
        self._forms, self._figures, self._cites = forms, figures, cites
        self._text, self._at = "", 0
        self._tokens: list[Token] = []
        self._fence: Fence | None = None
        self._line = ""
        """The end of the line so far."""
        self._head = ""
        """Its start."""
        self._is_verbatim = self._in_list = False
        self._follows_text = False
        self._has_return = False

    def feed(self, text: str, *, final: bool = False) -> list[Token]:
        """All that is now certain. What could still turn out to be something else waits for the next call."""
        text = "\r" * self._has_return + text
        self._has_return = text.endswith("\r") and not final
        self._text, self._at = (
            self._text[self._at :] + text.removesuffix("\r" * self._has_return).replace("\r\n", "\n"),
            0,
        )
        self._tokens = []
        while self._at < len(self._text) and self._step(final):
            pass
        return self._tokens

    def _step(self, final: bool) -> bool:
        """False if it needs more text."""
        if self._fence and self._fence.is_block:
            return self._in_block(self._fence, final)
        if not self._line and not self._is_verbatim:
            if not final and MAY_OPEN.match(self._text, self._at):
                return False
            if self._starts_line():
                return True
        if self._is_verbatim:
            self._pass(self._line_end())
            return True
        special = SPECIAL.search(self._text, self._at)
        if not special or special.start() > self._at or special[0] == "\n":
            self._pass(len(self._text) if not special else special.end() if special[0] == "\n" else special.start())
            return True
        late = LATE_OPENING.match(self._text, self._at)
        if late and late[2].lower() in self._forms:
            self._open(late[2].lower(), Fence(late[1], 0, is_block=True), late.end())
            return True
        if self._cites and self._text.startswith("{@", self._at):
            found = citations.read(self._text, self._at, final=final)
        else:
            found = inline.read(self._text, self._at, self._line, final=final, figures=self._figures)
        if not found:
            return False
        self._tokens += found[0]
        self._advance(found[1])
        return True

    def _starts_line(self) -> bool:
        """Opens or closes a fence, or finds that the line is code. True if it took the line."""
        opening, fence = OPENING.match(self._text, self._at), self._fence
        mark, info = (
            (opening["ticks"] or opening["tildes"], (opening["info"] or opening["words"] or "").strip())
            if opening
            else ("", "")
        )
        if fence and fence.is_quoted and not self._text[self._at : self._at + 80].lstrip(" \t").startswith(">"):
            fence = self._fence = None
        if fence:
            margin = opening["margin"] if opening else ""
            is_level = len(margin) < fence.indent + 4 and not margin.strip(" \t>" if fence.is_quoted else " \t")
            if fence.holds_markdown and mark == fence.mark and is_level and (info or fence.nested):
                fence.nested += 1 if info else -1
            elif mark.startswith(fence.mark) and not info and is_level:
                self._fence = None
                self._lengthen(fence, margin)
            self._is_verbatim = True
            return False
        is_indented = INDENTED.match(self._text, self._at) and not (self._in_list or self._follows_text)
        self._is_verbatim = bool(opening or is_indented)
        if not opening or is_indented:
            return False
        form, _, rest = info.partition(" ")
        is_quoted = ">" in opening["margin"]
        is_block = form.lower() in self._forms and not is_quoted
        self._fence = Fence(mark, len(opening["margin"]), is_block, is_quoted)
        if is_block:
            self._open(form.lower(), self._fence, opening.end())
            self._tokens += [Body(f"{rest.strip()}\n")] if rest.strip() else []
        else:
            self._fence.holds_markdown = form.lower() in ("markdown", "md") and len(mark) == 3
            self._lengthen(self._fence, opening["margin"])
        return is_block

    def _lengthen(self, fence: Fence, margin: str) -> None:
        """Models put fences of the same length inside an example of Markdown. A longer one lets clients read that."""
        if fence.holds_markdown:
            self._pass(self._at + len(margin) + 1)
            self._tokens.append(fence.mark[0])

    def _open(self, form: str, fence: Fence, end: int) -> None:
        self._tokens.append(Opened(form))
        self._fence, self._at = fence, end
        self._line, self._head, self._is_verbatim, self._follows_text = "", "", False, False

    def _in_block(self, fence: Fence, final: bool) -> bool:
        end = self._line_end()
        line = self._text[self._at : end]
        is_whole = final or line.endswith("\n")
        if not self._line:
            bare = line.strip()
            if not is_whole and len(line) < 300 and (fence.mark.startswith(bare) or bare.startswith(fence.mark)):
                return False
            if bare.startswith(fence.mark) and len(line) < 300:
                return self._at_inner_fence(fence, line, end)
            self._at += min(fence.indent, len(line) - len(line.lstrip(" \t")))
            line = self._text[self._at : end]
        kept = line.rstrip().rstrip(fence.mark[0])
        if is_whole and line[len(kept) :].startswith(fence.mark):  # the closing fence, with no line of its own
            self._tokens += [Body(kept), Closed()]
            self._fence, self._at, self._line = None, end, ""
            return True
        text = line if is_whole else kept
        self._tokens += [Body(text)] if text else []
        self._at, self._line = self._at + len(text), "" if is_whole else self._line or text[:1] or " "
        return bool(text)

    def _at_inner_fence(self, fence: Fence, line: str, end: int) -> bool:
        rest = line.strip().lstrip(fence.mark[0])
        if rest.lower() in self._forms:  # the block before it was left open
            self._tokens.append(Closed())
            self._open(rest.lower(), Fence(fence.mark, fence.indent, is_block=True), end)
            return True
        if rest.isalpha():
            fence.nested += 1
        elif fence.nested:
            fence.nested -= 1
        else:
            self._tokens.append(Closed())
            self._fence = None
            end = self._at + line.index(rest.lstrip()) if rest else end
        self._at = end
        return True

    def _line_end(self) -> int:
        return self._text.find("\n", self._at) + 1 or len(self._text)

    def _pass(self, end: int) -> None:
        self._tokens.append(self._text[self._at : end])
        self._advance(end)

    def _advance(self, end: int) -> None:
        taken, self._at = self._text[self._at : end], end
        self._line, self._head = (self._line + taken)[-LOOK_BACK:], (self._head + taken[:100])[:100]
        if not taken.endswith("\n"):
            return
        if not self._is_verbatim and self._head.strip():
            self._in_list = bool(LIST_ITEM.match(self._head)) or (
                self._in_list and (self._head[0] in " \t" or self._follows_text)
            )
        self._follows_text = bool(self._head.strip()) and not self._is_verbatim
        self._line, self._head, self._is_verbatim = "", "", False
