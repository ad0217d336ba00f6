"""The lines `name = value | Label (unit)`, of which calculators and scenes are made."""

import math
import re
from dataclasses import dataclass

from renderers.forms import notation
from renderers.quantities import dates, formatting, literals
from renderers.quantities.headings import are_years, split_unit
from renderers.widget import Json, SpecError

LINE = re.compile(r'(?:[-*] )?([^=|]+?)\s*=(?!=)((?:"[^"]*"|[^|])*)(?:\|(.*))?')
WITH_A_COLON = re.compile(r"^(\w+):(?=[^=|]*\|)")
"""`rate: 7 | Rate`. Its label tells it from an option."""
BARE_LIST = re.compile(r"-?[\d.]+(?:, -?[\d.]+){2,}")
KEYWORD = re.compile(r'"[^"]*"|\s(vs\.?|in|to|step|or)(?=\s)', re.IGNORECASE)
ARITHMETIC = re.compile(r"[\d)]\s*[-+*/^]\s*[\d(]")


@dataclass(frozen=True)
class Line:
    text: str
    name: str
    value: str
    label: str
    unit: str

    @property
    def shown_as(self) -> str:
        words = self.name.replace("_", " ")
        return self.label or (words.capitalize() if len(words) > 2 and words.islower() else words)

    @property
    def words(self) -> tuple[list[str], list[str]]:
        """The value cut at its keywords: `1 in 0 to 50` is `in` and `to`, between `1`, `0` and `50`."""
        found = [match for match in KEYWORD.finditer(self.value) if match[1]]
        starts, ends = [0, *(match.end() for match in found)], [*(match.start() for match in found), None]
        pieces = [self.value[start:end].strip() for start, end in zip(starts, ends, strict=True)]
        return [match[1].lower().rstrip(".") for match in found], pieces

    def fault(self, problem: str) -> SpecError:
        return notation.fault(self.text, problem)


def read(text: str) -> Line:
    if not (match := LINE.fullmatch(WITH_A_COLON.sub(r"\1 =", text))) or not match[2].strip():
        raise notation.fault(text, "write each line as `name = value | Label (unit)`.")
    heading, *more = [cell for cell in notation.cells(notation.uncommented(match[3] or "")) if cell] or [""]
    label, unit = split_unit(f"_ {heading}" if heading.startswith("(") else heading)
    if more and (unit or len(more) > 1 or not (unit := split_unit(f"_ ({more[0]})")[1])):
        raise notation.fault(text, "it has one bar too many. Write `name = value | Label (unit)`.")
    name, value = notation.plain(match[1]), notation.uncommented(match[2])
    value = f"{{{value}}}" if BARE_LIST.fullmatch(value) else value
    return Line(text, name, value, name if label == "_" else label.removeprefix("_ "), unit)


def control(line: Line) -> Json | None:
    """The input that a line stands for. None if its value is a formula or a range."""
    entry: Json = {"name": line.name, "label": line.shown_as}
    keywords, pieces = line.words
    if line.value.upper() in ("TRUE", "FALSE"):
        return entry | {"value": line.value.upper() == "TRUE"}
    if dates.ISO.fullmatch(line.value.strip('"')):
        return entry | {"value": line.value.strip('"')}
    if line.value[:1] + line.value[-1:] in ("{}", "[]") and (items := _list(line)):
        return entry | items
    if options := _options(line):
        return entry | options
    count = 1 + keywords.count("vs")
    tail = keywords[count - 1 :]
    numbers = (
        _numbers(pieces, line)
        if tail in ([], ["step"], ["in", "to"], ["in", "to", "step"])
        else _numbers([line.value], line)
    )
    if not numbers:
        return None
    found, unit = numbers
    values, bounds = found[:count], dict(zip(tail, found[count:], strict=False))
    low, high = (bounds["in"], bounds["to"]) if "to" in bounds else _range(values, unit, line.shown_as)
    entry |= {"value": values[0], "min": min(low, high, *values), "max": max(low, high, *values)}
    extras = {"unit": unit, "step": bounds.get("step"), "scenarios": values if count > 1 else None}
    return entry | {key: value for key, value in extras.items() if value}


def _numbers(texts: list[str], line: Line) -> tuple[list[float], str] | None:
    """Values that are written out, and the unit that they share with their label."""
    is_money = bool(formatting.currency_of(line.unit))
    found = [None if ARITHMETIC.search(text) else (is_money and _money(text)) or literals.read(text) for text in texts]
    if None in found:
        return None
    numbers = [number for number in found if number]
    unit = line.unit or next((number.unit for number in numbers if number.unit), "")
    for number in numbers:
        if number.unit and not literals.is_same_unit(number.unit, unit):
            raise line.fault(f"its value is in {number.unit}, but its label says {unit}.")
    return [number.value for number in numbers], unit


def _money(text: str) -> literals.Literal | None:
    """Under a currency, the `m` of `1.2m` is no metre."""
    number = literals.read(f"${text}") if text[-1:].isalpha() else None
    return number and literals.Literal(number.value)


def _list(line: Line) -> Json | None:
    items = [item.strip().strip('"') for item in re.split("[,;]", line.value[1:-1]) if item.strip()]
    if items and all(dates.ISO.fullmatch(item) for item in items):
        return {"value": items}
    if any(re.fullmatch(r"0\d\d", item) for item in items) or re.search(r"[^\d\s,;{\[.-]\d{1,3},\d{3}\b", line.value):
        raise line.fault("in a list a comma separates, so write its numbers without thousands marks.")
    numbers = _numbers(items, line)
    return numbers and {"value": numbers[0]} | ({"unit": numbers[1]} if numbers[1] else {})


def _options(line: Line) -> Json | None:
    """`Monthly: 12 or Yearly: 1`. The first is picked."""
    pairs = [piece.rpartition(":") for piece in re.split(r"\s+or\s+(?=[^:]+:)", line.value)]
    numbers = (
        len(pairs) > 1 and all(label for label, _, _ in pairs) and _numbers([one[2].strip() for one in pairs], line)
    )
    if not numbers:
        return None
    options = [{"label": pair[0].strip(' "'), "value": value} for pair, value in zip(pairs, numbers[0], strict=True)]
    return {"value": numbers[0][0], "options": options} | ({"unit": numbers[1]} if numbers[1] else {})


def _range(values: list[float], unit: str, label: str) -> tuple[float, float]:
    """A range that leaves room on both sides of the values, with round ends."""
    least, most, kind = min(values), max(map(abs, values)), literals.kind_of(unit)
    if not unit and are_years(label, values):
        return least - 30, most + 30
    if kind == "temperature":
        return (least - 40) // 10 * 10, (most + 49) // 10 * 10
    reach = most * 2.5 or {"money": 1000, "%": 20}.get(kind, 10)
    size = 10 ** math.floor(math.log10(reach))
    high = float(f"{math.ceil(reach / size) * size:.12g}")
    counts = kind in ("", "time", "people") and all(value == int(value) for value in values)
    if kind == "%" or counts:
        high = max(high, 10) if most > 100 or (counts and most > 85) else min(max(high, 10), 100)
    high = int(high) if high == int(high) else high
    return -high if least < 0 else int(counts and least >= 1), high
