"""Which files are documents rather than tables. `sources.documents` reads those."""

from collections.abc import Callable
from pathlib import PurePath

from sources.terms import is_prose

SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".ppt": ".pptx", ".odp": ".pptx"}
SAVE_AS |= {".hwp": ".pdf", ".hwpx": ".pdf"}
"""Documents that are refused with their cure, so that a folder does not pass over them in silence."""
SUFFIXES = {".pdf", ".docx", ".pptx", ".md", ".markdown", ".html", ".htm", ".txt", *SAVE_AS}


def suffix_of(filename: str) -> str:
    return PurePath(filename).suffix.lower()


def is_document(filename: str, content: Callable[[], bytes]) -> bool:
    """An attached .txt file may be a table, which its start shows."""
    if suffix_of(filename) == ".txt":
        return is_prose(content()[:40_000].replace(b"\0", b"").decode(errors="replace"))
    return suffix_of(filename) in SUFFIXES
