"""A template's TOML file, whose calculator or scene is written in the notation, as the fields of a `Template`."""

import re

from renderers.forms import calculator_lines, notation, scene_lines
from renderers.widget import Json, SpecError

READERS = {"calculator": calculator_lines.spec_of, "scene": scene_lines.spec_of}
OPEN_UNIT = re.compile(r"(?P<label>.+) \((?P<unit>currency|\{unit\}[^()]*)\)")
"""The units that a template leaves to the person."""


def fields_of(file: Json) -> Json:
    """`inputs.NAME` and `outputs.NAME` add fields to a line. `labels.TAG` and `words.TAG` translate the block."""
    fields = dict(file)
    form = "scene" if "scene" in fields else "calculator"
    if not isinstance(text := fields.pop(form, None), str):
        raise SpecError(f"{form}: it should hold the lines of a {form} block.")
    block = notation.read(text, ("scenarios",))
    spec: Json = READERS[form](block) | {"form": form, "title": block.title}
    axes = [spec[kind] for kind in ("plot", "schedule") if kind in spec]
    series = [line for axis in axes for line in axis["series"]]
    lines = {line["name"]: line for line in [*spec["inputs"], *spec.get("outputs", ()), *axes, *series]}
    labels, words = fields.pop("labels", {}), fields.pop("words", {})
    added = fields.pop("inputs", {}) | fields.pop("outputs", {})
    used = {*added, *(name for table in labels.values() for name in table)} - {"title", "scenarios"}
    if unknown := used - lines.keys():
        raise SpecError(f"{min(unknown)}: the {form} has no line of this name.")

    for name, line in lines.items():
        if open_unit := OPEN_UNIT.fullmatch(line["label"]):
            line |= open_unit.groupdict()
        _translate(line, "label", labels, name)
        line |= added.get(name, {})
    for key in ("title", "scenarios"):
        _translate(spec, key, labels, key)
    for line in lines.values():
        _translate(line, "unit", words, str(line.get("unit")))
    options = [option for entry in spec["inputs"] for option in entry.get("options", ())]
    solids = [solid for group in spec.get("groups", ()) for solid in group["parts"]]
    for part in [*options, *solids]:
        _translate(part, "label", words, str(part.get("label")))
    if spec.get("schedule", {}).get("name") == "x":
        _only_list(spec["schedule"])
    return spec | fields


def _only_list(schedule: Json) -> None:
    """With no names, no formula can read its rows. So a bill among 5,000 people may list the first, and not fail."""
    schedule["plotted"] = False
    for line in [schedule, *schedule["series"]]:
        del line["name"]


def _translate(part: Json, field: str, tables: Json, key: str) -> None:
    """Makes a field one text for each language whose table has the key."""
    if field in part and (others := {tag: table[key] for tag, table in tables.items() if key in table}):
        part[field] = {"en": part[field]} | others
