"""Holds text back until its paragraph is whole, for a client that draws each paragraph only once.

A stock CopilotKit app is one. Its Markdown library skips a paragraph whose position in the text has not changed, and
rehype-harden 1.1.12 removes all positions, so whatever is added to a paragraph, list or table never shows.
"""

import re

FENCE = re.compile(r"\s*(`{3,}|~{3,}|\$\$(?=\s*$))")
LIST_ITEM = re.compile(r" {0,3}(?:[-*+]|\d{1,9}[.)])\s")
TELLS_ITS_KIND = 12
"""Characters of a line that show whether it goes on with a list."""


class Paragraphs:
    def __init__(self) -> None:
        self._held = ""
        self._read = 0
        """How much of what is held has been read, in whole lines."""
        self._fence = ""
        self._in_list = self._after_blank = False

    def add(self, text: str) -> str:
        """The text that can be sent now."""
        self._held += text
        whole = 0
        while self._read < len(self._held):
            end = self._held.find("\n", self._read) + 1
            line = self._held[self._read : end or self._read + TELLS_ITS_KIND]
            if not end and len(line) < TELLS_ITS_KIND:
                break
            if self._after_blank and not (line[0].isspace() or (self._in_list and LIST_ITEM.match(line))):
                whole, self._in_list = self._read, False
            if not end:
                break
            self._take(line)
            self._read = end
            whole = end if self._after_blank and not self._in_list else whole
        ready, self._held, self._read = self._held[:whole], self._held[whole:], self._read - whole
        return ready

    def _take(self, line: str) -> None:
        mark = found[1] if (found := FENCE.match(line)) else ""
        if not self._fence:
            self._fence, self._in_list = mark, self._in_list or bool(LIST_ITEM.match(line))
        elif mark.startswith(self._fence) and line.strip() == mark:
            self._fence = ""
        self._after_blank = not (self._fence or line.strip())

    @property
    def rest(self) -> str:
        return self._held
