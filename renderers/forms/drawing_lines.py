"""A drawing's lines as its spec: a calculator's lines, and then shapes as `shape places | style | label`."""

import re
from dataclasses import replace

from tinycss2.color4 import parse_color

from renderers.forms import editing, notation, value_lines
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.formulas.geometry import split, unnested
from renderers.quantities import literals
from renderers.quantities.headings import with_unit
from renderers.widget import Json

OPTIONS = ("x", "y", "axes", "grid", "aspect")
DEFINITION = re.compile(r"[^\W\d]\w*(?:\([^()]*\))?\s*=")
LOOKS = ("dashed", "filled", "thick", "thin", "trace", "drag")
ALSO_CALLED = {"text": "label", "path": "segment", "rectangle": "rect", "dot": "point", "vector": "arrow"}
INLINE = rf"\s(?:{'|'.join(LOOKS)}|draggable|(?:colou?r|fill|drag)=\S+)$"
"""Models often write a style right after the places."""
PAIR = re.compile(r"\(([^(),]+),([^(),]+)\)")
USAGE = "write `name = value | Label`, or `shape places | colour | label`."
REACH = 1_000_000
"""How far a point that is dragged may go."""


def spec_of(block: Block) -> Json:
    texts = [text for line in value_lines.texts_of(block.less_closing_words()) for text in _apart(line)]
    shapes = [_shape(text) for text in texts if not DEFINITION.match(text)]
    dragged = {shape["places"].removeprefix("at ") for shape in shapes if "drag" in shape}
    inputs, steps = list[Json](), list[Json]()
    for line in map(value_lines.read, filter(DEFINITION.match, texts)):
        value, *until = split(line.value, r"\suntil\s")
        keywords, pieces = (line := replace(line, value=value)).words
        step: Json = {"name": line.name, "label": line.label or None, "unit": line.unit or None}
        if line.name in dragged and (numbers := _numbers(value)):
            inputs += [_handle(f"{line.name}_{side}", number) for side, number in zip("xy", numbers, strict=True)]
            steps.append(step | {"formula": f"({line.name}_x,{line.name}_y)"})
        elif keywords in (["to"], ["to", "step"]):
            ends = dict(zip(("start", "to", "step"), pieces, strict=False))
            steps.append(step | ends | {"until": until[0] if until else None})
        elif _is_control(line) and (entry := value_lines.control(line)):
            inputs.append(entry)
        elif "in" in keywords:
            raise line.fault("a slider's start and ends are plain numbers. For an angle, use degrees and RADIANS.")
        else:
            steps.append(step | {"formula": value})
    options = {key: _axis(block.option(key)) for key in "xy"} | {key: block.flag(key) for key in ("axes", "grid")}
    return {"inputs": inputs, "steps": steps, "shapes": shapes, "aspect": block.option("aspect"), **options}


def _apart(text: str) -> list[str]:
    """`point P = (1,2)` names a place and draws it."""
    if not (found := re.match(r"point\s+(\w+)\s*=\s*(\([\0]*\))", unnested(text))):
        return [text]
    return [f"{found[1]} = {text[found.start(2) : found.end()]}", f"point {found[1]}{text[found.end() :]}"]


def _is_control(line: value_lines.Line) -> bool:
    """A number with no label and no range is a constant, of which a drawing has many. So is a place."""
    return bool(
        line.label or line.value[0] == "[" or "in" in line.words[0] or "or" in line.words[0]
    ) and not line.value.startswith("(")


def _numbers(value: str) -> list[float] | None:
    found = [literals.read(text.strip()) for text in pair.groups()] if (pair := PAIR.fullmatch(value)) else [None]
    return None if None in found else [number.value for number in found if number]


def _handle(name: str, value: float) -> Json:
    return {"name": name, "label": name.replace("_", " "), "value": value, "min": -REACH, "max": REACH}


def handles(spec: Json) -> dict[str, str]:
    """The inputs that are the two sides of a point, which has no sliders, each with that point's name."""
    points = [step["name"] for step in spec["steps"] if step.get("formula") == f"({step['name']}_x,{step['name']}_y)"]
    own = {entry["name"] for entry in spec["inputs"] if entry.get("max") == REACH}
    return {f"{name}_{side}": name for name in points for side in "xy" if {f"{name}_x", f"{name}_y"} <= own}


def _axis(text: str | None) -> Json | None:
    """`-3 to 3 | Time (s)`, of which either part may be left out."""
    if text is None:
        return None
    first, *rest = notation.cells(text)
    ends = split(first, r"\sto\s")
    return (
        {"start": ends[0], "to": " to ".join(ends[1:]), "label": "".join(rest)}
        if ends[1:]
        else {"label": first or "".join(rest)}
    )


