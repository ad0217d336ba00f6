"""A scene's lines as its spec: controls and working steps, then groups and solids."""

import re

from renderers.forms import calculator_lines, notation, value_lines
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.quantities import literals
from renderers.widget import Json

CONTROL = re.compile(r"\w+\s*=")
PLACING = re.compile(r"(?:^|\s)(at|turn)\s")
USAGE = "write `shape size at x,y,z turn x,y,z | colour | label`, where `at` and `turn` may be left out."


def spec_of(block: Block) -> Json:
    if block.option("template"):
        return calculator_lines.template_call(block, [value_lines.read(text) for text in block.lines])
    inputs, steps, groups = [], [], list[Json]()
    for text in value_lines.texts_of(block):
        if CONTROL.match(text):
            line = value_lines.read(text)
            if entry := value_lines.control(line):
                inputs.append(entry)
            else:
                steps.append({"name": line.name, "formula": line.value, "unit": line.unit})
            continue
        head, *more = notation.cells(notation.uncommented(text))
        shape, _, rest = head.partition(" ")
        size, *placing = PLACING.split(rest)
        placed = {key: _triple(terms, text) for key, terms in zip(placing[::2], placing[1::2], strict=True)}
        if shape == "group":
            groups.append(placed | {"parts": []})
        elif len(more) > 2:
            raise notation.fault(text, USAGE)
        else:
            looks = {key: value for key, value in zip(("color", "label"), more, strict=False) if value}
            groups = groups or [{"parts": []}]
            groups[-1]["parts"].append({"shape": shape, "size": _triple(size, text, may_be_one=True)} | placed | looks)
    return {"inputs": inputs, "steps": steps or None, "groups": [group for group in groups if group["parts"]]}


def written(spec: Json) -> Block:
    """The inverse of `spec_of`."""

    def placing(part: Json) -> str:
        return "".join(
            f" {key} {','.join(map(value_lines.number, part[key]))}" for key in ("at", "turn") if key in part
        )

    lines = [value_lines.written(part) for part in [*spec.get("inputs", ()), *spec.get("steps", ())]]
    for group in spec["groups"]:
        lines += [f"group{placing(group)}"] if placing(group) or len(spec["groups"]) > 1 else []
        for solid in group["parts"]:
            head = f"{solid['shape']} {','.join(map(value_lines.number, solid['size']))}{placing(solid)}"
            lines.append(notation.joined([head, solid.get("color", "gray"), *filter(None, [solid.get("label")])]))
    return Block.of(spec, lines)


def items(block: Block) -> list[Item]:
    """A solid is known by its label, or else by its first cell."""
    texts = value_lines.texts_of(block)
    keys = ((notation.cells(text)[2:] or notation.cells(text))[0] for text in texts)
    return [
        value_lines.item(text) if CONTROL.match(text) else Item(key, text)
        for key, text in zip(keys, texts, strict=True)
    ]


def merged(old: str, new: str) -> str:
    return value_lines.merged(old, new) if CONTROL.match(old) and CONTROL.match(new) else new


def _triple(terms: str, line: str, *, may_be_one: bool = False) -> list[float | str]:
    found, depth = [""], 0
    for character in terms:
        depth += (character in "({") - (character in ")}")
        found[-1:] = [found[-1], ""] if character == "," and not depth else [found[-1] + character]
    found = [term.strip() for term in found] * (3 if may_be_one and len(found) == 1 else 1)
    if len(found) != 3 or not all(found):
        raise notation.fault(line, USAGE)
    return [
        number.value if literals.PLAIN.fullmatch(term) and (number := literals.read(term)) else term for term in found
    ]
