"""What is printed on a page of a PDF: its words and its rules, each with its place.

Places are in points, across and then down. A word's own frame is turned with it, so that it runs across there.
"""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_double, c_float, c_int, c_ushort
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter
from statistics import median
from typing import Any, NamedTuple
from unicodedata import bidirectional

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sources.files.reading.cells import is_value, raised

THIN = 3
"""A filled box that is no thicker is a rule."""
WIDE_GAP = 0.8
"""As a share of a line's height. It parts columns, and not words."""
MOST_RISE = 12
"""Of a strike above its text's baseline."""
LABEL_WORDS = 6
"""A longer line is prose, and the figures beside it are a chart's."""
_BASE, _BOX = attrgetter("base"), attrgetter("box")
_ATOM = re.compile(r"\d|[^\s\d\x02\ufffe]+[\x02\ufffe]?")
"""Only a digit's place is looked up alone, which is several times faster. PDFium has two signs for a broken word."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def round(cls, points: Iterable[tuple[float, float]]) -> "Box":
        """Of points as a PDF has them, across and then up."""
        across, up = zip(*points, strict=True)
        return cls(min(across), -max(up), max(across), -min(up))

    def __or__(self, other: "Box") -> "Box":
        return Box(min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3]))

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def turned(self, quarters: int) -> "Box":
        return Box(self.top, -self.right, self.bottom, -self.left).turned(quarters - 1) if quarters else self

    def holds(self, other: "Box") -> bool:
        """Its middle, at least."""
        across, down = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= across < self.right and self.top <= down < self.bottom


@dataclass(slots=True)
class Word:
    """Or several, that run on."""

    text: str
    box: Box
    """In its own frame, as is its baseline."""
    base: float
    turn: int = 0
    """Quarters of a turn, clockwise."""
    is_slanted: bool = False
    """As a chart's labels may be. Each of its letters is higher than the last, and none is a raised mark."""

    def seen_from(self, turn: int) -> Box:
        return self.box.turned((turn - self.turn) % 4)

    def gap_to(self, other: "Word") -> float:
        """As a share of its height. It is infinite if the other is on another line."""
        height = max(self.box.height, other.box.height, 0.1)
        is_level = self.turn == other.turn and not (self.is_slanted or other.is_slanted)
        is_beside = is_level and abs(self.base - other.base) < 0.6 * height
        return max(other.box.left - self.box.right, self.box.left - other.box.right) / height if is_beside else math.inf

    def with_(self, other: "Word", space: str = "") -> "Word":
        return Word(self.text + space + other.text, self.box | other.box, self.base, self.turn)


def words_of(page: pdfium.PdfPage, rules: Sequence[Box]) -> tuple[list[Word], bool]:
    """In the order in which they are drawn, and whether any were left out because a rule strikes through them."""
    atoms = list(_atoms(page))
    upright = sorted((atom for atom in atoms if not atom.turn), key=_BASE)
    struck = {id(atom) for rule in rules if rule.height <= THIN for atom in _struck_by(rule, upright)}
    words: list[Word] = []
    follows_struck, gap = False, math.inf
    for atom in atoms:
        # An outlined font's boxes overlap, which hides as much of a space.
        overlap, gap = max(0, -gap), words[-1].gap_to(atom) if words else math.inf
        if id(atom) in struck:
            if gap < WIDE_GAP:  # it leaves no gap
                words[-1].box |= atom.box
            follows_struck = True
            continue
        is_spaced = follows_struck or atom.text[0] == " " or (atom.text[0] == "\t" and gap + overlap > 0.08)
        atom.text, follows_struck = atom.text.lstrip(), False
        is_drop_cap = gap < 0.3 and len(words[-1].text) == 1 and words[-1].box.height > 2.5 * atom.box.height
        if is_drop_cap and atom.text[0].isalpha():  # its height would hide every space in the line
            words[-1] = replace(atom, text=words[-1].text + " " * is_spaced + atom.text)
        elif gap < 0.3 and _is_raised(atom, words[-1]):
            words[-1] = words[-1].with_(Word(raised(atom.text), atom.box, atom.base))
        elif gap < 0.3 and _is_raised(words[-1], atom):  # a footnote starts with its mark
            words[-1].text = raised(words[-1].text)
            words.append(atom)
        elif gap < 0.3 and not is_spaced:
            words[-1] = words[-1].with_(atom)
        else:
            words.append(atom)
    small = 0.75 * median([word.box.height for word in words] or [0])
    for before, word in pairwise(words):  # a footnote's mark may be all that a cell holds
        if word.box.height < small and re.fullmatch(r"\d\d?", word.text) and before.gap_to(word) < math.inf:
            word.text = raised(word.text) if _is_raised(word, before) else word.text
    return words, bool(struck)


