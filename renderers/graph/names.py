"""What a name means, where it is none of a block's own. Formulas, queries and figures all ask here."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from renderers.formulas import shapes
from renderers.formulas.parser import FormulaError
from renderers.formulas.program import resolve, unknown
from renderers.quantities.headings import less_brackets, split_unit
from renderers.widget import ROWS, Context, Node, Placed, Ref, Scope

CONSTANTS = {"π": math.pi}
MOST_SEARCHED = 6
"""The earlier widgets in which an unknown name is sought, for a hint."""
RESTS_ON_LOST = "it rests on a block that failed its check."


class NotYet(Exception):
    """A block that is still to come, or to be repaired, could change what a name means."""


class Found(NamedTuple):
    node: Node
    ref: Ref | None = None
    """Where it is in this answer. An earlier answer's value is frozen, and has no place."""
    scope: Scope | None = None


def find(written: str, context: Context, later: Sequence[Placed] | None = ()) -> Found:
    """Earlier blocks come nearest first. Prose also sees the `later` ones, which are None until all have come.

    Raises FormulaError or NotYet.
    """
    qualifier, _, name = written.partition(".")
    blocks = [*context.before, *(later or ())]
    if name and (named := next((block for block in blocks if block.name == qualifier), None)):
        return _only(written, _in_block(named, name), _scopes(named))
    if name and qualifier in context.earlier:
        scopes = context.earlier[qualifier][qualifier].scopes
        return _only(written, _in_scopes(qualifier, scopes, name), scopes)._replace(ref=None)
    for block in reversed(context.before):
        if found := _in_block(block, written):
            return _only(written, found, ())
    if later is None:
        raise NotYet
    if not (found := [place for block in later for place in _in_block(block, written)]) and written in CONSTANTS:
        return Found(Node("formula", value=lambda: CONSTANTS[written]))
    searched = [scope for block in blocks for scope in _scopes(block)]
    return _only(written, found, searched, "" if found else _hint(written, context))


def at(ref: Ref, context: Context) -> Found:
    """The node that a name was found to mean before. Raises FormulaError or NotYet."""
    block = block_named(ref.block, context)
    scopes = _scopes(block) if block else ()
    if ref.part >= len(scopes) or ref.name not in scopes[ref.part].nodes:
        raise FormulaError(f"it reads {ref.name.lstrip('#')}, which {ref.block} no longer has.")
    return Found(scopes[ref.part].nodes[ref.name], ref, scopes[ref.part])


def require_readable(written: str, shape: shapes.Shape) -> None:
    """From another block, a name must be one value or one list."""
    if shape & shapes.PLOT:
        raise FormulaError(
            f"{written} is a curve, which has no one value and no rows. "
            "Use a result, or write its formula with one value in place of the axis."
        )
    if shape & shapes.SCENARIOS and shape - shapes.SCENARIOS:
        raise FormulaError(f"{written} has rows in each scenario. Make a result of it in its block, and use that.")


def block_named(name: str, context: Context) -> Placed | None:
    """The block of this answer whose rows a query or `from:` names. Raises FormulaError or NotYet."""
    block = next((block for block in context.before if block.name.casefold() == name.casefold()), None)
    if block:
        _scopes(block)
    return block


def _hint(written: str, context: Context) -> str:
    for name in [*context.earlier][::-1][:MOST_SEARCHED]:
        if _in_scopes(name, context.earlier[name][name].scopes, written):
            return f" For the one of an earlier answer, write {name}.{written}."
    return ""


def _scopes(block: Placed) -> Sequence[Scope]:
    """A name must not be sought past a block that failed, where it could be found with another meaning."""
    if block.is_lost:
        raise FormulaError(RESTS_ON_LOST)
    if not block.widget:
        raise NotYet
    return block.widget.scopes


def _in_block(block: Placed, written: str) -> list[Found]:
    return _in_scopes(block.name, _scopes(block), written)


def _in_scopes(block: str, scopes: Sequence[Scope], written: str) -> list[Found]:
    """A name may follow a title, as in `[By team].Cost`."""
    found = []
    for part, scope in enumerate(scopes):
        titled = (
            written[dot.end() :] for dot in re.finditer(r"\.", written) if _is_title(written[: dot.start()], scope)
        )
        if name := next(filter(None, (resolve(text, scope.spellings) for text in (written, *titled))), None):
            found.append(Found(scope.nodes[name], Ref(block, part, name), scope))
    return found


def _is_title(text: str, scope: Scope) -> bool:
    return re.sub(r"[\W_]+", "", text).casefold() == re.sub(r"[\W_]+", "", scope.title).casefold()


def _in_place_of_a_series(written: str, scope: Scope) -> str:
    """What `by:` makes has no name, since that would come and go with the data, and could hide another block's."""
    columns = {name: node for name, node in scope.nodes.items() if node.is_column}
    shown = scope.nodes[ROWS].value().columns if columns and ROWS in scope.nodes else ()
    if not (heading := resolve(written, {text: one for one in shown for text in (one, less_brackets(one))})):
        return ""
    group, _, measure = split_unit(heading)[0].partition(": ")
    groups, spread = {split_unit(one)[0].partition(": ")[0] for one in shown}, [n for n in columns if n not in shown]
    for by in spread:
        cells = {str(cell) for cell in columns[by].value() if cell not in (None, "")}
        if group in cells and cells <= groups and (others := [name for name in spread if name != by]):
            sums = f'SUMIFS([{scope.spellings.get(measure, others[-1])}],[{by}],"={group}")'
            return (
                f"{written} is a value of {by}, and formulas read the rows as they were before `by:`. "
                f"For its sum write {sums}. AVERAGEIFS, MAXIFS and MINIFS go alike."
            )
    return ""


def _only(written: str, found: list[Found], searched: Sequence[Scope], hint: str = "") -> Found:
    if not found:
        if instead := next(filter(None, (_in_place_of_a_series(written, scope) for scope in searched)), ""):
            raise FormulaError(instead)
        known = {spelling: name for scope in searched for spelling, name in scope.spellings.items()}
        raise unknown(written, known, hint)
    if len(found) > 1:
        title = found[0].scope.title if found[0].scope else ""
        example = f" Say which, as in [{title}].[{written}]." if title else ""
        raise FormulaError(f"{written} is a name in {len(found)} places.{example}")
    return found[0]
