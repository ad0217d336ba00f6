"""A scene's lines as its spec: controls and working steps, then groups and solids."""

import re

from renderers.forms import calculator_lines, notation, value_lines
from renderers.forms.notation import Block
from renderers.formulas.parser import MAX_LENGTH
from renderers.quantities import literals
from renderers.widget import Json

CONTROL = re.compile(r"\w+\s*=")
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*\b(?!\()")
PLACING = re.compile(r"(?:^|\s)(at|turn)\s")
USAGE = "write `shape size at x,y,z turn x,y,z | colour | label`, where `at` and `turn` may be left out."


def spec_of(block: Block) -> Json:
    if block.option("template"):
        return calculator_lines.template_call(block, [value_lines.read(text) for text in block.lines])
    inputs, groups, steps = [], list[Json](), dict[str, str]()
    for text in block.lines:
        if CONTROL.match(text):
            line = value_lines.read(text)
            if entry := value_lines.control(line):
                inputs.append(entry)
            else:
                steps[line.name] = _written_out(line.value, steps, text)
            continue
        head, *more = notation.cells(notation.uncommented(text))
        shape, _, rest = head.partition(" ")
        size, *placing = PLACING.split(_written_out(rest, steps, text))
        placed = {key: _triple(terms, text) for key, terms in zip(placing[::2], placing[1::2], strict=True)}
        if shape == "group":
            groups.append(placed | {"parts": []})
        elif len(more) > 2:
            raise notation.fault(text, USAGE)
        else:
            looks = {key: value for key, value in zip(("color", "label"), more, strict=False) if value}
            groups = groups or [{"parts": []}]
            groups[-1]["parts"].append({"shape": shape, "size": _triple(size, text, may_be_one=True)} | placed | looks)
    return {"inputs": inputs, "groups": [group for group in groups if group["parts"]]}


def _written_out(terms: str, steps: dict[str, str], line: str) -> str:
    """A scene's spec has no working steps, so each one's formula stands where its name is used."""
    whole = NAME.sub(lambda name: f"({steps[name[0]]})" if name[0] in steps else name[0], terms[: MAX_LENGTH + 1])
    if steps and len(whole) > MAX_LENGTH:
        raise notation.fault(line, f"with its working steps written out, it is longer than {MAX_LENGTH:,} characters.")
    return whole if steps else terms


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
