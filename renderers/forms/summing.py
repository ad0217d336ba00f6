"""Which columns of a table have a sum that means something."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, combinations, pairwise

from renderers.forms.grid_nodes import spellings_of
from renderers.forms.reshaping import Computed
from renderers.formulas.parser import Node, parse
from renderers.formulas.shapes import takes_whole
from renderers.quantities.headings import split_unit
from renderers.widget import Scope, Source

NO_SUM = re.compile("[%‰/°℃℉]")
ROLLS_UP = re.compile(r"(?i)\b(rollup|cube|grouping\s+sets)\s*\(")
TOTAL = re.compile(r"(?i)\b(sub)?total|[합총소]계")
TRIED_ROWS = 200


def adding(shown: Source, computed: Sequence[Computed]) -> list[bool]:
    """The sum of rates, of a query's averages or of unit prices means nothing."""
    lacking = shown.no_sum | {heading for heading in shown.columns if NO_SUM.search(split_unit(heading)[1])}
    lacking |= _rates(shown, lacking | without_a_sum(shown.columns, computed, lacking))
    lacking |= without_a_sum(shown.columns, computed, lacking)
    lacking -= {column.label for column in computed if _is_a_share(column.formula)}
    return [kind == "quantity" and name not in lacking for name, kind in zip(shown.columns, shown.kinds, strict=True)]


def holds_totals(shown: Source) -> bool:
    """Some rows sum up others. A query may say so. Else a row must add up, and be named a total or be joined on."""
    if ROLLS_UP.search(shown.query or ""):
        return True
    is_union = bool(re.search(r"(?i)\bunion\b", shown.query or ""))
    named = [at for at, row in enumerate(shown.rows) if isinstance(row[0], str) and TOTAL.search(row[0])][:TRIED_ROWS]
    for cells in zip(*shown.rows, strict=True) if is_union or named else ():
        values = [cell if type(cell) in (int, float) else 0 for cell in cells]
        whole, above = sum(values), list(accumulate(values, initial=0))
        pairs = [(values[at], whole - values[at]) for at in (range(len(values)) if is_union else named)]
        pairs += [(values[at], above[at] - above[last + 1]) for last, at in pairwise([-1, *named])]
        if any(value and math.isclose(value, others) for value, others in pairs):
            return True
    return False


def with_totals(scope: Scope) -> Scope:
    """Its columns say that some of their rows sum up others, so that no formula adds those again."""
    nodes = {name: replace(node, has_totals=node.is_column or node.is_step) for name, node in scope.nodes.items()}
    return replace(scope, nodes=nodes)


def with_overlaps(scope: Scope, found: Source) -> Scope:
    names = found.no_sum & scope.nodes.keys()
    marked = {name: replace(scope.nodes[name], overlaps=partial(found.overlaps, name)) for name in names}
    return replace(scope, nodes={**scope.nodes, **marked})


def without_a_sum(headings: Sequence[str], computed: Sequence[Computed], known: frozenset[str]) -> frozenset[str]:
    """The computed columns that have none. One that reads itself, as a running total does, is among them."""
    spellings = spellings_of(headings) | {column.name: column.label for column in computed}
    lacking = {column.label for column in computed}
    for column in [*computed, *computed]:  # a formula may read a later one
        adds = {name.casefold(): heading not in lacking | known for name, heading in spellings.items()}
        if _adds(parse(column.formula).renamed(str.casefold), adds):
            lacking.discard(column.label)
    return frozenset(lacking)


def _adds(node: Node, columns: Mapping[str, bool]) -> bool:
    """A name that is none of the `columns` is the same in every row, like a number."""
    if node.kind == "name":
        return columns.get(node.text, True)
    varying = {at: child for at, child in enumerate(node.children) if child.names & columns.keys()}
    if any(takes_whole(node, at) for at in varying):
        return False
    operator = node.text if node.kind == "operator" and varying else ""
    if operator == "/" and 1 in varying:
        is_by_total = varying[1].text == "SUM" and takes_whole(varying[1], 0)
        return is_by_total and _adds(node.children[0], columns)
    adds = [_adds(child, columns) for child in varying.values()]
    return any(adds) if operator == "*" else operator in ("=", "<>", "<", "<=", ">", ">=") or all(adds)


def _is_a_share(formula: str) -> bool:
    """`x/SUM(x)`, perhaps as a percent. Its rows add up to the whole."""
    node = parse(formula)
    parts = [(part.kind, part.text.upper()) for part in node.walk() if part.kind not in ("number", "group")]
    shape = [part for part in parts if part != ("operator", "*")]
    name = ("name", min(node.names, default="").upper())
    return shape == [("operator", "/"), name, ("call", "SUM"), name]


def _rates(shown: Source, known: frozenset[str]) -> set[str]:
    """Where one column is the product of two others in every row, one of those is an amount for each of the other.

    That is the one that is `known` to be, or else the one with the product's unit. If neither tells, neither is summed.
    """
    places = [at for at, kind in enumerate(shown.kinds) if kind == "quantity"]
    rows = [row for row in shown.rows[:TRIED_ROWS] if all(type(row[at]) in (int, float) for at in places)]
    columns = {at: [float(row[at] or 0) for row in rows] for at in places}
    # A column of ones or of zeros would make any other a product.
    varied = [at for at in places if set(columns[at]) - {0, 1}] if len(rows) > 1 else []
    found = set[str]()
    for left, right in combinations(varied, 2) if len(varied) <= 20 else ():
        products = [a * b for a, b in zip(columns[left], columns[right], strict=True)]
        for total in set(varied) - {left, right}:
            pairs = zip(products, columns[total], strict=True)
            if all(math.isclose(product, cell, rel_tol=1e-9, abs_tol=0.005) for product, cell in pairs):
                unit, factors = split_unit(shown.columns[total])[1], [shown.columns[left], shown.columns[right]]
                alike = [name for name in factors if unit and split_unit(name)[1] == unit]
                found.update(known.intersection(factors) or alike or factors)
    return found
