"""A template whose calculator is written in the notation, in a TOML file, as the fields of a JSON one."""

import re

from renderers.forms import calculator_lines, notation
from renderers.widget import Json, SpecError

OPEN_UNIT = re.compile(r"(?P<label>.+) \((?P<unit>currency|\{unit\})\)")
"""The units that a template leaves to the person."""


def fields_of(file: Json) -> Json:
    """`calculator` holds a block's lines. `labels.TAG` translates them, and `inputs.NAME` adds hints to an input."""
    fields = dict(file)
    if not isinstance(text := fields.pop("calculator", None), str):
        raise SpecError("calculator: it should hold the lines of a calculator block.")
    block = notation.read(text, ("scenarios",))
    spec: Json = calculator_lines.spec_of(block) | {"title": block.title}
    axes = [spec[kind] for kind in ("plot", "schedule") if kind in spec]
    lines = [*spec["inputs"], *spec["outputs"], *axes, *(one for axis in axes for one in axis["series"])]
    parts = {part["name"]: part for part in lines}
    labels, hints = fields.pop("labels", {}), fields.pop("inputs", {})
    used = {*hints, *(name for words in labels.values() for name in words)} - {"title", "scenarios"}
    if unknown := used - parts.keys():
        raise SpecError(f"{min(unknown)}: the calculator has no line of this name.")

    def translated(name: str, english: object) -> Json:
        return {"en": english} | {tag: words[name] for tag, words in labels.items() if name in words}

    for name, part in parts.items():
        if open_unit := OPEN_UNIT.fullmatch(part["label"]):
            part |= open_unit.groupdict()
        part |= {"label": translated(name, part["label"]), **hints.get(name, {})}
    spec |= {key: translated(key, spec[key]) for key in ("title", "scenarios") if key in spec}
    return spec | fields
