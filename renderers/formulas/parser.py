"""Parses a spreadsheet formula, and writes it out again as JavaScript or for Excel."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Literal

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from renderers.formulas.functions import FUNCTIONS, LAZY, SPELLED_OUT

MAX_LENGTH = 2000
MAX_DEPTH = 100

# Excel's precedence: a sign binds tighter than ^, and ^ goes from left to right.
GRAMMAR = r"""
?start: "="? compare
?compare: concat | compare (COMPARE | EQUAL) concat -> operator
?concat: sum | concat AMPERSAND sum -> operator
?sum: product | sum SIGN product -> operator
?product: power | product TIMES power -> operator
?power: percent | power CARET percent -> operator
?percent: signed | percent "%" -> percent
?signed: atom | SIGN signed -> signed
?atom: NUMBER -> number
     | TEXT -> text
     | NAME -> name
     | BRACKETED -> bracketed
     | NAME "(" argument ("," argument)* ")" -> call
     | "{" compare (("," | ";") compare)* "}" -> array
     | "(" compare ")" -> group
?argument: compare | -> blank

EQUAL: "="
COMPARE: "<>" | "<=" | ">=" | "<" | ">"
AMPERSAND: "&"
SIGN: "+" | "-"
TIMES: "*" | "/"
CARET: "^"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
TEXT: /"([^"]|"")*"/
NAME: /[^\W\d][\w.]*/
BRACKETED: /\[[^\[\]]+\]/
%ignore /\s+/
"""

Kind = Literal["number", "text", "logical", "name", "blank", "operator", "signed", "percent", "call", "array", "group"]


class FormulaError(Exception):
    """Says what is wrong with a formula, to follow the name of its field."""


@dataclass(frozen=True, slots=True)
class Node:
    kind: Kind
    text: str = ""
    children: tuple["Node", ...] = ()
    depth: int = 0

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)


@lru_cache(4096)
def parse(formula: str) -> Node:
    if len(formula) > MAX_LENGTH:
        raise FormulaError(f"a formula may have at most {MAX_LENGTH:,} characters.")
    try:
        tree: Node = _parser().parse(formula)  # type: ignore[assignment]
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        at = error.pos_in_stream or 0
        problem = "it ends too early" if ended else f"{formula[at : at + 12]!r} at character {at + 1} is unexpected"
        raise FormulaError(f"{formula[:80]!r} is not an Excel formula: {problem}.") from None
    return tree


def javascript(node: Node, resolve: Callable[[str], str]) -> str:
    """An expression in which `v(name)` reads a value and `f` holds the functions. No text of the formula is code."""
    parts = [javascript(child, resolve) for child in node.children]
    match node.kind:
        case "number":
            return repr(float(node.text)).removesuffix(".0")
        case "text":
            return json.dumps(node.text)
        case "logical":
            return node.text.lower()
        case "name":
            return f"v({json.dumps(resolve(node.text))})"
        case "blank":
            return "0"
        case "array":
            return f"[{','.join(parts)}].flat()"
        case "group":
            return parts[0]
        case "signed":
            return f"f.negative({parts[0]})" if node.text == "-" else parts[0]
    if node.text in LAZY:
        parts = [f"()=>{part}" for part in parts]
    return f"f[{json.dumps(node.text)}]({','.join(parts)})"


def excel(node: Node, cell: Callable[[str], str]) -> str:
    """The formula with each name replaced by its cell."""
    parts = [excel(child, cell) for child in node.children]
    match node.kind:
        case "text":
            return '"' + node.text.replace('"', '""') + '"'
        case "name":
            return cell(node.text)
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
        case "array" if all(
            part.lstrip("-")[0] in '0123456789."' and _is_constant(c)
            for part, c in zip(parts, node.children, strict=True)
        ):
            return "{" + ";".join(parts) + "}"
        case "array":  # Excel's braces hold only constants
            return f"CHOOSE({{{';'.join(map(str, range(1, len(parts) + 1)))}}},{','.join(parts)})"
        case "call" if node.text == "XLOOKUP":  # older spreadsheets lack it
            return "INDEX({2},MATCH({0},{1},0))".format(*parts)
        case "call":
            if len(parts) == 1 and node.text in SPELLED_OUT:
                parts.append(SPELLED_OUT[node.text])
            return f"{node.text}({','.join(parts)})"
    return node.text


def suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word, known, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _is_constant(node: Node) -> bool:
    leaf = node.children[0] if node.kind == "signed" else node
    return leaf.kind in ("number", "text")


def _node(kind: Kind, text: str, *children: Node) -> Node:
    depth = 1 + max((child.depth for child in children), default=0)
    if depth > MAX_DEPTH:
        raise FormulaError(f"a formula may be nested at most {MAX_DEPTH} operations deep.")
    return Node(kind, str(text), children, depth)


@v_args(inline=True)
class _Build(Transformer[Token, Node]):
    def number(self, token: Token) -> Node:
        if math.isinf(float(token)):
            raise FormulaError(f"the number {token[:20]} is too large.")
        return Node("number", str(token))

    def text(self, token: Token) -> Node:
        return Node("text", token[1:-1].replace('""', '"'))

    def name(self, token: Token) -> Node:
        return Node("logical", token.upper()) if token.upper() in ("TRUE", "FALSE") else Node("name", str(token))

    def bracketed(self, token: Token) -> Node:
        return Node("name", token[1:-1].strip())

    def blank(self) -> Node:
        return Node("blank")

    def operator(self, left: Node, token: Token, right: Node) -> Node:
        return _node("operator", token, left, right)

    def signed(self, token: Token, operand: Node) -> Node:
        return _node("signed", token, operand)

    def percent(self, operand: Node) -> Node:
        return _node("percent", "%", operand)

    def group(self, inner: Node) -> Node:
        return _node("group", "", inner)

    def array(self, *items: Node) -> Node:
        return _node("array", "", *items)

    def call(self, token: Token, *arguments: Node) -> Node:
        name = token.upper()
        if arguments == (Node("blank"),):
            arguments = ()
        if name in ("TRUE", "FALSE") and not arguments:
            return Node("logical", name)
        if name not in FUNCTIONS:
            raise FormulaError(f"unknown function {token[:40]}.{suggestion(name[:40], list(FUNCTIONS))}")
        function = FUNCTIONS[name]
        if not function.least <= len(arguments) <= function.most:
            raise FormulaError(f"{name} is written {function.signature}, but has {len(arguments)} arguments here.")
        return _node("call", name, *arguments)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", transformer=_Build())
