"""Templates: prebuilt, tested specs. A model writes only a template's name and the person's values."""

import json
import math
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from renderers.forms.base import Part
from renderers.language import pick
from renderers.quantities import dates
from renderers.quantities.formatting import currency_of, minor_digits
from renderers.templates import in_notation
from renderers.widget import Context, Json, SpecError

FOLDER = Path(__file__).parent / "library"
HOME_CURRENCY = {"en": "USD", "ko": "KRW", "ja": "JPY", "zh": "CNY"}
MAGNITUDE = {"KRW": 1000, "JPY": 100, "INR": 100, "HUF": 100, "CLP": 1000, "COP": 1000, "IDR": 10000, "VND": 10000}
"""A template's amounts are written in dollars. This gives defaults and ranges a likely size; it converts nothing."""
HINTS = {"cues", "per", "of", "optional"}
CALL_FIELDS = {"form", "template", "values", "currency", "unit", "title", "say"}


class Slot(BaseModel):
    """One of a template's inputs, with the hints by which a person's numbers are assigned to it."""

    model_config = ConfigDict(extra="allow")

    name: str
    label: str | dict[str, str]
    value: Any
    """A number, true or false, a date or a list."""
    min: int | float | None = None
    max: int | float | None = None
    step: int | float | None = None
    unit: str | dict[str, str] = ""
    options: list[Json] | None = None
    cues: list[str] = []
    """Words that stand near its number, with commas between them. A select has one such text for each option."""
    per: str | None = None
    """What an amount or a rate is per, such as `month`."""
    of: str | None = None
    """For a select of units: the input whose unit or period it is, or `answer` for the unit that is asked for."""
    optional: bool = False
    """Its default is a fair guess when the person gives no value."""


class Case(Part):
    """A worked example whose results come from outside our engine."""

    values: Json
    currency: str | None = None
    expect: Json
    source: str


class Template(BaseModel):
    """A spec with a description. Any text in it may be an object with one text for each language."""

    model_config = ConfigDict(extra="allow")

    name: str
    form: str = "calculator"
    description: dict[str, str]
    questions: dict[str, list[str]] = {}
    keywords: list[str] = []
    """A question on its topic has one of these words."""
    needs: list[str] = []
    """It also has a word of each of these lists, which are written with commas."""
    unlike: list[str] = []
    """It has none of these words, which point to another template."""
    unless: list[str] = []
    """Words that show a question to differ in substance."""
    unit: str | None = None
    """What `{unit}` in a unit stands for, unless the person uses another."""
    title: str | dict[str, str] = ""
    say: str | dict[str, str] = ""
    inputs: list[Slot] = []
    cases: list[Case] = []

    @field_validator("description", "questions", mode="before")
    @classmethod
    def _in_english(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"en": value}

    @property
    def outputs(self) -> list[Json]:
        """A scene has none."""
        outputs: list[Json] = (self.model_extra or {}).get("outputs", [])
        return outputs

    @property
    def has_money(self) -> bool:
        return '"unit":"currency' in self.model_dump_json()

    def spec(self, values: Json, language: str = "en", currency: str | None = None, unit: str | None = None) -> Json:
        """The ordinary spec that it stands for. An input with no value keeps its default and is marked assumed."""
        currency = currency or pick(language, **HOME_CURRENCY)
        inputs = [slot.model_dump(exclude_unset=True, exclude=HINTS) for slot in self.inputs]
        for slot, entry in zip(self.inputs, inputs, strict=True):
            if _localise(slot.unit, "", "en", "", "").startswith("currency"):
                scale = MAGNITUDE.get(currency, 1)
                entry |= {key: _scaled(entry[key], scale) for key in ("value", "min", "max", "step") if key in entry}
            if entry["name"] in values:
                _assign(entry, values[entry["name"]])
            else:
                entry["assumed"] = True
        texts = self.model_dump(include={"title", "say"}, exclude_unset=True)
        spec = {"form": self.form, **texts, **(self.model_extra or {}), "inputs": inputs, "prebuilt": self.name}
        localised: Json = _localise(spec, "", language, currency, (self.unit or "") if unit is None else unit)
        return localised


