"""Parses a spreadsheet formula, into a tree."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Literal

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from renderers.formulas import sql_text
from renderers.formulas.functions import FUNCTIONS, IN_DRAWINGS
from renderers.quantities import dates, times

MAX_LENGTH = 2000
MAX_DEPTH = 100
ROWS_AND_COLUMNS = re.compile(r"\{(?=[^{}();]*,)(?=[^{}]*;)")
"""As in `{1,2;3,4}`. A list has no shape, so CHISQ.TEST would give it the wrong degrees of freedom."""
ONE_ROW = "a list is one row. For a table of counts, write CHISQ.DIST.RT(SUM((actual-expected)^2/expected),freedom)."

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
     | DATE -> date
     | TIME -> time
     | TEXT -> text
     | "$"? NAME -> name
     | "$"? BRACKETED -> bracketed
     | NAME "(" argument ("," argument)* ")" -> call
     | "{" compare (("," | ";") compare)* "}" -> array
     | "(" compare ")" -> group
?argument: compare | -> blank

EQUAL: "="
COMPARE: "<>" | "<=" | ">=" | "<" | ">" | "==" | "!=" | "≤" | "≥" | "≠"
AMPERSAND: "&"
SIGN: "+" | "-" | "−"
TIMES: "*" | "/" | "×" | "÷"
CARET.2: "^" | "**"
DATE.2: /[0-9]{4}-[0-9][0-9]-[0-9][0-9](?![0-9.])/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
TEXT: /"([^"]|"")*"/
NAME: /[^\W\d][\w.]*(?:(?<=\.)\[[^\[\]]+\])?/
BRACKETED: /\[[^\[\]]+\](?:\.(?:\[[^\[\]]+\]|[^\W\d]\w*))?/
%ignore /\s+/
"""
GRAMMAR += f"TIME.2: /{times.PATTERN}/\n"

SPELLINGS = {"**": "^", "==": "=", "!=": "<>", "≠": "<>", "≤": "<=", "≥": ">=", "−": "-", "×": "*", "÷": "/"}
"""Signs that Excel lacks, but that can mean only one thing."""

Kind = Literal[
    "number", "date", "text", "logical", "name", "blank", "operator", "signed", "percent", "call", "array", "group",
    "time", "column", "each",
]  # fmt: skip
"""The last two are not written. A `column` is all rows of a name, and `each` is a call that goes row by row."""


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

    def renamed(self, resolve: Callable[[str], str]) -> "Node":
        if self.kind == "name":
            return Node("name", resolve(self.text))
        return self.over([child.renamed(resolve) for child in self.children])

    def over(self, children: Iterable["Node"]) -> "Node":
        return Node(self.kind, self.text, tuple(children), self.depth)

    @property
    def names(self) -> set[str]:
        return {node.text for node in self.walk() if node.kind in ("name", "column")}


@lru_cache(4096)
def parse(formula: str, is_drawing: bool = False) -> Node:
    if len(formula) > MAX_LENGTH:
        raise FormulaError(f"a formula may have at most {MAX_LENGTH:,} characters.")
    if "CHISQ.TEST" in formula.upper() and ROWS_AND_COLUMNS.search(formula):
        raise FormulaError(ONE_ROW)
    queries: dict[str, str] = {}
    for query in reversed(list(sql_text.queries_in(formula))):
        queries[key := f"#{len(queries)}"] = formula[query]
        formula = f"{formula[: query.start]}([{key}]){formula[query.stop :]}"
    try:
        tree: Node = _parser(is_drawing).parse(formula)  # type: ignore[assignment]
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        at = error.pos_in_stream or 0
        problem = "it ends too early" if ended else f"{formula[at : at + 12]!r} at character {at + 1} is unexpected"
        raise FormulaError(f"{formula[:80]!r} is not an Excel formula: {problem}.") from None
    return tree.renamed(lambda name: queries.get(name, name)) if queries else tree


def suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word, known, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _node(kind: Kind, text: str, *children: Node) -> Node:
    depth = 1 + max((child.depth for child in children), default=0)
    if depth > MAX_DEPTH:
        raise FormulaError(f"a formula may be nested at most {MAX_DEPTH} operations deep.")
    return Node(kind, SPELLINGS.get(text, str(text)), children, depth)


