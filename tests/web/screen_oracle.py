"""Reads back what Chromium shows, with a parser of its own, and holds it to the values that were written."""

import json
import re
from datetime import date
from decimal import Decimal
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from renderers.check import payload
from renderers.output import document
from renderers.widget import SpecError
from tests.renderers.samples import answer, with_orders

READER = (Path(__file__).parent / "screen_reader.js").read_text(encoding="utf-8").rstrip(";\n")
WIDTHS = (390, 1280)
SIGNS = {"$": "USD", "€": "EUR", "₩": "KRW", "CHF": "CHF"}
SCALES = {"": 0, "K": 3, "M": 6, "B": 9, "T": 12, "천": 3, "만": 4, "억": 8, "조": 12}
NUMBER = re.compile(r"([+-]?)(?:US)?([$€₩]|CHF)?\s?(\d{1,3}(?:,\d{3})*(?:\.(\d+))?)([KMBT천만억조]?)(%| kg)?")
BANDED = ("bar", "stacked", "waterfall", "funnel", "heatmap", "pie")
"""Types whose labels stand in their row's band."""


class Reading(NamedTuple):
    value: Decimal
    step: Decimal
    """What its last digit is worth."""
    unit: str


def parse(text):
    if not (match := NUMBER.fullmatch(text.strip())):
        return None
    sign, money, digits, decimals, scale, unit = match.groups(default="")
    value = Decimal(sign + digits.replace(",", "")).scaleb(SCALES[scale])
    return Reading(value, Decimal(1).scaleb(SCALES[scale] - len(decimals)), SIGNS.get(money, unit.strip()))


def says(text, value, unit, *, exactly=False):
    """A label may be shortened to three digits, and may leave a unit in words to a caption."""
    if value is None or not (read := parse(text)):
        return value is None and text == "–"
    error = abs(read.value - value)
    is_near = error <= read.step / 2 and error <= abs(value) / 199
    is_odd_money = read.unit in SIGNS.values() and re.search(r"\.\d$", text)
    has_unit = read.unit == unit or (unit == "kg" and not read.unit and not exactly)
    return has_unit and not is_odd_money and (error == 0 if exactly else is_near)


def is_share(text, part, whole):
    read, share = parse(text), 100 * part / whole
    is_false_end = read and read.value in (0, 100) and read.value != share
    return bool(read) and read.unit == "%" and abs(read.value - share) <= read.step / 2 and not is_false_end


def could_be(text, name):
    """Whether a text, which may be wrapped and cut, is that name."""
    parts = re.sub(r"\s", "", text).split("…")
    return bool(re.fullmatch(".*".join(map(re.escape, parts)), re.sub(r"\s", "", name)))


def total(values):
    return sum(known) if (known := [value for value in values if value is not None]) else None


def middle(box, side="left"):
    return (box[side] + box["right" if side == "left" else "bottom"]) / 2


def is_inside(inner, outer, slack=2):
    across = outer["left"] - slack <= inner["left"] and inner["right"] <= outer["right"] + slack
    return across and outer["top"] - slack <= inner["top"] and inner["bottom"] <= outer["bottom"] + slack


def overlap(first, second):
    across = min(first["right"], second["right"]) - max(first["left"], second["left"])
    return across > 1 and min(first["bottom"], second["bottom"]) - max(first["top"], second["top"]) > 4


def tooltips(case, seen):
    tips = [tip for panel in seen["panels"] for tip in panel["tips"]]
    if case.kind == "histogram":
        for tip in tips:
            low, high = (parse(end).value for end in re.split(" ≤ .* < ", tip["title"]))
            count = sum(low <= value < high for value in case.columns[0].values if value is not None)
            if not says(tip["lines"][0][1], count, "", exactly=True):
                yield f"tooltip: the bin {tip['title']} holds {count}, not {tip['lines']}"
        return
    for column in case.columns:
        for name, value in zip(case.names, column.values, strict=True):
            lines = [line for tip in tips if tip["title"].split(" → ")[0] == name for line in tip["lines"]]
            label = "Median" if case.kind == "box" else column.label
            texts = [text.split(" · ")[0] for own, text in lines if own == label or case.kind in ("pie", "treemap")]
            if (value and not texts) or not all(says(text, value, column.unit, exactly=True) for text in texts):
                yield f"tooltip: {name}, {column.heading} is {value}, not {texts}"
            is_part = value and lines and case.kind in ("pie", "treemap")
            if is_part and not is_share(lines[0][0], value, total(column.values)):
                yield f"share: {value} of {total(column.values)} is not {lines[0][0]}"
    sums = {}
    if case.kind in ("stacked", "percent"):
        sums = {name: total(column.values[row] for column in case.columns) for row, name in enumerate(case.names)}
    if case.kind == "waterfall":
        sums = {"Total": total(case.columns[0].values)}
    for name, value in sums.items():
        texts = [tip["lines"][-1][1] for tip in tips if tip["title"] == name]
        if not texts or not says(texts[0], value, case.columns[0].unit, exactly=True):
            yield f"total: {name} comes to {value}, not {texts}"


