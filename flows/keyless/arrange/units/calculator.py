"""Writes the sum that a question's units call for as a calculator, whose sentence shows the working."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from flows.keyless.arrange.assign import SPOKEN
from flows.keyless.arrange.calculator import MAX_QUESTION
from flows.keyless.arrange.question import Question
from flows.keyless.arrange.units.measures import MONEY, PEOPLE, TIMES, Measure
from flows.keyless.arrange.units.products import Product
from flows.keyless.arrange.units.sums import solve
from flows.keyless.arrange.words import capitalised
from renderers.language import pick
from renderers.quantities import unit_table
from renderers.widget import Json

TITLE = {"en": "Worked out from the units", "ko": "단위로 계산"}
LABELS = {
    MONEY: ("Amount", "금액"),
    "%": ("Percent", "비율"),
    "length": ("Length", "길이"),
    "area": ("Area", "넓이"),
    "volume": ("Volume", "부피"),
    "mass": ("Weight", "무게"),
    "time": ("Time", "기간"),
    "data": ("Size", "용량"),
    "energy": ("Energy", "에너지"),
    "power": ("Power", "전력"),
    "charge": ("Capacity", "용량"),
    "current": ("Current", "전류"),
    "voltage": ("Voltage", "전압"),
    "resistance": ("Resistance", "저항"),
    "frequency": ("Frequency", "주파수"),
}
KOREAN = {PEOPLE: "명", TIMES: "회", "s": "초", "month": "월"}
ROUNDED = {
    "ROUNDUP": (r"\b(?:need|needed|order|to buy)\b|필요|[가-힣]야\s?[해돼하되]", "Rounded up", "올림"),
    "ROUNDDOWN": (r"\b(?:can|fit|full|whole)\b|수 있", "Rounded down", "버림"),
}


def arrange(question: str, language: str) -> Json | None:
    if len(question) > MAX_QUESTION or not (found := solve(question)):
        return None
    currency = max(Question(question).currencies, default="")
    inputs: list[Json] = []
    formulas, workings = [], []
    for part in found:
        steps = ""
        for sign, one in _terms(part):
            entry = _input(ascii_lowercase[len(inputs)], one, currency, language)
            entry["label"] += f" {len(inputs) + 1}" * any(other["label"] == entry["label"] for other in inputs)
            inputs.append(entry)
            steps += sign + entry["name"]
        steps = f"1{steps}".removeprefix("1*")
        formulas.append(steps + _converting(part.constant))
        workings.append(re.sub("[a-z]", r"{\g<0>}", steps).replace("*", " × ").replace("/", " ÷ "))
    formula, unit = "+".join(formulas), _unit(found[0].unit, found[0].per, currency, language)
    outputs = [{"name": "result", "label": pick(language, en="Result", ko="결과"), "formula": formula, "unit": unit}]
    for function, (cues, en, ko) in ROUNDED.items():
        if found[0].unit.startswith("#") and "/" in formula and len(outputs) == 1 and re.search(cues, question.lower()):
            rounded = f"{function}(ROUND(result,9),0)"
            outputs.append({"name": "whole", "label": pick(language, en=en, ko=ko), "formula": rounded, "unit": unit})
    say = " + ".join(workings) + " = {result}"
    return {"title": pick(language, **TITLE), "inputs": inputs, "outputs": outputs, "say": say}


def _terms(part: Product) -> Iterator[tuple[str, Measure]]:
    """Each amount with its operator, those that multiply first."""
    for one, sign in sorted(part.factors, key=lambda factor: -factor[1]):
        yield "*" if sign > 0 else "/", Measure(one.amount, one.unit) if one.every else one
        if one.every:
            yield "/" if sign > 0 else "*", Measure(one.every, one.per)


def _converting(constant: float) -> str:
    inverse = round(1 / constant, 6)
    return "" if constant == 1 else f"/{inverse:.0f}" if inverse > 1 and inverse % 1 == 0 else f"*{constant}"


def _input(name: str, one: Measure, currency: str, language: str) -> Json:
    en, ko = LABELS.get(unit_table.dimension(one.unit), ("Count", "수량"))
    per = _name(one.per, language, is_one=True)
    label = pick(language, en=f"{en} per {per}", ko=f"{per}당 {ko}") if per else pick(language, en=en, ko=ko)
    value, unit = one.amount.value, _unit(one.unit, one.per, currency, language)
    entry = {"name": name, "label": capitalised(label), "value": value, "unit": unit}
    return entry | {"min": 0, "max": float(f"{value * 3:.1g}")}


def _unit(unit: str, per: str, currency: str, language: str) -> str:
    above = currency if unit == MONEY else _name(unit, language)
    if not per:
        return above
    below = _name(per, language, is_one=True)
    return f"{above}/{below}" if above else pick(language, en=f"per {below}", ko=f"/{below}")


def _name(unit: str, language: str, is_one: bool = False) -> str:
    if language == "ko":
        return (
            KOREAN[unit]
            if unit in KOREAN and (is_one or unit != "month")
            else SPOKEN.get(unit, ("", unit.lstrip("#")))[1]
        )
    if is_one or not unit.startswith("#"):
        return unit.lstrip("#") if is_one else SPOKEN.get(unit, (unit,))[0]
    return (
        "people"
        if unit == PEOPLE
        else re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([sx]|[cs]h)$", r"\1e", unit[1:])) + "s"
    )
