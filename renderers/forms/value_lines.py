"""The lines `name = value | Label (unit)`, of which calculators and scenes are made."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from renderers.forms import notation
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.formulas import parser, sql_text
from renderers.quantities import dates, formatting, literals, times
from renderers.quantities.headings import are_years, split_unit, with_unit
from renderers.widget import Json, SpecError

LINE = re.compile(r'(?:[-*] )?([^=|]+?)\s*=(?!=)((?:"[^"]*"|[^|])*)(?:\|(.*))?')
WITH_A_COLON = re.compile(r"^(\w+):(?=[^=|]*\|)")
"""`rate: 7 | Rate`. Its label tells it from an option."""
BARE_LIST = re.compile(r"-?[\d.]+(?:, -?[\d.]+){2,}")
KEYWORD = re.compile(r'"[^"]*"|\s(vs\.?|in|to|step|or)(?=\s)', re.IGNORECASE)
BARE_QUERY = re.compile(r"(?i)^([^=|]+=\s*)(select\s(?:\|\||[^|])*?);?(?=\s*(?:\|(?!\|)|$))")
"""`total = SELECT …`, which lacks only its brackets."""
MARKED = re.compile(r"[^\d\s,;{\[.-]\d{1,3},\d{3}\b")
"""A number with a sign and a thousands mark, such as $1,200."""
WORDS_OPTION = re.compile(r'(?:(.+?):\s*)?"([^"]+)"')
TIME_OPTION = re.compile(rf"(?:(.*?[^\d]|.*\d(?=: )):\s*)??({times.PATTERN})")
LENGTH = "(h:mm)"
"""At the end of a label, it says that a time is a length, and no time of day."""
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
        found = [match for match in KEYWORD.finditer(sql_text.blanked(self.value)) if match[1]]
        starts, ends = [0, *(match.end() for match in found)], [*(match.start() for match in found), None]
        pieces = [self.value[start:end].strip() for start, end in zip(starts, ends, strict=True)]
        return [match[1].lower().rstrip(".") for match in found], pieces

    def fault(self, problem: str) -> SpecError:
        return notation.fault(self.text, problem)


def texts_of(block: Block) -> list[str]:
    """The body's lines. One that holds a query runs on to the end of that query."""
    blanked = sql_text.blanked(block.body)
    spans = (line.span() for line in re.finditer(r"\S.*", blanked) if Block(body=line[0]).lines)
    return [block.body[start:end].strip() for start, end in spans]


def read(text: str) -> Line:
    text = BARE_QUERY.sub(r"\1(\2)", WITH_A_COLON.sub(r"\1 =", text))
    if not (match := LINE.fullmatch(sql_text.blanked(text))) or not match[2].strip():
        raise notation.fault(text, "write each line as `name = value | Label (unit)`.")
    heading, *more = [cell for cell in notation.cells(notation.uncommented(match[3] or "")) if cell] or [""]
    label, unit = split_unit(f"_ {heading}" if heading.startswith("(") else heading)
    if more and (unit or len(more) > 1 or not (unit := split_unit(f"_ ({more[0]})")[1])):
        raise notation.fault(text, "it has one bar too many. Write `name = value | Label (unit)`.")
    start = match.end(2) - len(match[2].lstrip())
    name, value = notation.plain(match[1]), text[start : start + len(notation.uncommented(match[2]))]
    value = f"{{{value}}}" if BARE_LIST.fullmatch(value) else value
    return Line(text, name, value, name if label == "_" else label.removeprefix("_ "), unit)


def control(line: Line) -> Json | None:
    """The input that a line stands for. None if its value is a formula or a range."""
    if re.search(times.PATTERN, line.value) and literals.is_same_unit(line.unit, "h"):
        line = replace(line, label=f"{line.shown_as} {LENGTH}", unit="")
    entry: Json = {"name": line.name, "label": line.shown_as}
    keywords, pieces = line.words
    if line.value.upper() in ("TRUE", "FALSE"):
        return entry | {"value": line.value.upper() == "TRUE"}
    if dates.ISO.fullmatch(line.value.strip('"')):
        return entry | {"value": line.value.strip('"')}
    if any(sql_text.queries_in(line.value)):
        return None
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


def written(part: Json) -> str:
    """The line of an input, a result or an axis."""
    unit = "" if part.get("unit") in (*dates.UNITS, *times.UNITS) else part.get("unit", "")
    label = "" if part.get("hidden") else part.get("label", "")
    heading = with_unit(label, unit).strip() if label or "label" not in part else ""
    return f"{part['name']} = {_value_of(part)}" + (f" | {notation.joined([heading])}" if heading else "")


def _value_of(part: Json) -> str:
    if "formula" in part:
        formula = str(part["formula"]).strip().removeprefix("=")
        return f"({formula})" if control(Line("", "_", formula, "", "")) else formula  # a constant is no slider
    if "to" in part:
        return f"{part['start']} to {part['to']}" + (f" step {part['step']}" if "step" in part else "")
    value, unit = part["value"], part.get("unit")
    write = partial(_time, unit=unit) if unit in times.UNITS else number
    if "options" in part:
        options = sorted(part["options"], key=lambda option: option["value"] != value)
        return " or ".join(_option(option, write) for option in options)
    if isinstance(value, list):
        return "{" + ",".join(map(write, value)) + "}"
    if "min" not in part:
        return str(value).upper()
    values = " vs ".join(map(write, part.get("scenarios") or [value]))
    step = f" step {write(part['step'])}" if part.get("step") else ""
    return f"{values} in {write(part['min'])} to {write(part['max'])}{step}"


