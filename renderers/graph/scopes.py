"""A block's formulas as nodes of the graph."""

from collections.abc import Collection
from functools import cache, partial
from typing import Any

from renderers.formulas.program import Program
from renderers.formulas.shapes import SCENARIOS
from renderers.graph.links import Links
from renderers.widget import Node


def nodes_of(program: Program, links: Links, inputs: Collection[str] = ()) -> dict[str, Node]:
    """Every name of the program, and all that it holds from elsewhere. A formula with no name gets a number."""

    def node(name: str, **more: Any) -> Node:
        return Node(
            "input" if name in inputs else "formula",
            value=cache(partial(_value, program, name)),
            unit=program.units.get(name, ""),
            shape=program.shapes.get(name, frozenset()),
            **more,
        )

    nodes = {name: node(name, reads=frozenset(program.reads.get(name, ()))) for name in program.own.values()}
    for place, formula in enumerate(program.formulas):
        reads = program.reads.get(formula.name) or formula.tree.names
        name = formula.name or f"#{formula.path}"
        is_step = name == f"#{place}"  # the program made it, for a function that takes a whole column
        nodes[name] = node(name, reads=frozenset(reads), tree=formula.tree, is_step=is_step)
    return nodes | links.nodes


def _value(program: Program, name: str) -> Any:
    if name in program.values:
        return program.values[name]
    found = [value for [value] in program.run([["value", name]])]
    return found if program.shapes.get(name, frozenset()) & SCENARIOS else found[0]