def _shape(text: str) -> Json:
    head, *cells = notation.cells(notation.uncommented(text))
    if not (named := re.fullmatch(r"([A-Za-z]+)\b:?\s*(.+)", head)) or len(cells) > 3:
        raise notation.fault(text, USAGE)
    places, *when = split(named[2], r"\sif\s")
    shape: Json = {"shape": ALSO_CALLED.get(kind := named[1].lower(), kind), "when": when[0] if when else None}
    while (ending := re.search(INLINE, unnested(places))) and (style := _style(places[ending.start() :].strip())):
        shape, places = style | shape, places[: ending.start()]
    if quoted := re.search(r'"\0*"', unnested(places)):
        shape["label"], places = (
            places[quoted.start() + 1 : quoted.end() - 1],
            places[: quoted.start()] + places[quoted.end() :],
        )
    for at, cell in enumerate(cells):
        is_last = at == len(cells) - 1 and "label" not in shape
        if not (is_last and (at or shape["shape"] == "label")) and (style := _style(cell)) is not None:
            shape |= style
        elif is_last:
            shape["label"] = cell[1:-1] if re.fullmatch(r'"[^"]*"', cell) else cell
        else:
            raise notation.fault(
                text, f"its style is a colour, or a formula that gives one, and any of {', '.join(LOOKS)}."
            )
    return shape | {"places": places.strip()}


def _style(cell: str) -> Json | None:
    """None unless all its words are of a style. Those after `drag` name inputs."""
    style: Json = {}
    cell = re.sub(r"\bdrag(?:gable|=)", "drag ", re.sub(r"\b(?:colou?r|fill)=", "", cell))
    for word in filter(None, split(cell, r"[\s,]+")):
        if word.lower() in LOOKS:
            style[word.lower()] = [] if word.lower() == "drag" else True
        elif re.match(r"(?i)(IFS?|CHOOSE|SWITCH)\(", word) or (word.isalpha() and parse_color(word)) or word[0] == "#":
            style["color"] = word
        elif "drag" in style and word.isidentifier():
            style["drag"].append(word)
        else:
            return None
    return style


def written(spec: Json) -> Block:
    """The inverse of `spec_of`."""
    sides, values = handles(spec), {entry["name"]: entry["value"] for entry in spec["inputs"]}
    lines = [value_lines.written(entry) for entry in spec["inputs"] if entry["name"] not in sides]
    for step in spec["steps"]:
        value = step.get("formula") or f"{step['start']} to {step['to']}"
        value += "".join(f" {key} {step[key]}" for key in ("step", "until") if key in step)
        if step["name"] in sides.values():
            value = "({},{})".format(*(value_lines.number(values[f"{step['name']}_{side}"]) for side in "xy"))
        heading = with_unit(step.get("label", ""), step.get("unit", "")).strip()
        lines.append(f"{step['name']} = {value}" + (f" | {notation.joined([heading])}" if heading else ""))
    for shape in spec["shapes"]:
        head = f"{shape['shape']} {shape['places']}" + (f" if {shape['when']}" if "when" in shape else "")
        style = [
            shape.get("color", ""),
            *(look for look in LOOKS if shape.get(look) not in (None, False)),
            *shape.get("drag", ()),
        ]
        lines.append(notation.joined([head, " ".join(style).strip(), shape.get("label", "")]).removesuffix(" |"))
    axes = {
        key: notation.joined([f"{axis['start']} to {axis['to']}" if "to" in axis else "", axis.get("label", "")])
        .strip()
        .removesuffix(" |")
        for key in "xy"
        if (axis := spec.get(key)) is not None
    }
    return Block.of(spec, lines, **axes, **{key: spec.get(key) for key in ("axes", "grid", "aspect")})


def items(block: Block) -> list[Item]:
    """A shape is known by its first cell, or by its label."""
    return [
        value_lines.item(text)
        if DEFINITION.match(text)
        else Item(notation.cells(text)[0], text, aliases=notation.cells(text)[2:])
        for text in value_lines.texts_of(block)
    ]


def edited(old: Block, new: Block) -> Block:
    """A shape has no name, so one with new places replaces that of its kind and colour, unless it starts with `+ `."""
    lines, given = items(old), {item.key for item in items(new)} | {*editing.dropped(old, new, items)}
    texts = [item.text for item in lines]
    free = {at: _shape(item.text) for at, item in enumerate(lines) if item.key not in given and _is_shape(item.text)}
    rest = []
    for item in items(new):
        is_new = _is_shape(item.text) and not item.text.startswith("+ ") and all(item.key != own.key for own in lines)
        if is_new and (at := _replaced(item.text, free)) is not None:
            texts[at] = editing.keeping_cells(texts[at], item.text)
            del free[at]
        else:
            rest.append(item.text.removeprefix("+ "))
    axes = {
        key: [editing.keeping_cells(old.options[key][-1], new.options[key][-1])]
        for key in old.options.keys() & new.options.keys() & {"x", "y"}
    }
    old, new = replace(old, body="\n".join(texts)), replace(new, options=new.options | axes, body="\n".join(rest))
    return editing.edited(old, new, items, merged)


def _is_shape(text: str) -> bool:
    return not DEFINITION.match(text) and _apart(text) == [text]


def _replaced(text: str, shapes: dict[int, Json]) -> int | None:
    new = _shape(text)
    alike = [at for at, old in shapes.items() if all(old.get(key) == new.get(key) for key in ("shape", "color"))]
    found = [at for at in alike if shapes[at].get("label") == new.get("label")] or alike
    if len(found) > 1:
        raise notation.fault(
            text, f"it could replace {len(found)} shapes. Name one in `drop:`, and start this with `+ `."
        )
    return found[0] if found else None


def merged(old: str, new: str) -> str:
    is_slider = DEFINITION.match(old) and DEFINITION.match(new) and _is_control(value_lines.read(old))
    return value_lines.merged(old, new) if is_slider else new
