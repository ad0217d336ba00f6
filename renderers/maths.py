r"""LaTeX in a model's text: whether `$…$` is maths or money, and maths as plain symbols for a widget's labels.

pylatexenc names the symbols, but its own text changes what a formula means: `\frac{a+b}{2}` comes out as `a+b/2`.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache

WORDS = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,} [A-Za-z]{3}|[가-힣ぁ-鿿]|\*\*|^\s*\|\s")
MONEY = re.compile(r"-?[\d.,]+[kKmMbB]?(?:\s+[^\s\\+=<>^*/×-]|[.,;:!?)*|\"'](?=\D)|\s*/[a-z]{2})")

SPAN = re.compile(
    r"`(?P<code>[^`]{1,300})`"
    r"|\\\((.{1,300}?)\\\)"
    r"|\\\[(?=[^\\^_=]{0,300}(?:[\^_=]|\\[A-Za-z]))(.{1,300}?)\\\]"
    r"|\$\$(?=\w|[^$|]{0,300}[\\^_=])([^$|]{1,300})\$\$(?![\d$])"
    r"|(?<![A-Za-z0-9$\\])\$(?P<dollars>[^$]{1,300})\$"
)
"""Code, or maths in any of its delimiters."""

TOKEN = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
ATOM = re.compile(r"(?:[\d.]+|\w)[⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ₀-₉]*")
SCRIPTS = {
    "^": dict(zip("0123456789+-n∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ°", strict=True)),
    "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
}
FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac")
FONTS = (r"\text", r"\textbf", r"\mathrm", r"\mathbf", r"\mathit", r"\operatorname")
MARKS = (r"\bar", r"\hat", r"\vec", r"\dot", r"\tilde", r"\mathbb")
SPELLED = {r"\left": "", r"\right": "", r"\displaystyle": "", r"\!": "", r"\ne": "≠", r"\mid": "|", "~": " "}


def is_not_maths(tex: str) -> bool:
    """Whether what follows a dollar sign is a price or a sentence. More text after it cannot change a yes."""
    starts_badly = tex[:1] in (" ", "\t", ",", ".", ")", "/")
    amount = re.sub(r"^\{=[^}]*\}", "0", tex)
    return starts_badly or bool(MONEY.match(amount)) or is_wordy(tex) or "`" in tex


def is_closed(tex: str, rest: str) -> bool:
    """Whether the dollar sign between them ends maths: it hugs its content, and starts no price."""
    if not tex or tex[-1] in " \t(\\-–~" or re.match(r"[A-Za-z0-9{]", rest):
        return False
    return not re.search(r"\{=[^}]*$|^\{=[^}]*\}$", tex)  # it stands inside a figure, or after a price


def is_wordy(tex: str) -> bool:
    """What stands in LaTeX's own braces may be words."""
    outside = re.sub(r"(?<=[A-Za-z_^}])\{[^}]*(?:\}|$)", " 0 ", tex)
    return bool(WORDS.search(re.sub(r"\{=[^}]*(?:\}|$)", "0", outside)))


def spans(text: str) -> Iterator[re.Match[str]]:
    """The code and the maths in one line. The last group of each holds what is between its delimiters."""
    at = 0
    while found := SPAN.search(text, at):
        if (tex := found["dollars"]) and (is_not_maths(tex) or not is_closed(tex, text[found.end() :])):
            at = found.start() + 1
        else:
            at = found.end()
            yield found


def in_symbols(text: str) -> str:
    """A line with its maths as plain symbols. What is in code stays as it is."""
    pieces, at = [], 0
    for found in spans(text):
        shown = found[0] if found["code"] else as_symbols(found[found.lastindex or 0])
        pieces += [text[at : found.start()], shown]
        at = found.end()
    return "".join([*pieces, text[at:]])


def as_symbols(tex: str) -> str:
    """Maths that has no faithful form in one line, such as a matrix, stays as it was written."""
    tokens = deque([*TOKEN.findall(tex), "}"])
    try:
        text = _sequence(tokens)
    except (LookupError, RecursionError):
        return tex
    return tex if tokens else " ".join(text.split())


def _sequence(tokens: deque[str], end: str = "}") -> str:
    text = ""
    while tokens[0] != end:
        is_fraction, piece = tokens[0] in FRACTIONS, _piece(tokens)
        is_apart = re.search(r"(?:^|[-+=<>≤≥≠≈(,])\s*$", text) and _ends_a_term(tokens)
        if is_fraction and text[-1:].isdigit() and re.fullmatch(r"\d+/\d+", piece):  # a mixed number
            piece = f" {piece}"
        elif is_fraction and not is_apart:
            piece = f"({piece})"
        text += piece
    tokens.popleft()
    return text


def _ends_a_term(tokens: deque[str]) -> bool:
    return next(filter(str.strip, tokens), "") in ("}", "+", "-", "=", "<", ">", ")", ",", r"\right")


def _piece(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        return _sequence(tokens)
    if token in FRACTIONS:
        return f"{_grouped(_argument(tokens))}/{_grouped(_argument(tokens))}"
    if token in SCRIPTS:
        script = _argument(tokens)
        small = [SCRIPTS[token].get(sign, "") for sign in script]
        return "".join(small) if all(small) else token + (script if len(script) == 1 else f"({script})")
    if token == r"\sqrt":
        index = ""
        if tokens[0] == "[":
            tokens.popleft()
            index = "".join(SCRIPTS["^"][sign] for sign in _sequence(tokens, "]"))
        return f"{index}√({_argument(tokens)})"
    if token == r"\binom":
        return f"C({_argument(tokens)}, {_argument(tokens)})"
    if token in FONTS:
        return _argument(tokens)
    if token in MARKS:
        return _symbol(f"{token}{{{_argument(tokens)}}}")
    return SPELLED[token] if token in SPELLED else _symbol(token) if token.startswith("\\") else token


def _argument(tokens: deque[str]) -> str:
    while tokens[0].isspace():
        tokens.popleft()
    return _piece(tokens).strip()


def _grouped(text: str) -> str:
    return text if ATOM.fullmatch(text) else f"({text})"


@lru_cache(1024)
def _symbol(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text  # it takes long to import, and few blocks need it

    try:
        text: str = LatexNodes2Text().latex_to_text(command)
    except (AttributeError, TypeError, ValueError):  # the command lacks its arguments
        text = ""
    if not text or "%s" in text or "\n" in text or "\\" in text:
        raise LookupError(command)
    return text
