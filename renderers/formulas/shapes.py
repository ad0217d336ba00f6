"""Whether a formula gives one value, a list, or a value for each point of an axis."""

from collections.abc import Mapping

from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.parser import Node

Shape = frozenset[str]
ONE: Shape = frozenset()
LIST: Shape = frozenset({"list"})
PLOT: Shape = frozenset({"plot"})
SCHEDULE: Shape = frozenset({"schedule"})
SCENARIOS: Shape = frozenset({"scenarios"})


def shape(node: Node, known: Mapping[str, Shape]) -> Shape:
    if node.kind == "name":
        return known.get(node.text, ONE)
    found = LIST if node.kind == "array" else SCHEDULE if node.kind == "call" and node.text == "PREV" else ONE
    for place, child in enumerate(node.children):
        inner = shape(child, known)
        if takes_whole(node, place) and not inner & LIST:
            inner -= SCHEDULE | PLOT
        if takes_whole(node, place) or (node.kind == "call" and FUNCTIONS[node.text].gathers):
            inner -= LIST
        found |= inner
    return found


def takes_whole(node: Node, place: int) -> bool:
    return node.kind == "call" and FUNCTIONS[node.text].takes_whole(place, len(node.children))


def settle(formulas: Mapping[str, Node], given: Mapping[str, Shape]) -> dict[str, Shape]:
    """The shape of every name. Formulas may come in any order, and through PREV may lead back to themselves."""
    known = dict(given)
    for _ in range(len(formulas) + 1):
        before = dict(known)
        for name, tree in formulas.items():
            known[name] = shape(tree, known)
        if known == before:
            break
    return known