def _is_raised(mark: Word, beside: Word) -> bool:
    """It is small and a little higher, or of any size and much higher. Text beside a subscript is neither."""
    rise, size = (beside.base - mark.base) / max(beside.box.height, 0.1), mark.box.height / max(beside.box.height, 0.1)
    return size < 1.05 and rise > (0.12 if size < 0.9 else 0.25)


def _atoms(page: pdfium.PdfPage) -> Iterator[Word]:
    """Each starts with a space if it has one before it, or with a tab if PDFium only supposes one."""
    textpage = page.get_textpage()
    handle, rect, x, y = textpage.raw, raw.FS_RECTF(), c_double(), c_double()
    text = "".join(chr(raw.FPDFText_GetUnicode(handle, at)) for at in range(textpage.count_chars()))

    def box_of(at: int, turn: int) -> tuple[Box, bool]:
        """And whether its font overstates its width, which hides the spaces from PDFium. Then its ink shows that."""
        raw.FPDFText_GetLooseCharBox(handle, at, rect)
        box = Box(rect.left, -rect.top, rect.right, -rect.bottom).turned(turn)
        if box.right - box.left > 0.95 * box.height and text[at].isascii():
            left, bottom, right, top = textpage.get_charbox(at)
            ink = Box(left, -top, right, -bottom).turned(turn)
            if (end := ink.right + ink.left - box.left) < box.right - box.height / 4:
                return box._replace(right=end), True
        return box, False

    waiting = [atom.span() for atom in _ATOM.finditer(text)][::-1]
    while waiting:
        start, end = waiting.pop()
        quarters = raw.FPDFText_GetCharAngle(handle, start) / (math.pi / 2)
        turn, is_slanted = round(quarters) % 4, abs(quarters - round(quarters)) > 0.25
        while is_slanted and waiting and waiting[-1][0] == end:
            end = waiting.pop()[1]
        box, is_overstated = box_of(start, turn)
        if end > start + 1:
            first, (last, ends_overstated) = box, box_of(end - 1, turn)
            box |= last
            is_mixed = is_overstated or ends_overstated or box.height > 1.5 * min(first.height, last.height)
            if (is_mixed and not is_slanted) or box.right - box.left > 1.5 * (end - start) * first.height:
                # PDFium ran on into another word, or into text that stands elsewhere.
                waiting += [(at, at + 1) for at in reversed(range(start, end))]
                continue
        raw.FPDFText_GetCharOrigin(handle, start, x, y)
        spelled = text[start:end].replace("\x02", "\xad").replace("\ufffe", "\xad")
        if text[start - 1].isspace():
            spelled = ("\t" if raw.FPDFText_IsGenerated(handle, start - 1) else " ") + spelled
        spelled = spelled.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Word(spelled, box, (-y.value, -x.value, y.value, x.value)[turn], turn, is_slanted)


def _struck_by(rule: Box, atoms: Sequence[Word]) -> list[Word]:
    """A chart's grid may cross a label too, but only a strike starts and ends with the text."""
    down = (rule.top + rule.bottom) / 2
    near = atoms[bisect(atoms, down, key=_BASE) : bisect(atoms, down + MOST_RISE, key=_BASE)]
    crossed = [
        atom
        for atom in near
        if rule.left < (atom.box[0] + atom.box[2]) / 2 < rule.right
        and 0.1 < (atom.base - down) / (atom.box.height or 1) < 0.5
    ]
    crossed.sort(key=_BOX)
    ends = [rule.left, *(end for atom in crossed for end in (atom.box.left, atom.box.right)), rule.right]
    gaps = [after - before for before, after in zip(ends[::2], ends[1::2], strict=True)]
    return crossed if crossed and max(gaps) < 0.7 * crossed[0].box.height and min(gaps[0], gaps[-1]) > -THIN * 2 else []


def lines_of(words: Sequence[Word]) -> list[list[Word]]:
    """Each line as its runs of words. A wide gap parts them, and so does a lesser one where other lines have theirs."""
    is_backward = 2 * sum(map(_is_leftward, words)) > sum(word.text[0].isalpha() for word in words)
    words = [word for line in _gathered(words) for word in _in_order(line, is_backward)]
    gaps = [math.inf, *(word.gap_to(after) for word, after in pairwise(words))]
    starts = Counter(round(word.box.left) for word, gap in zip(words, gaps, strict=False) if WIDE_GAP <= gap < math.inf)
    lines: list[list[Word]] = []
    for word, gap in zip(words, gaps, strict=False):
        if gap < (0.3 if starts[round(word.box.left)] > 2 else WIDE_GAP):
            lines[-1][-1] = lines[-1][-1].with_(word, " ")
        elif gap < math.inf:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=_BOX, reverse=is_backward) for line in lines]