def labels(case, panel):
    """Each bold number is a value of the row that it stands in, and values that differ read differently."""
    columns = [column for column in case.columns if column.label in str(panel["tips"])] or case.columns
    rows = {name: [(column.values[row], column) for column in columns] for row, name in enumerate(case.names)}
    if case.kind == "stacked":
        rows = {name: [(total(value for value, _ in row), columns[0])] for name, row in rows.items()}
    if case.kind in ("waterfall", "pie"):
        rows["Total"] = [(total(columns[0].values), columns[0])]
    meanings = {}
    for text in panel["texts"]:
        said = " ".join(text["lines"])
        if said.startswith("Goal ") and not says(said[5:], case.facts["mark"], case.columns[0].unit, exactly=True):
            yield f"mark: {case.facts['mark']} reads {said}"
        if case.kind in ("sankey", "treemap") and re.search(r"\d", said):
            written, amount = re.fullmatch(r"(.*?)\s*((?:US)?[-$€]*\d.*)", said).groups()
            own = [row[0][0] for name, row in rows.items() if could_be(written, name)]
            flows = list(zip(columns[0].values, case.facts.get("ends", ()), strict=False))
            own += [total(value for value, end in flows if could_be(written, end))]
            if not any(value and says(amount, value, columns[0].unit) for value in own):
                yield f"label: {said} is none of {own}"
        if case.kind in BANDED and text["isBold"] and re.match(r"[-+US$€]*\d", said):
            is_middle = case.kind == "pie" and text["box"]["bottom"] - text["box"]["top"] > 20
            row = rows["Total"] if is_middle else rows.get(text["under"], [])
            found = [(value, column) for value, column in row if says(said, value, column.unit)]
            if not found:
                yield f"label: {said} stands by {text['under']}, which has {[str(value) for value, _ in row]}"
            elif len(found) == 1 and meanings.setdefault((said, found[0][1].label), found[0][0]) != found[0][0]:
                yield f"neighbours: {said} stands for two values"
    if any(column.unit == "kg" for column in columns) and "kg" not in panel["words"]:
        yield "unit: kg is nowhere"


def layout(case, panel):
    texts = [(" ".join(text["lines"]), text) for text in panel["texts"] if any(text["lines"])]
    for said, text in texts:
        if not is_inside(text["box"], panel["box"]) or re.search(r"[\d$€][,.]?…", said):
            yield f"clipped: {said}"
        if said in case.names and text["under"] not in (None, said) and case.kind in (*BANDED, "gantt", "box"):
            yield f"heading: {said} stands by {text['under']}"
    for (first, a), (second, b) in combinations(texts, 2):
        if overlap(a["box"], b["box"]):
            yield f"overlap: {first} and {second}"
    written = [re.sub(r"\s*(US)?[-$€]*\d.*", "", said) for said, _ in texts]
    cut = [said for said in written if "…" in said and any(could_be(said, name) for name in case.names)]
    if len(set(cut)) < len(cut):
        yield f"names: cut to the same text, {cut}"
    if case.kind == "sankey":
        lost = [name for name in [*case.names, "Kept"] if not any(could_be(said, name) for said in written)]
        yield from (f"names: {name} has no label" for name in lost)
    ticks = [(parse(said), text["box"]) for said, text in texts if parse(said) and not text["isBold"]]
    if case.kind in ("bar", "stacked", "line", "area", "box", "waterfall"):
        left = [(read.value, middle(box, "top")) for read, box in ticks if box["right"] == ticks[0][1]["right"]]
        if not is_even(left):
            yield f"ticks: {left} are out of scale"


def is_even(points):
    """Whether each value is drawn where the first and the last put it."""
    if len(points) < 3:
        return True
    (low, start), (high, end) = points[0], points[-1]
    return high != low and all(
        abs(start + float((value - low) / (high - low)) * (end - start) - place) < 2 for value, place in points
    )


