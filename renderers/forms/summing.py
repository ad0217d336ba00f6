"""Which columns of a table have a sum that means something."""

import math
import re
from collections.abc import Sequence
from itertools import combinations

from renderers.forms.reshaping import Computed
from renderers.formulas.parser import parse
from renderers.quantities.headings import split_unit
from renderers.widget import Source

NO_SUM = re.compile("[%‰/°℃℉]")
TRIED_ROWS = 200


def adding(shown: Source, computed: Sequence[Computed]) -> list[bool]:
    """The sum of rates, of a query's averages or of unit prices means nothing."""
    lacking = shown.no_sum | {column.label for column in computed if _is_a_ratio(column.formula)}
    lacking |= {heading for heading in shown.columns if NO_SUM.search(split_unit(heading)[1])}
    lacking -= {column.label for column in computed if _is_a_share(column.formula)}
    lacking |= _rates(shown, lacking)
    return [kind == "quantity" and name not in lacking for name, kind in zip(shown.columns, shown.kinds, strict=True)]


def _is_a_ratio(formula: str) -> bool:
    """It divides by a column, so its rows do not add up. Dividing by a number keeps a sum true."""
    divisions = (node for node in parse(formula).walk() if (node.kind, node.text) == ("operator", "/"))
    return any(node.children[1].names for node in divisions)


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
