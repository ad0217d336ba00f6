"""Writes the team's measures out in a query, so that each counts a row of its table once in a group.

With `revenue = sum(amount)`, `SELECT revenue FROM orders` becomes `SELECT sum(orders.amount) FROM orders`. Where a join
may repeat an order, the joined rows are numbered within each order and group, and only the first is added.
"""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence

from renderers.quantities.headings import split_unit
from renderers.widget import Json, SpecError
from sources.queries.repeats import numbered
from sources.queries.selects import Read, Select, Tables, last_name, selects_in
from sources.queries.sql import expression, is_aggregate, name_in, own_parts, parse, printed, quoted, text_of, tokens
from sources.queries.summing import FIRST
from sources.table import Relation, Table

JOINED = "joined rows"


def of(relation: Relation | None) -> dict[str, tuple[str, str]]:
    """Each one's heading and SQL, by both ways of naming it in small letters: with its unit and without."""
    measures = relation.meaning.measures if isinstance(relation, Table) else {}
    return {name.lower(): pair for pair in measures.items() for name in (pair[0], split_unit(pair[0])[0])}


def named_in(queries: Sequence[str], relations: Sequence[Relation]) -> list[str]:
    """The SQL of the measures whose names are in these queries, and of those that they rest on."""
    defined = {(name, sql) for relation in relations for name, (_, sql) in of(relation).items()}
    texts = list(queries) if defined else []
    for text in texts:
        names = set(map(name_in, tokens(text)))
        texts += sorted({sql for name, sql in defined if name in names} - {*texts[len(queries) :]})
    return texts[len(queries) :]


def written_out(sql: str, tables: Tables, respelled: Callable[[str], str], used: dict[str, str]) -> str:
    """`used` gains the SQL of each measure that the query names, by its heading."""
    tree = copy.deepcopy(parse(sql))
    for select in selects_in(tree, tables):
        added: list[tuple[Json, Read]] = []
        for item in select.node["select_list"]:
            if not item["alias"] and any(_measured(select, part) for part in own_parts(item)):
                item["alias"] = last_name(_bare(select, item)) or text_of(item)
        for call, reference, read in list(_uses(select)):
            test = call.get("filter")
            _become(call, _formula(last_name(reference).lower(), read, respelled, used, ()))
            for aggregate in list(filter(is_aggregate, own_parts(call))):
                _narrow(aggregate, test)
                added.append((aggregate, read))
        if unsure := [(call, read) for call, read in added if read.is_optional or not select.has_once([read])]:
            _count_once(select, unsure)
    return sql if tree == parse(sql) else printed(tree)


def _measured(select: Select, reference: Json) -> Read | None:
    """The table whose measure this names. A column goes first, and so does what the query itself gives that name."""
    *table, name = (part.lower() for part in reference.get("column_names", [""]))
    having = [read for read in select.reads if name in of(read.relation) and table[-1:] in ([], [read.alias])]
    if not having or select.owner(reference):
        return None
    if not table and (item := select.item(name)) and all(last_name(part).lower() != name for part in own_parts(item)):
        return None
    if len(having) > 1:
        raise SpecError(f"Several tables have the measure {name}. Write {having[0].alias}.{name}, or another's.")
    return having[0]


def _bare(select: Select, part: Json) -> Json:
    """Models write `sum(revenue)` out of habit, and mean the measure."""
    given = [argument["expression"] for argument in part.get("arguments", ())]
    is_sum = is_aggregate(part) and part["function_name"].lower() == "sum" and not part["distinct"]
    return given[0] if is_sum and len(given) == 1 and _measured(select, given[0]) else part


def _uses(select: Select) -> Iterator[tuple[Json, Json, Read]]:
    """What is to be replaced, the name within that, and the table."""
    sorted_by = [order["expression"] for modifier in select.node["modifiers"] for order in modifier.get("orders", ())]
    done = [key for key in sorted_by if len(key.get("column_names", ())) == 1 and select.item(last_name(key).lower())]
    for part in select.parts():
        if any(part is other for other in done):
            continue
        if read := _measured(select, reference := _bare(select, part)):
            done.append(reference)
            yield part, reference, read
        elif is_aggregate(part) and (inner := [one for one in own_parts(part) if _measured(select, one)]):
            name = last_name(inner[0])
            raise SpecError(
                f"The measure {name} already adds rows up, so it cannot stand in {part['function_name']}(). For some "
                f"rows, write sum({name}) FILTER (WHERE …). Otherwise group it in a WITH clause first."
            )


def _formula(
    name: str, read: Read, respelled: Callable[[str], str], used: dict[str, str], within: tuple[str, ...]
) -> Json:
    measures: Mapping[str, tuple[str, str]] = of(read.relation)
    heading, sql = measures[name]
    if heading in within:
        raise SpecError(f"The measure {heading} rests on itself.")
    used[heading], formula = sql, expression(respelled(sql))
    for part in [part for part in own_parts(formula) if last_name(part)]:
        if (inner := last_name(part).lower()) in read.types:
            part["column_names"] = [read.alias, last_name(part)]
        elif inner in measures:
            _become(part, _formula(inner, read, respelled, used, (*within, heading)))
    return formula


def _count_once(select: Select, calls: list[tuple[Json, Read]]) -> None:
    node, reads = select.node, list(dict.fromkeys(read for _, read in calls))
    if len(node["group_sets"]) > 1:
        raise SpecError(
            f"This join may repeat rows of {reads[0].alias}, so its measures cannot have subtotals here. "
            "Leave out ROLLUP, or write each level as a query of its own."
        )
    (source, numbers), keys, items = numbered(select, reads), list(map(text_of, select.grouped_by())), dict[str, Json]()
    rows = parse("SELECT 1") | {"from_table": source, "where_clause": node["where_clause"]}
    node["where_clause"] = None
    for item in node["select_list"]:
        item["alias"] = item["alias"] or last_name(item) or text_of(item)
    for part, owner in [(part, select.owner(part)) for part in select.parts()]:
        if owner:
            name, is_bare = last_name(part).lower(), len(part["column_names"]) == 1
            own = name if is_bare or sum(name in read.types for read in select.reads) == 1 else f"{owner.alias}.{name}"
            items[own] = part | {"alias": own}
            part["column_names"] = [own] if is_bare else [JOINED, own]
    for read, number in zip(reads, numbers, strict=True):
        is_first = f"{number} IS NOT NULL AND row_number() OVER (PARTITION BY {', '.join([number, *keys])}) = 1"
        items[name] = expression(is_first) | {"alias": (name := FIRST + read.alias)}
    for call, read in calls:
        _narrow(call, expression(quoted(FIRST + read.alias)))
    inner = printed(rows | {"select_list": list(items.values())})
    node["from_table"] = copy.deepcopy(parse(f"FROM ({inner}) {quoted(JOINED)}")["from_table"])


def _narrow(call: Json, test: Json | None) -> None:
    if test:
        both = expression("a AND b") | {"children": [call["filter"], copy.deepcopy(test)]}
        call["filter"] = both if call["filter"] else copy.deepcopy(test)


def _become(part: Json, other: Json) -> None:
    alias = part["alias"]
    part.clear()
    part.update(other, alias=alias)