def geometry(case, panel):
    if case.kind in ("line", "area"):
        places = [tip["x"] for tip in panel["tips"]]
        if not is_even(list(zip(case.facts["days"], places, strict=True))):
            yield "dates: they are not spaced by time"
    if case.kind == "periods":
        places = [at for at, tip in enumerate(panel["tips"]) if tip["lines"][0][1] != "–"]
        if places != case.facts["places"]:
            yield f"dates: the bars stand at {places}, and not at {case.facts['places']}"
    if case.kind == "summaries":
        has_label = any(text["isBold"] for text in panel["texts"]) and "stacked" in case.text
        if has_label or "Total" in panel["words"] + str(panel["tips"]):
            yield "total: averages are added up"
    filled = [mark for mark in panel["marks"] if "series" in mark["fill"]]
    if case.kind == "subtotalled":
        read = [parse(tip["lines"][0][1]).value for tip in panel["tips"]]
        if read != case.facts["values"]:
            yield f"total: the bars read {read}, and the rows {case.facts['values']}"
    if case.kind == "turns" and (pieces := [mark["pieces"] for mark in panel["marks"] if mark["isLine"]]) != [1, 1, 1]:
        yield f"lines: they are in {pieces} pieces"
    for text in panel["texts"] if case.kind in ("scatter", "bubble", "crowded") else ():
        is_name = any(could_be(" ".join(text["lines"]), name) for name in case.names)
        if is_name and any(overlap(text["box"], mark) for mark in filled):
            yield f"names: {text['lines']} stands on another point"
    if case.kind == "gantt":
        scales = [mark["width"] / days for mark, days in zip(filled, case.facts["days"], strict=True)]
        if any(abs(scale / median(scales) - 1) > 0.02 for scale in scales):
            yield f"dates: the bars are not as long as {case.facts['days']} days"
    if case.kind == "timeline":
        years = [tip["lines"][0][1] for tip in panel["tips"]]
        if years != list(map(str, case.facts["years"])):
            yield f"dates: the years read {years}"
    if case.kind == "radar":
        values = sum(text != "–" for tip in panel["tips"] for _, text in tip["lines"])
        if (dots := sum(round(mark["width"]) == round(mark["height"]) == 4 for mark in filled)) < values or (
            dots > values and any(None in column.values for column in case.columns)
        ):
            yield f"blank: {dots} points for {values} values"


def cards(case, seen):
    yield from (f"broken: {word}" for word in seen["broken"])
    for figure, column in zip(seen["figures"], case.columns, strict=case.kind == "dashboard"):
        if not says(figure["text"], column.values[0], column.unit):
            yield f"figure: {column.values[0]} reads {figure['text']}"
    for amount in seen["amounts"]:
        heads = [head["text"] for head in seen["heads"] if abs(head["box"]["right"] - amount["box"]["right"]) < 3]
        name = (amount["beside"] or "".join(heads)).removesuffix(" (Pinned)")
        [column] = [column for column in case.columns if column.label == amount["row"]]
        if name not in case.names or not says(amount["text"], column.values[case.names.index(name)], column.unit):
            yield f"heading: {amount['text']} stands under {name!r}"
        if not is_inside(amount["box"], seen["card"]):
            yield f"clipped: {amount['text']}"
    if len({parse(amount["text"]).step for amount in seen["amounts"]}) > 1:
        yield "decimals: amounts of one currency differ"
    for stage, arrow in seen["steps"]:
        if not stage["top"] <= middle(arrow, "top") <= stage["bottom"]:
            yield "step: its arrow is out of view"
    if seen["steps"] and seen["card"]["height"] > 700:
        yield "step: the buttons and the drawing do not fit one screen"
    for before, after in pairwise(seen["amounts"]):
        if overlap(before["box"], after["box"]):
            yield f"overlap: {before['text']} and {after['text']}"


def in_english(text):
    """A block with Korean in it is shown in Korean. Its numbers are left as they are."""
    text = re.sub(r"(\d{4})\. (\d+)\. (\d+)\.", lambda day: f"{date(*map(int, day.groups())):%b %-d, %Y}", text)
    return text.replace('"합계"', '"Total"').replace("중앙값", "Median")


def faults(page, folder, cases):
    """Each fault, with the width and the block that showed it."""
    found, loaded, context = [], None, with_orders()
    for case in cases:
        try:
            [(_, widget)] = answer(case.text, context).widgets
        except SpecError as error:
            found.append((f"refused: {error}", 0, case))
            continue
        if loaded != widget.form:
            path, loaded = folder / f"{widget.form}.html", widget.form
            path.write_text(document.standalone(widget), encoding="utf-8")
            page.goto(path.as_uri())
        for width in WIDTHS:
            page.set_viewport_size({"width": width, "height": 900})
            seen = json.loads(in_english(page.evaluate(READER, [payload(widget), case.state])))
            own = [*cards(case, seen), *(tooltips(case, seen) if widget.form in ("chart", "table") else ())]
            for panel in seen["panels"]:
                own += [*layout(case, panel), *geometry(case, panel), *(labels(case, panel) if case.columns else ())]
            if not any(seen[part] for part in ("panels", "figures", "amounts", "steps")):
                own.append("empty: nothing was drawn")
            found += [(fault, width, case) for fault in own]
    return found
