"""Finds the sums that a join inflates. An order that is joined to its three items is in the sum three times."""

from collections.abc import Iterator, Sequence

from renderers.widget import Finding, Json
from sources.queries.selects import Probe, Read, Select, last_name
from sources.queries.sql import expression, is_aggregate, own_parts, parse, printed, quoted, text_of

FIRST_ROWS = 5000
INFLATED = {"sum", "fsum", "kahan_sum", "avg", "mean", "favg", "count"}


def inflated(select: Select, rows: Probe) -> Iterator[Finding]:
    """Keys rule most joins out. For the others, the data is asked whether a row comes twice in one group."""
    for call in select.parts():
        given = [argument["expression"] for argument in call.get("arguments", ())]
        if not (is_aggregate(call) and call["function_name"].lower() in INFLATED) or call["distinct"]:
            continue
        if not (repeated := _repeatable(select, given)):
            continue
        source, numbers = _traced(select, given)
        tests = [text_of(test) for test in (select.node["where_clause"], call["filter"]) if test]
        tests.append(f"({text_of(given[0])}) IS NOT NULL")
        keys = [*(text_of(key) for key in select.grouped_by() if select.owners([key])), *numbers]
        cells = ", ".join(f"{key} AS k{at}" for at, key in enumerate(keys))
        joined = parse(f"SELECT {cells} WHERE ({') AND ('.join(tests)})") | {"from_table": source}
        if _has_twice(printed(select.alone(joined)), len(keys), rows):
            yield Finding("repeats", text_of(call), repeated)


def _has_twice(sql: str, width: int, rows: Probe) -> bool:
    """Most joins that repeat a row do so among their first, so those are tried alone."""
    for limit in (f"LIMIT {FIRST_ROWS}", ""):
        counted = (
            f"SELECT count(*) AS n FROM (FROM ({sql}) {limit}) GROUP BY {', '.join(f'k{at}' for at in range(width))}"
        )
        for most, seen in rows(parse(f"SELECT coalesce(max(n), 0), count(*) FROM ({counted})")):
            if int(most) > 1 or int(seen) < FIRST_ROWS:  # a database sends numbers as text
                return int(most) > 1
    return False


def may_repeat(select: Select, name: str) -> bool:
    """Whether a join may have put one row's value into several rows of this column of the result."""
    item = select.item(name.lower()) or expression(quoted(name))
    return not any(map(is_aggregate, own_parts(item))) and bool(_repeatable(select, [item]))


def numbered(select: Select, reads: Sequence[Read]) -> tuple[Json, list[str]]:
    """Its FROM with a number on each row of these tables, and the names of those numbers."""
    changed = {read: _with_numbers(read, _all_of(read), ["row_number() OVER ()"]) for read in reads}
    return _replaced(select.node["from_table"], changed), [name for _, names in changed.values() for name in names]


def _repeatable(select: Select, given: Sequence[Json]) -> list[str]:
    """The tables that these values come from, if keys leave it open that their rows repeat."""
    owners = select.owners(given)
    if owners and not select.has_once(owners):
        return [read.relation.name if read.relation else read.alias for read in owners]
    inner = [_repeatable(*found) for read in owners if (found := _followed(select, read, given))]
    return inner[0] if len(owners) == len(inner) == 1 else []


def _traced(select: Select, given: Sequence[Json]) -> tuple[Json, list[str]]:
    """As `numbered`, for the rows that these values first come from, through subqueries."""
    owners = select.owners(given)
    if len(owners) != 1 or not (found := _followed(select, owners[0], given)) or not found[0].owners(found[1]):
        return numbered(select, owners)
    source, numbers = _traced(*found)
    changed = _with_numbers(owners[0], found[0].node | {"from_table": source}, numbers)
    return _replaced(select.node["from_table"], {owners[0]: changed}), changed[1]


def _followed(select: Select, read: Read, given: Sequence[Json]) -> tuple[Select, list[Json]] | None:
    if not (inner := select.inner(read)):
        return None
    names = [last_name(part).lower() for value in given for part in own_parts(value) if select.owner(part) is read]
    return inner, [inner.item(name) or expression(quoted(name)) for name in names]


def _all_of(read: Read) -> Json:
    return parse("SELECT *") | {"from_table": read.node}


def _with_numbers(read: Read, rows: Json, numbers: Sequence[str]) -> tuple[Json, list[str]]:
    names = [f"{number} of {read.alias}".replace('"', "") for number in numbers]
    items = [expression(number) | {"alias": name} for number, name in zip(numbers, names, strict=True)]
    source = parse("FROM (SELECT 1)")["from_table"]
    inner = source["subquery"] | {"node": rows | {"select_list": [*rows["select_list"], *items]}}
    return source | {"alias": read.alias, "subquery": inner}, list(map(quoted, names))


def _replaced(source: Json, changed: dict[Read, tuple[Json, list[str]]]) -> Json:
    if source["type"] == "JOIN":
        return source | {side: _replaced(source[side], changed) for side in ("left", "right")}
    return next((new for read, (new, _) in changed.items() if read.node is source), source)
