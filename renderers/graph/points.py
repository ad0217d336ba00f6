"""Finds percent points that a formula takes for a fraction, as `1+tip` does with a tip of 15.

It follows each term of a formula, counting how many factors of 100 it still holds. A constant such as 1200 may be there
to cancel one, so a term has a set of possible counts, and is at fault only if none of them is zero.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from renderers import widget as graph
from renderers.formulas import sql_text
from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.parser import Node
from renderers.formulas.result_units import KEEP_FIRST
from renderers.quantities import formatting
from renderers.quantities.headings import split_unit

MAX_TERMS = 40
ADDED_TO_ONE = re.compile(r"\(1(?:\.0)?[-+]@\)")
COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")


class Term(NamedTuple):
    hundreds: frozenset[int]
    name: str = ""
    """A name in points that it holds."""
    is_growth: bool = False
    """It holds `1 + points`."""

    @property
    def is_raw(self) -> bool:
        return bool(self.name) and 0 not in self.hundreds


PLAIN = {Term(frozenset({0}))}


def in_query(sql: str, points: Iterable[str]) -> set[Term]:
    """The parameters in points that a query multiplies by, where it has no constant that could scale them."""
    found = set()
    for name in points:
        text = sql_text.arithmetic(sql, name)
        is_growth = bool(ADDED_TO_ONE.search(text))
        is_scaled = any(_hundreds(float(number)) != {0} for number in re.findall(r"\d*\.?\d+", text))
        if is_growth or (re.search(r"\*@|@\*", text) and not is_scaled):
            found.add(Term(frozenset({1}), name, is_growth))
    return found


def require_scaled(sql: str, points: Iterable[str], headings: Iterable[str]) -> None:
    """For the query of a table or a chart, after which no formula can divide."""
    is_money = any(formatting.currency_of(split_unit(heading)[1]) for heading in headings)
    if raw := sorted(term.name for term in in_query(sql, points) if term.is_growth or is_money):
        raise graph.SpecError(f"${raw[0]} is in percent points, so divide it by 100.")


def misuses(nodes: Mapping[str, graph.Node]) -> Iterator[str]:
    reader = _Reader(nodes)
    for name, node in nodes.items():
        if not node.tree:
            continue
        terms = reader.terms(node.tree)
        if node.unit != "%" and not (node.is_step and not node.unit):
            is_money = formatting.currency_of(node.unit)
            reader.raw |= {term.name for term in terms if term.is_raw and (term.is_growth or is_money)}
        where = "" if name.startswith("#") else f"{name}: "
        yield from (f"{where}{raw} is in percent points, so divide it by 100." for raw in sorted(reader.raw))
        yield from (
            f"{where}{mixed} is in points, but {text}% in a formula is a fraction. Write {text}."
            for mixed, text in reader.mixed
        )
        if reader.raw or reader.mixed:
            return


class _Reader:
    def __init__(self, nodes: Mapping[str, graph.Node]) -> None:
        self._points = {name for name, node in nodes.items() if node.unit == "%"}
        self._steps = {name: node.tree for name, node in nodes.items() if node.tree and not node.unit}
        self._known: dict[str, set[Term]] = {}
        self.raw: set[str] = set()
        self.mixed: set[tuple[str, str]] = set()

    def terms(self, node: Node) -> set[Term]:
        inner = [self.terms(child) for child in node.children]
        if node.kind in ("name", "column"):
            return self._of_name(node.text)
        if node.kind == "number":
            return {Term(_hundreds(float(node.text)))}
        if node.kind == "percent":
            return _product(inner[0], {Term(frozenset({1}))}, -1)
        if node.kind in ("group", "signed") or node.text in KEEP_FIRST - {"PREV"}:
            return inner[0] if inner else PLAIN
        if node.kind == "operator":
            return self._of_operator(node, *inner)
        if node.kind == "call" and FUNCTIONS[node.text].arguments[:1] == ("rate",):
            self.raw |= {term.name for term in inner[0] if term.is_raw}
        if node.kind == "call":
            self._read_texts(node, inner)
        if node.kind == "call" and node.text == "SUMPRODUCT":
            return reduce(lambda left, right: _product(left, right, 1), inner)
        if node.kind in ("call", "each") and node.text in ("IF", "IFS", "MIN", "MAX"):
            chosen = {"IF": inner[1:], "IFS": inner[1::2]}.get(node.text, inner)
            return {term for terms in chosen for term in terms if term.name} or PLAIN
        return PLAIN

    def _read_texts(self, call: Node, inner: list[set[Term]]) -> None:
        """A criterion such as ">10%" holds a fraction too, and the pattern "0%" multiplies by 100."""
        for terms, (before, text) in zip(inner, pairwise(call.children), strict=False):
            if text.kind != "text":
                continue
            if call.text == "TEXT" and "%" in re.sub(r'"[^"]*"|\\.', "", text.text):
                self.raw |= {term.name for term in terms if term.is_raw}
            percent = re.fullmatch(r"[<>=\s]*(-?[\d.]+)\s*%", text.text)
            if percent and "criterion" in FUNCTIONS[call.text].arguments and before.text in self._points:
                self.mixed.add((before.text, percent[1]))

    def _of_name(self, name: str) -> set[Term]:
        if name in self._points:
            return {Term(frozenset({1}), name)}
        if sql_text.is_query(name):
            return in_query(name, self._points) or PLAIN
        if name in self._steps and name not in self._known:
            self._known[name] = PLAIN  # through PREV, a step may lead back to itself
            self._known[name] = self.terms(self._steps[name])
        return self._known.get(name, PLAIN)

    def _of_operator(self, node: Node, left: set[Term], right: set[Term]) -> set[Term]:
        if node.text in ("*", "/"):
            return _product(left, right, 1 if node.text == "*" else -1)
        if node.text == "^":
            self.raw |= {term.name for term in left if term.is_raw and term.is_growth}
        if node.text not in ("+", "-", *COMPARISONS):
            return PLAIN
        for side, other in (node.children, node.children[::-1]):
            if (
                side.kind == "name"
                and side.text in self._points
                and other.kind == "percent"
                and other.children[0].kind == "number"
            ):
                self.mixed.add((side.text, other.children[0].text))
        adds_one = any(child.kind == "number" and float(child.text) == 1 for child in node.children)
        found = {term._replace(is_growth=term.is_growth or adds_one) for term in left | right if term.name}
        return PLAIN if node.text in COMPARISONS else found or PLAIN


def _hundreds(number: float) -> frozenset[int]:
    if number >= 100 and number % 25 == 0:
        return frozenset({0, 1, 2} if number % 10_000 == 0 else {0, 1})
    return frozenset({0, -1} if 0 < number <= 0.01 else {0})


def _product(left: set[Term], right: set[Term], power: int) -> set[Term]:
    found = {
        Term(
            frozenset(a + power * b for a in one.hundreds for b in other.hundreds),
            one.name or other.name,
            one.is_growth or other.is_growth,
        )
        for one in left
        for other in right
    }
    return found if len(found) <= MAX_TERMS and all(len(term.hundreds) <= MAX_TERMS for term in found) else PLAIN