@v_args(inline=True)
class _Build(Transformer[Token, Node]):
    def __init__(self, is_drawing: bool) -> None:
        super().__init__()
        self._known = [name for name in FUNCTIONS if is_drawing or name not in IN_DRAWINGS]

    def number(self, token: Token) -> Node:
        if math.isinf(float(token)):
            raise FormulaError(f"the number {token[:20]} is too large.")
        return Node("number", str(token))

    def text(self, token: Token) -> Node:
        text = token[1:-1].replace('""', '"')
        return Node("date", text) if dates.serial(text) is not None else Node("text", text)

    def date(self, token: Token) -> Node:
        if dates.serial(token) is None:
            raise FormulaError(f"{token} is not a day of the calendar. Write a date as YYYY-MM-DD.")
        return Node("date", str(token))

    def time(self, token: Token) -> Node:
        return Node("time", str(token))

    def name(self, token: Token) -> Node:
        return Node("logical", token.upper()) if token.upper() in ("TRUE", "FALSE") else self.bracketed(token)

    def bracketed(self, token: Token) -> Node:
        return Node("name", token.replace("[", "").replace("]", "").strip())

    def blank(self) -> Node:
        return Node("blank")

    def operator(self, left: Node, token: Token, right: Node) -> Node:
        if token == "**":  # unlike Excel's ^, it binds tighter than a sign and goes from right to left
            if left.kind == "signed":
                return _node("signed", left.text, _node("group", "", self.operator(left.children[0], token, right)))
            if left.kind == "operator" and left.text == "^":
                raise FormulaError("a power of a power could go either way. Add brackets.")
        return _node("operator", token, left, right)

    def signed(self, token: Token, operand: Node) -> Node:
        return _node("signed", token, operand)

    def percent(self, operand: Node) -> Node:
        return _node("percent", "%", operand)

    def group(self, inner: Node) -> Node:
        return inner if inner.kind == "name" and inner.text.startswith("#") else _node("group", "", inner)

    def array(self, *items: Node) -> Node:
        return _node("array", "", *items)

    def call(self, token: Token, *arguments: Node) -> Node:
        name = token.upper()
        if arguments == (Node("blank"),):
            arguments = ()
        if name in ("TRUE", "FALSE") and not arguments:
            return Node("logical", name)
        if name not in self._known:
            # A name that is merely alike may be another function, as IRR is not XIRR.
            raise FormulaError(f"unknown function {token[:40]}. These are all there are: {' '.join(self._known)}.")
        function = FUNCTIONS[name]
        if not function.least <= len(arguments) <= function.most:
            raise FormulaError(f"{name} is written {function.signature}, but has {len(arguments)} arguments here.")
        if name == "TEXT" and arguments[1].kind == "text":
            arguments = (arguments[0], Node("text", _with_words_quoted(arguments[1].text)))
        return _node("call", name, *arguments)


def _with_words_quoted(pattern: str) -> str:
    """In `0 days`, a spreadsheet would read d, y and s as parts of a date. A pattern of digits has no date in it."""
    pieces = re.split(r'("[^"]*"|\\.|\[[^\]]*\]|[Ee][-+](?=[0#])|[Ss]\.0+|(?i:General))', pattern)
    if any(re.search("[0#?]", piece) for piece in pieces[::2]):
        pieces[::2] = [re.sub(r"[A-Za-z]+(?:/[A-Za-z]+)?|/[A-Za-z]+", r'"\g<0>"', piece) for piece in pieces[::2]]
    elif stray := re.search(r"(?i)[^\W\dymdhs\u0080-\uffff]", re.sub("(?i)AM/PM|A/P", "", " ".join(pieces[::2]))):
        raise FormulaError(f"the pattern of TEXT has the letter {stray[0]}. Put its words in doubled quotes.")
    return "".join(pieces)


@cache
def _parser(is_drawing: bool) -> Lark:
    return Lark(GRAMMAR, parser="lalr", transformer=_Build(is_drawing))
