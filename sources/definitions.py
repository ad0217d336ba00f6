"""What the team's file says that a source's tables mean."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from renderers.quantities.headings import split_unit
from renderers.widget import SpecError
from sources.queries.sql import columns_in, expression, is_aggregate, nodes
from sources.table import Join, Table


class Broken(Exception):
    """Starts with the key."""


@dataclass(frozen=True)
class Definitions:
    columns: Mapping[str, str] = field(default_factory=dict)
    measures: Mapping[str, str] = field(default_factory=dict)
    joins: Sequence[str] = ()
    where: str = ""
    query: str = ""

    def applied(self, tables: Sequence[Table]) -> tuple[list[Table], list[Broken]]:
        """The tables with all that fits them, and what does not."""
        found, mistakes = list(tables), []
        entries = [
            *((f"columns.{key}", _described, key, text) for key, text in self.columns.items()),
            *((f"measures.{key}", _measured, key, sql) for key, sql in self.measures.items()),
            *((f"joins.{at}", _joined, "", text) for at, text in enumerate(self.joins)),
        ]
        for path, apply, key, text in entries:
            try:
                for at, table in list(apply(found, key, text)):
                    found[at] = table
            except SpecError as error:
                mistakes.append(Broken(f"{path}: {error}"))
        return found, mistakes


def spellings(table: Table) -> dict[str, str]:
    """Each column's heading, by the ways of naming it in small letters."""
    names = [column.name for column in table.columns]
    return {split_unit(name)[0].lower(): name for name in names} | {name.lower(): name for name in names}


def _meant(tables: Sequence[Table], key: str) -> tuple[list[tuple[int, Table]], str]:
    """`orders.refund` is for one table, and `refund` for any."""
    own, _, name = key.partition(".")
    named = [(at, table) for at, table in enumerate(tables) if name and table.name.lower() == own.lower()]
    return (named, name) if named else (list(enumerate(tables)), key)


def _with(table: Table, **meaning: object) -> Table:
    return replace(table, meaning=replace(table.meaning, **meaning))  # type: ignore[arg-type]


def _described(tables: Sequence[Table], key: str, text: str) -> Iterator[tuple[int, Table]]:
    meant, name = _meant(tables, key)
    if not (having := [(at, table) for at, table in meant if name.lower() in spellings(table)]):
        raise SpecError(f"there is no column {name}.")
    for at, table in having:
        yield at, _with(table, columns=table.meaning.columns | {spellings(table)[name.lower()]: text})


def _measured(tables: Sequence[Table], key: str, sql: str) -> Iterator[tuple[int, Table]]:
    (meant, heading), tree = _meant(tables, key), expression(sql)
    parts, names = list(nodes(tree)), columns_in(tree)
    if any(part.get("class") in ("SUBQUERY", "WINDOW") for part in parts):
        raise SpecError("a measure cannot hold a subquery or a window. Put that in a source that is a query.")

    def measures(table: Table) -> set[str]:
        return {name.lower() for known in table.meaning.measures for name in (known, split_unit(known)[0])}

    having = [(at, table) for at, table in meant if len(meant) == 1 or names <= {*spellings(table), *measures(table)}]
    if len(having) != 1:
        problem = "several tables have" if having else "no table has"
        raise SpecError(f'{problem} its columns. Name the table in the key, as in "{meant[0][1].name}.{heading}".')
    [(at, table)] = having
    if split_unit(heading)[0].lower() in spellings(table):
        raise SpecError(f"{table.name} has a column of this name. Choose another.")
    if not (any(map(is_aggregate, parts)) or names & measures(table)):
        raise SpecError("a measure adds rows up, as sum(…) and count(…) do.")
    yield at, _with(table, measures=table.meaning.measures | {heading: sql})


def _joined(tables: Sequence[Table], _: str, text: str) -> Iterator[tuple[int, Table]]:
    tree, names = expression(text), [table.name.lower() for table in tables]
    tests = tree["children"] if tree["type"] == "CONJUNCTION_AND" else [tree]
    pairs = [[test.get(side, {}).get("column_names", ()) for side in ("left", "right")] for test in tests]
    if any(test["type"] != "COMPARE_EQUAL" for test in tests) or {len(it) for pair in pairs for it in pair} != {2}:
        raise SpecError("write it as `orders.customer = customers.id`, with AND between several columns.")
    own, other = sorted((table.lower() for table, _ in pairs[0]), key=lambda table: table not in names)
    ends = [sorted(pair, key=lambda end: end[0].lower() != own) for pair in pairs]
    if own not in names or any((near[0].lower(), far[0].lower()) != (own, other) for near, far in ends):
        raise SpecError("it must join a table of this source to one other table.")
    table = tables[at := names.index(own)]
    join = Join([near[1] for near, _ in ends], other, [far[1] for _, far in ends])
    yield at, _with(table, joins=[*(known for known in table.meaning.joins if known != join), join])
