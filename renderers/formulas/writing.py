"""Writes a parsed formula out again: as data for the engine, or for Excel."""

from collections.abc import Callable
from typing import Any

from renderers.formulas.functions import SPELLED_OUT
from renderers.formulas.parser import Node
from renderers.quantities import dates, times

TODAY = "TODAY()"
"""The name under which the engine is given the day of asking."""


def for_engine(node: Node) -> Any:
    """A `Tree` of web/src/engine/tree.ts. No text of a formula is ever code."""
    parts = [for_engine(child) for child in node.children]
    match node.kind:
        case "number":
            return int(number) if (number := float(node.text)).is_integer() and number < 2**53 else number
        case "date":
            return dates.serial(node.text)
        case "time":
            return times.read(node.text)
        case "logical":
            return node.text == "TRUE"
        case "name":
            return node.text
        case "blank":
            return 0
        case "text" | "column" | "each":
            return [node.kind, node.text, *parts]
        case "array":
            return ["list", *parts]
        case "group":
            return parts[0]
        case "signed":
            return ["negative", *parts] if node.text == "-" else parts[0]
    return TODAY if node.text == "TODAY" else [node.text, *parts]


def for_excel(node: Node, cell: Callable[[Node], str | None]) -> str:
    """`cell` gives the reference for a name, a column, PREV and TODAY, and None for any other node."""
    if (reference := cell(node)) is not None:
        return reference
    parts = [for_excel(child, cell) for child in node.children]
    match node.kind:
        case "text":
            return '"' + node.text.replace('"', '""') + '"'
        case "date":
            return "DATE({},{},{})".format(*map(int, node.text.split("-")))
        case "time":  # TIME would go round at 24:00
            return f"({round((times.read(node.text) or 0) * times.SECONDS)}/{times.SECONDS})"
        case "blank":
            return "0"
        case "operator":
            return node.text.join(parts)
        case "signed":
            return node.text + parts[0]
        case "percent":
            return parts[0] + "%"
        case "group":
            return f"({parts[0]})"
        case "array" if all(map(_is_constant, node.children)):
            return "{" + ";".join(parts) + "}"
        case "array":  # Excel's braces hold only constants
            return f"CHOOSE({{{';'.join(map(str, range(1, len(parts) + 1)))}}},{','.join(parts)})"
        case "call" if node.text == "XLOOKUP":  # older spreadsheets lack it
            found = "INDEX({2},MATCH({0},{1},0))".format(*parts)
            return f"IFERROR({found},{parts[3]})" if len(parts) > 3 else found
        case "call" if node.text in ("FIRST", "LAST"):  # and all of them lack these
            return f"INDEX({parts[0]},{f'ROWS({parts[0]})' if node.text == 'LAST' else 1})"
        case "call":
            if len(parts) == 1 and node.text in SPELLED_OUT:
                parts.append(SPELLED_OUT[node.text])
            return f"{node.text}({','.join(parts)})"
    return node.text


def _is_constant(node: Node) -> bool:
    leaf = node.children[0] if node.kind == "signed" else node
    return leaf.kind in ("number", "text")