def load(path: Path) -> Template:
    """Reads a template, which is named after its file."""
    is_toml = path.suffix == ".toml"
    try:
        text = path.read_bytes()
        fields = in_notation.fields_of(tomllib.loads(text.decode("utf-8-sig"))) if is_toml else json.loads(text)
        return Template.model_validate({"name": path.stem, **fields})
    except SpecError as error:
        raise SpecError(f"{path.name}: {error}") from None
    except ValidationError as error:
        raise SpecError(
            *(f"{path.name}: {'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
        ) from None
    except (ValueError, TypeError, AttributeError) as error:
        raise SpecError(
            f"{path.name}: this is not a {'TOML template' if is_toml else 'JSON object'} ({error})."
        ) from None


@cache
def builtin() -> dict[str, Template]:
    return {name: _builtin(name) for name in _builtin_names()}


@cache
def _builtin_names() -> list[str]:
    return [path.stem for path in sorted(FOLDER.iterdir())]


@cache
def _builtin(name: str) -> Template:
    return load(FOLDER / f"{name}.toml")


def describe(templates: Sequence[Template]) -> str:
    """The prompt text that offers these templates."""
    if not templates:
        return ""
    lines = [
        "If one of these tested templates fits exactly, use it in place of formulas: the block holds `template: NAME`, "
        "then `name = value` for each value given, and nothing else. Figures can use its results."
    ]
    for template in templates:
        spec = template.spec({}, "en", "XXX", "unit")
        inputs = ", ".join(_describe(entry) for entry in spec["inputs"])
        results = ", ".join(output["name"] for output in spec.get("outputs", ()) if not output.get("hidden"))
        if cases := spec.get("scenarios"):
            results += f", each a list to INDEX: {', then '.join(cases)}"
        about = _localise(template.description, "", "en", "", "")
        lines.append(
            f"- {template.name}, a {template.form}: {about}. Takes {inputs}." + f" Gives {results}." * bool(results)
        )
    return "\n".join(lines)


def expand(call: Json, context: Context) -> Json:
    """The spec for `{"template", "values", "currency", "say"}`."""
    template = find(call["template"], context)
    values, currency = call.get("values", {}), call.get("currency") or None
    names = [slot.name for slot in template.inputs]
    if not isinstance(values, dict):
        raise SpecError(f"values: should be an object with some of {', '.join(names)}.")
    reasons = [f"{key}: there is no such field beside `template`." for key in call.keys() - CALL_FIELDS]
    reasons += [f"values.{key}: {template.name} has only {', '.join(names)}." for key in values if key not in names]
    kinds = {slot.name: _kind(slot.value) for slot in template.inputs}
    reasons += [
        f"values.{key}: should be {kinds[key]}." for key in values if key in kinds and _kind(values[key]) != kinds[key]
    ]
    if currency is not None and currency_of(str(currency).upper()) != str(currency).upper():
        reasons.append(f"currency: {str(currency)[:20]!r} is not an ISO currency code, such as USD or KRW.")
    if call.get("form", template.form) != template.form:
        reasons.append(f"template: {template.name} is a {template.form}.")
    if reasons:
        raise SpecError(*reasons)
    currency = currency or context.currency()
    unit = str(call["unit"]) if "unit" in call else None
    spec = template.spec(values, context.language or "en", currency and currency.upper(), unit)
    return spec | {key: call[key] for key in ("title", "say") if call.get(key)}


def preview(partial: Json, context: Context) -> Json:
    """A half-written call as its template's spec. Any other spec is returned as it is."""
    if "template" not in partial:
        return partial
    spec = find(partial["template"], context).spec({}, context.language or "en")
    return spec | {"inputs": [{"name": entry["name"], "label": entry["label"]} for entry in spec["inputs"]]}


def find(name: object, context: Context) -> Template:
    """A command that checks one answer reads only the built-in template that it names."""
    if not isinstance(name, str) or name not in (context.templates or _builtin_names()):
        raise SpecError(f"template: there is none named {str(name)[:60]!r}. Write the whole spec instead.")
    found: Template = context.templates[name] if context.templates else _builtin(name)
    return found


def _kind(value: object) -> str | None:
    if isinstance(value, int | float):
        return "a number" if abs(value) < 1e100 else None
    return "a list" if isinstance(value, list) else "a date" if dates.serial(value) is not None else None


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else float(f"{number:.12g}")


def _scaled(value: Any, scale: int) -> Any:
    return [_scaled(one, scale) for one in value] if isinstance(value, list) else _tidy(value * scale)


def _assign(entry: Json, value: Any) -> None:
    """A slider's range grows to hold the person's value, but never turns negative."""
    entry["value"] = bool(value) if isinstance(entry["value"], bool) else value
    if "max" not in entry:
        entry["assumed"] = False  # a pick is stated in words, which the check cannot find again
    if "max" in entry and value > entry["max"]:
        entry["max"] = _tidy(float(f"{value * 2:.1g}")) if value > 0 else 0
    if "min" in entry and value < entry["min"] and (value >= 0 or entry["min"] < 0):
        entry["min"] = value if value >= 0 else math.floor(value * 2)


def _localise(value: Any, key: str, language: str, currency: str, unit: str) -> Any:
    if isinstance(value, dict) and value and all(len(tag) == 2 for tag in value):  # a text for each language
        value = pick(language, **{"en": next(iter(value.values()))} | value)
    if isinstance(value, dict):
        return {name: _localise(item, name, language, currency, unit) for name, item in value.items()}
    if isinstance(value, list):
        return [_localise(item, key, language, currency, unit) for item in value]
    if isinstance(value, str) and key == "unit":
        value = re.sub(r"^currency\b", currency, value)
        return value.replace("{unit}", unit) if unit or "{unit}" not in value else ""
    if isinstance(value, str) and "minor_digits" in value:
        return value.replace("minor_digits", str(minor_digits(currency)))
    return value


def _describe(entry: Json) -> str:
    if isinstance(entry["value"], str | list):
        example = entry["value"] if isinstance(entry["value"], str) else f"{{{','.join(map(str, entry['value']))}}}"
        return f"{entry['name']} {entry['label']!r} like {example}"
    if "options" in entry:
        return f"{entry['name']} [{', '.join('{value}={label}'.format(**option) for option in entry['options'])}]"
    label = "" if entry["label"].lower() == entry["name"].replace("_", " ") else f" {entry['label']!r}"
    unit = entry.get("unit", "").replace("XXX", "money")
    return f"{entry['name']}{label}" + (f" in {unit}" if unit and unit != entry["name"] else "")