def _time(value: float, unit: str) -> str:
    """The end of a day's range is 24:00, which no clock shows."""
    return times.written(value, unit if value < 1 else times.SPAN)


def _option(option: Json, write: Callable[[float], str]) -> str:
    label, value = option["label"].replace("|", "/"), option["value"]
    if not isinstance(value, str):
        return f"{label}: {write(value)}"
    return f'"{value}"' if option["label"] == value else f'{label}: "{value}"'


def number(value: object) -> str:
    """With all its digits, and no exponent."""
    return f"{Decimal(repr(value)).normalize():f}" if isinstance(value, float) else str(value)


def item(text: str) -> Item:
    line = read(text)
    value = re.split(r"\sin\s", line.value)[0] if control(line) else ""
    return Item(line.name, text, line.shown_as, value, aliases=[line.shown_as])


def merged(old_text: str, new_text: str) -> str:
    """A changed line keeps the label, the unit and the range or the menu that it does not give."""
    old, new = read(old_text), read(new_text)
    before = control(old) or {}
    new = replace(new, label=new.label or old.label, unit=new.unit or ("" if _has_unit(new) else old.unit))
    picked = [
        option
        for option in before.get("options", ())
        if new.value.strip('"') in (option["label"], number(option["value"]))
    ]
    after = before | {"value": picked[0]["value"], "label": new.shown_as} if picked else control(new)
    if after and "min" in before and "min" in after and after.get("unit") == before.get("unit"):
        values, keywords = after.get("scenarios") or [after["value"]], new.words[0]
        if "in" not in keywords:
            after |= {"min": min(before["min"], *values), "max": max(before["max"], *values)}
        after |= {"step": before["step"]} if "step" in before and "step" not in keywords else {}
    return written(after) if after else f"{new.name} = {new.value}" + _heading(new)


def _has_unit(line: Line) -> bool:
    return "unit" in (control(line) or {})


def _heading(line: Line) -> str:
    heading = with_unit(line.label, line.unit).strip()
    return f" | {notation.joined([heading])}" if heading else ""


def _numbers(texts: list[str], line: Line) -> tuple[list[float], str] | None:
    """Values that are written out, and the unit that they share with their label."""
    if texts and all(times.read(text) is not None for text in texts):
        return [times.read(text) or 0 for text in texts], _time_unit(texts, line)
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


def _time_unit(texts: list[str], line: Line) -> str:
    """A clock shows no `0:45` or `36:00`. Under another unit, `5:30` might be minutes and seconds."""
    if line.unit or re.search(r"(?i)\bm+:ss?\)", line.label.replace("h:mm:ss", "")):
        raise line.fault("a time is hours:minutes, or hours:minutes:seconds. Give it no unit, or write a plain number.")
    is_length = line.label.endswith((LENGTH, "(h:mm:ss)")) or re.match(r"0:|2[4-9]:|[3-9]\d:|\d{3}", texts[0])
    return times.SPAN if is_length and not times.is_of_day(texts[0]) else times.CLOCK


def _money(text: str) -> literals.Literal | None:
    """Under a currency, the `m` of `1.2m` is no metre."""
    number = literals.read(f"${text}") if text[-1:].isalpha() else None
    return number and literals.Literal(number.value)


def _list(line: Line) -> Json | None:
    items = [item.strip().strip('"') for item in re.split("[,;]", line.value[1:-1]) if item.strip()]
    if items and all(dates.ISO.fullmatch(item) for item in items):
        return {"value": items}
    if any(re.fullmatch(r"0\d\d", item) for item in items) or MARKED.search(line.value) or _has_thousands(line):
        raise line.fault("in a list a comma separates, so write its numbers without thousands marks.")
    if parser.ROWS_AND_COLUMNS.match(line.value):
        raise line.fault(parser.ONE_ROW)
    numbers = _numbers(items, line)
    return numbers and {"value": numbers[0]} | ({"unit": numbers[1]} if numbers[1] else {})


def _has_thousands(line: Line) -> bool:
    """In `{1,200, 1,500}` the commas with a space after them separate, so those without cannot."""
    return bool(re.search(r",\s|;", line.value) and re.search(r"(?<![\d.])\d{1,3},\d{3}(?!\d)", line.value))


def _options(line: Line) -> Json | None:
    """`Monthly: 12 or Yearly: 1`. The first is picked. `"East" or "West"` is a menu of words."""
    keywords, pieces = line.words
    if set(keywords) == {"or"} and all(words := [WORDS_OPTION.fullmatch(piece) for piece in pieces]):
        named = [{"label": (found[1] or found[2]).strip(' "'), "value": found[2]} for found in words if found]
        return {"value": named[0]["value"], "options": named}
    pairs = [piece.rpartition(":") for piece in re.split(r"\s+or\s+(?=[^:]+:)", line.value)]
    if set(keywords) == {"or"} and all(timed := [TIME_OPTION.fullmatch(piece) for piece in pieces]):
        pairs = [(found[1] or found[2], ":", found[2]) for found in timed if found]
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
    if unit in times.UNITS:
        return 0, 1439 / 1440 if unit == times.CLOCK else math.ceil(most * 60 or 1) / 24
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
