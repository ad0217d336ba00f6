"""Reads rows of numbers with their axis given apart: "January to March. Web: 320, 410, 390. Mobile: 150, 180, 240"."""

import re

from babel.dates import get_day_names, get_month_names

from flows.keyless.arrange import cells, words
from flows.keyless.arrange.cells import Grid
from renderers.language import pick
from renderers.quantities.amounts_in_text import Quantity
from renderers.widget import Cell

BETWEEN = re.compile(r"\s*+(?:[,;/、→]|->)?\s*+(?:and then|then|and|그리고)?\s*+")
SCALE = re.compile(r"thousand|million|billion|(?<=\d)(?:[kKM]|bn)\b|[만억조]")
POINT = re.compile(r"\(\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*\)")
MONTHS = [get_month_names(locale="en")[month] for month in range(1, 13)]
DAYS = [get_day_names(locale="en")[day] for day in range(7)]
CYCLES = [
    (("Month", "월"), MONTHS),
    (("Month", "월"), [f"{number}월" for number in range(1, 13)]),
    (("Day", "요일"), DAYS),
    (("Day", "요일"), [f"{day}요일" for day in "월화수목금토일"]),
    (("Quarter", "분기"), ["Q1", "Q2", "Q3", "Q4"]),
    (("Quarter", "분기"), [f"{number}분기" for number in range(1, 5)]),
]
THROUGH = r"\s?(?:to|through|thru|until|till|[-–~]|부터|에서)\s?"
YEARS = re.compile(
    rf"(?<!\d)((?:19|20)\d\d)년?{THROUGH}((?:19|20)\d\d)(?!\d)|(?:from|since|starting(?: in)?) ((?:19"
    r"|20)\d\d)\b|((?:19|20)\d\d)년부터"
)
UNLABELLED = ("No.", "순서")
"""The heading of points that the person gave no labels."""
STEPS = {"week": "주", "day": "일", "month": "개월", "year": "년", "quarter": "분기", "hour": "시간"}


def read(text: str, language: str) -> Grid | None:
    if len(points := POINT.findall(text)) >= 2:
        lead = POINT.sub("", text)
        axes = re.search(r"(\w+) (?:vs\.?|versus|against|and) (\w+)|([가-힣]+?)[와과] ([가-힣]+)", lead)
        headings = [words.capitalised(words.name(axis)) for axis in axes.groups() if axis] if axes else ["x", "y"]
        return Grid(headings, [[_number(x), _number(y)] for x, y in points], lead.partition(":")[0])
    spans = [match.span() for match in YEARS.finditer(text)]
    runs = _runs(text, [one for one in cells.values(text) if not any(a <= one.start < b for a, b in spans)])
    count = max(map(len, runs), default=0)
    if count < 3 or any(len(run) != count for run in runs):
        return None
    gaps = [
        text[start:end]
        for start, end in zip([0, *(run[-1].end for run in runs)], [*(run[0].start for run in runs), None], strict=True)
    ]
    axis = _axis(" ; ".join(gaps), count, language)
    if axis is None:
        return None
    names = [_series_name(gap) for gap in gaps[:-1]]
    names = ["" if name in axis[1] else name for name in names]
    if len(runs) > 1 and (not all(names) or len(set(names)) < len(names)):
        return None
    for at, run in enumerate(runs):
        if (scale := SCALE.search(text, run[-1].start, run[-1].end)) and not SCALE.search(
            text, run[0].start, run[-1].start
        ):
            # In "10, 12 and 19 million" all are millions.
            last = re.search(r"[\d.]+", text[run[-1].start : run[-1].end].replace(",", ""))
            if last and abs(run[-1].value) > 100 * max(abs(amount.value) for amount in run[:-1]):
                unit = f"{scale[0]} {run[-1].currency or run[0].currency}".strip()
                runs[at] = [
                    Quantity(amount.value, 0, 0, unit) for amount in [*run[:-1], Quantity(float(last[0]), 0, 0)]
                ]
    found = [cells.column(words.capitalised(name), run, language) for name, run in zip(names, runs, strict=True)]
    columns = [one for one in found if one]
    if len(columns) < len(found):
        return None
    is_own_axis = len(runs) > 1 and re.search(
        r"(?i)scatter|against|versus|\bvs\b|correlat|산점도|상관|\bx\s?[:=]", text
    )
    if not is_own_axis:
        columns.insert(0, axis)
    lead = gaps[0] if len(runs) == 1 else gaps[0].rpartition(names[0])[0]
    return Grid([name for name, _ in columns], [list(row) for row in zip(*(c for _, c in columns), strict=True)], lead)


