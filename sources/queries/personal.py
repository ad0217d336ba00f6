"""A source's `where`, with one person's values. They are put into its syntax tree, and never read as SQL."""

import re
from collections.abc import Mapping, Sequence

from renderers.widget import Json
from sources.queries.kinds import is_numeric
from sources.queries.sql import expression, nodes, text_of

Values = Mapping[str, str | Sequence[str]]
"""`user`, `groups` and the claims of the person's token."""


def parameters(where: str) -> set[str]:
    return {part["identifier"] for part in nodes(expression(where)) if part.get("class") == "PARAMETER"}


def bound(where: str, values: Values | None, types: Mapping[str, str]) -> str:
    """`types` are those of the columns that it may name. With no values, each is NULL, for a trial at start-up."""
    if values is not None and any("\0" in "".join(values.get(name, "\0")) for name in parameters(where)):
        return "false"  # the person lacks a value, or has one that no query can hold
    tree = expression(where)
    for part in list(nodes(tree)):
        tested, given = _compared(part)
        if given and tested:
            among = values[given["identifier"]] if values else []
            listed = [among] if isinstance(among, str) else among
            is_number = is_numeric(types.get(tested.get("column_names", [""])[-1].lower(), ""))
            constants = [_constant(text, is_number=is_number) for text in listed]
            # An empty list holds nothing, where IN (NULL) would be unknown, and stay so under NOT.
            is_empty = values is not None and not constants
            test = expression("false" if is_empty else "a IN (NULL)")
            children = {} if is_empty else {"children": [tested, *(constants or test["children"][1:])]}
            part.clear()
            part.update(test | children)
    for part in [part for part in nodes(tree) if part.get("class") == "PARAMETER"]:
        value = values[part["identifier"]] if values else None
        part.clear()
        if value is None or isinstance(value, str):
            part.update(_constant(value))
        else:
            part.update(expression("[NULL]"), arguments=[{"name": "", "expression": _constant(it)} for it in value])
    return text_of(tree)


def _compared(part: Json) -> tuple[Json | None, Json | None]:
    """The two sides of `x = $a`, `x IN $a`, `x IN ($a)` and `x = ANY($a)`, which all mean that x is among `$a`."""
    sides: list[Json] = []
    if part.get("type") == "COMPARE_EQUAL":
        sides = sorted([part["left"], part["right"]], key=lambda side: side["class"] == "PARAMETER")
    elif part.get("type") == "COMPARE_IN":
        sides = part["children"]
    elif part.get("function_name") in ("contains", "list_contains"):
        sides = [argument["expression"] for argument in reversed(part["arguments"])]
    elif part.get("comparison_type") == "COMPARE_EQUAL":
        [item, *_] = part["subquery"]["node"].get("select_list", [{}])
        sides = [part["child"], item["arguments"][0]["expression"]] if item.get("function_name") == "unnest" else []
    return (sides[0], sides[1]) if len(sides) == 2 and sides[1]["class"] == "PARAMETER" else (None, None)


def _constant(text: str | None, *, is_number: bool = False) -> Json:
    """Cast to a column's type, '7.4' would equal 7, and 'staff' would fail."""
    if text is None or (is_number and not re.fullmatch(r"0|-?[1-9][0-9]{0,30}", text)):
        return expression("NULL")
    constant = expression(text if is_number else "'text'")
    return constant if is_number else constant | {"literal": constant["literal"] | {"text": text}}