def _gathered(words: Sequence[Word]) -> list[list[Word]]:
    """Words by line, as they are drawn. A figure that is drawn apart from its row goes back to it.

    That is one of a column that is drawn by itself, or one that lies after other figures.
    """
    ends = [at for at, pair in enumerate(pairwise(words), 1) if Word.gap_to(*pair) == math.inf]
    lines = [list(words[start:end]) for start, end in pairwise([0, *ends, len(words)]) if words]
    lone = {at for at, line in enumerate(lines) if len(line) == 1 and is_value(line[0].text)}
    by_base = sorted((line[0].base, at) for at, line in enumerate(lines))
    for at in sorted(lone, key=lambda at: lines[at][0].box):
        figure = lines[at][0]
        start, end = (bisect(by_base, (figure.base + way * figure.box.height / 2, 0)) for way in (-1, 1))
        rows = [row for _, place in by_base[start:end] if (row := lines[place]) and row[-1].gap_to(figure) < math.inf]
        rows = [row for row in rows if row[-1].box.right < figure.box.left]
        row = max(rows, key=lambda row: row[-1].box.right, default=[])
        is_in_column = any({at + step, at + step + 1, at + step + 2} <= lone for step in (-2, -1, 0))
        if (is_in_column and 0 < len(row) <= LABEL_WORDS) or sum(word.text[-1].isdigit() for word in row[-2:]) == 2:
            row.append(lines[at].pop())
    return list(filter(None, lines))


def _in_order(line: list[Word], is_backward: bool) -> list[Word]:
    """By their places, since a formula is drawn font by font. Hebrew and Arabic stay as PDFium has ordered them."""
    placed = sorted(line, key=_BOX)
    if any(map(_is_leftward, line)) or any(word.box.right > after.box.left + THIN for word, after in pairwise(placed)):
        return line
    return placed[::-1] if is_backward and not any(word.text[0].isalpha() for word in line) else placed


def _is_leftward(word: Word) -> bool:
    return any(bidirectional(sign) in ("R", "AL") for sign in word.text[:2])


def drawn_on(page: pdfium.PdfPage) -> tuple[list[Box], list[Box], float]:
    """Its rules, the sides of its shaded boxes, and the share of it that pictures cover."""
    rules, shades, covered = [], [], 0.0
    for drawn in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]):
        matrix, outer = drawn.get_matrix(), drawn
        while outer := outer.container:
            matrix = matrix.multiply(outer.get_matrix())
        if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            covered += abs(matrix.a * matrix.d - matrix.b * matrix.c)
            continue
        raw.FPDFPath_GetDrawMode(drawn, c_int(), is_stroked := c_int())
        for points in _figures(drawn, matrix):
            sides = [Box.round(ends) for ends in pairwise(points)]
            straight = [side for side in sides if min(side.height, side.right - side.left) < 0.5]
            if is_stroked.value:
                rules += straight
            elif min((box := Box.round(points)).height, box.right - box.left) <= THIN:
                rules.append(box)
            elif len(straight) == len(sides):
                shades += [*straight, Box.round([points[0], points[-1]])]
    return rules, shades, covered / max(1, math.prod(page.get_size()))


def has_unseen_text(page: pdfium.PdfPage) -> bool:
    """Text recognition lays its guesses over a scan in letters that have no ink."""
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _figures(path: Any, matrix: pdfium.PdfMatrix) -> list[list[tuple[float, float]]]:
    figures: list[list[tuple[float, float]]] = []
    x, y = c_float(), c_float()
    for at in range(raw.FPDFPath_CountSegments(path)):
        raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(path, at), x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO or not figures:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    return [points for points in figures if len(points) > 1]


def annotations_on(page: pdfium.PdfPage, form: Any) -> tuple[list[tuple[str, Word]], list[Box]]:
    """What was typed into a form or onto the page, each with its field's name, and the strikes that were added."""
    typed, strikes = [], []
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, rect, name, value = raw.FPDFPage_GetAnnot(page, at), raw.FS_RECTF(), "", ""
        raw.FPDFAnnot_GetRect(annotation, rect)
        box, kind = Box.round([(rect.left, rect.top), (rect.right, rect.bottom)]), raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET and form:
            name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
            name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
            value = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            value = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)) if kind == raw.FPDF_ANNOT_STRIKEOUT else ():
            raw.FPDFAnnot_GetAttachmentPoints(annotation, line, quad := raw.FS_QUADPOINTSF())
            strikes.append(Box.round([(x, (quad.y1 + quad.y3) / 2) for x in (quad.x1, quad.x2)]))
        if value.strip() and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            typed.append((name, Word(value, box, box.bottom - 0.3 * box.height)))
        raw.FPDFPage_CloseAnnot(annotation)
    return typed, strikes


def _string(function: Any, *arguments: object) -> str:
    size = function(*arguments, None, 0)
    function(*arguments, buffer := (c_ushort * (size // 2 + 1))(), size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