def kind_of(labels: list[Cell], language: str) -> str | None:
    """The heading for labels that are months, days, quarters or years."""
    texts = [str(label).casefold() for label in labels]
    if all(re.fullmatch(r"(?:19|20)\d\d년?", text) for text in texts):
        return pick(language, en="Year", ko="연도")
    if all(re.match(r"\d{4}[-./]\d|(?:week|day|month|year) \d|\d+\s?(?:주|일|개월)", text) for text in texts):
        return pick(language, en="Period", ko="기간")
    for (en, ko), cycle in CYCLES:
        if all(text and any(name.casefold().startswith(text.split()[0]) for name in cycle) for text in texts) and (
            min(map(len, texts)) > 1 or not cycle[0].isascii()
        ):
            return pick(language, en=en, ko=ko)
    return None


def _runs(text: str, amounts: list[Quantity]) -> list[list[Quantity]]:
    runs: list[list[Quantity]] = []
    for amount in amounts:
        if runs and BETWEEN.fullmatch(gap := text[runs[-1][-1].end : amount.start]) and (gap or not amount.value < 0):
            runs[-1].append(amount)
        else:
            runs.append([amount])
    return runs


def _axis(text: str, count: int, language: str) -> tuple[str, list[Cell]] | None:
    """The labels of the points. None if the person named another number of them."""
    text = re.sub(r"(?<!\d)(\d\d?)\s?[-~]\s?(\d\d?)(월|분기)", r"\1\3~\2\3", text)
    text = re.sub(
        r"(?i)quarters (\d) ?(?:to|-) ?(\d)",
        r"Q\1 to Q\2",
        re.sub(r"\b([월화수목금토일])~([월화수목금토일])", r"\1요일~\2요일", text),
    )
    for (en, ko), cycle in CYCLES:
        names = "|".join(f"{name[:3]}(?:{name[3:]}|t)?\\b" if name[3:] else name for name in cycle)
        mentions = list(re.finditer(rf"(?<![A-Za-z\d])(?:{names})", text, re.IGNORECASE))
        mentions = [match for match in mentions if match[0] != "may"] if len(mentions) == 1 else mentions
        places = [
            next(at for at, name in enumerate(cycle) if name[:3].lower() == match[0][:3].lower()) for match in mentions
        ]
        if len(places) == 2 and re.fullmatch(THROUGH, text[mentions[0].end() : mentions[1].start()]):
            if (places[1] - places[0] + 1 - count) % len(cycle):
                return None
        elif len(places) == count:
            return pick(language, en=en, ko=ko), [match[0] for match in mentions]
        elif len(places) > 1:
            return None
        elif not (
            places and re.search(rf"(?:from|since|starting(?: in| on)?) {mentions[0][0]}|{mentions[0][0]}부터", text)
        ):
            continue
        return pick(language, en=en, ko=ko), [_short(cycle[(places[0] + step) % len(cycle)]) for step in range(count)]
    if years := YEARS.search(text):
        first = int(years[1] or years[3] or years[4])
        is_whole = not years[2] or int(years[2]) - first + 1 == count
        return (pick(language, en="Year", ko="연도"), list(range(first, first + count))) if is_whole else None
    if len(named := re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", text)) == count:
        return pick(language, en="Year", ko="연도"), list(map(int, named))
    for clause in re.split(r"[:;.?!\n]|\b(?:for|of|are|were|is|was|by|in|had|got|scored)\b|[은는의]\s", text):
        if len(items := list(map(words.name, words.listed(clause)))) == count and all(
            0 < len(item.split()) <= 3 for item in items
        ):
            return pick(language, en="Item", ko="항목"), list(items)
    step = next((step for step, ko in STEPS.items() if re.search(rf"\b{step}(?:s|ly)\b|\d\s?{ko}", text)), None)
    en, ko = (step.title(), STEPS[step]) if step else UNLABELLED
    return pick(language, en=en, ko=ko), list(range(1, count + 1))


def _series_name(gap: str) -> str:
    clause = re.split(r"[.;?!\n]\s|\n|:\s*(?=\S.*\w)|,\s(?=\w)", gap.rstrip(words.EDGES))[-1]
    clause = re.split(r"\s(?:for|from|over|in|by|per|during|since)\s(?=the |last |[A-Z\d])", clause)[0]
    clause = re.sub(r".*까지\s|^(?:19|20)\d\d\s", "", clause)
    name = words.subject(clause) or words.name(clause) * (len(words.name(clause)) == 1)
    return name if len(name.split()) <= 3 and not re.search(r"부터|까지|\bto\b|~", name) else ""


def _short(name: str) -> str:
    return name[:3] if name in MONTHS + DAYS else name


def _number(written: str) -> float:
    return float(written) if "." in written else int(written)
