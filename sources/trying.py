"""Runs each of the team's definitions at start-up, so that a broken one is named there and not in someone's answer."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import permutations

from renderers.widget import SpecError
from sources.declared import WHO, Declared, File, Query
from sources.definitions import Broken, spellings
from sources.files import copies
from sources.queries import query
from sources.queries.sql import columns_in, expression, is_aggregate, nodes, own_parts, parse, quoted, tables_in
from sources.table import Meaning, Table
from sources.team_tables import Person, TeamTables, bare
from sources.terms import FileError
from sources.workers import Unavailable

NOBODY = Person(WHO, None)

log = logging.getLogger("touchable")


def tried(sources: Sequence[Declared]) -> TeamTables:
    """All but the queries must be open. Raises Broken."""
    team = TeamTables(sources)
    for source in sources:
        _note_reads(team, source)
    try:
        ordered = list(TopologicalSorter(team.reads).static_order())
    except CycleError as error:
        names = [source.name for source in error.args[1]]
        raise Broken(f"{names[0]}: these sources read each other: {', '.join(names[1:])}.") from None
    for source in ordered:
        if isinstance(source, Query):
            _open(team, source)
        if source.mistakes:
            raise Broken(f"{source.name}.{source.mistakes[0]}")
        _try_where(team, source)
    for source in sources:
        _try_measures(team, source)
        _try_joins(team, source)
    for narrow, other in permutations(sources, 2):
        is_open = not (other.definitions.where or team.parameters(other) or any(team.groups_of(other)))
        if narrow.definitions.where and is_open and _has_same_rows(team, narrow, other):
            raise Broken(
                f"{other.name}: it would give everyone the rows that `where` keeps from them in {narrow.name}. "
                "Give it `where` too, or keep it to some `groups`."
            )
    _warn_of_open_children(team)
    return team


def _warn_of_open_children(team: TeamTables) -> None:
    personal = [source for source in team.sources if team.parameters(source)]
    parents = {table.meaning.identity: table.name for source in personal for table in source.copy().tables}
    for source in (source for source in team.sources if not (source.is_derived or any(team.groups_of(source)))):
        for table in source.copy().tables if parents else ():
            for parent in {parents[join.table] for join in table.meaning.joins if join.table in parents}:
                log.warning("%s refers to %s, which has `where`, but all its rows are everyone's.", table.name, parent)


@contextmanager
def _key(source: Declared, key: str) -> Iterator[None]:
    try:
        yield
    except (FileError, SpecError, Unavailable) as error:
        cause = str(error).removeprefix("it cannot be read: ").partition("\n\nLINE ")[0]
        raise Broken(f"{source.name}.{key}: {' '.join(cause.split())}") from None


def _note_reads(team: TeamTables, source: Declared) -> None:
    for key, read in (("query", parse), ("where", expression)):
        with _key(source, key):
            tree = read(text) if (text := getattr(source.definitions, key)) else {}
            if key == "query" and any(part.get("class") == "PARAMETER" for part in nodes(tree)):
                raise SpecError("only `where` can read a person's values, such as $user.")
            for name in tables_in(tree):
                if len(found := [other for other, _ in team.having(name, source)]) > 1:
                    raise SpecError(f"both {found[0].name} and {found[1].name} have a table {name}. Rename one.")
                team.reads[source] |= {*found} - {source}


def _open(team: TeamTables, source: Query) -> None:
    """A query that only leaves out some rows of one table has that table's descriptions, measures and joins."""
    unfiltered = replace(source, definitions=replace(source.definitions, where=""))
    with _key(source, "query"):
        made = team.derived(unfiltered, None, None, NOBODY)
    tree, meaning = parse(source.definitions.query), Meaning()
    is_whole = tree.get("select_list", [{}])[0].get("class") == "STAR" and not any(
        map(is_aggregate, tree["select_list"])
    )
    if is_whole and (found := team.having(tree["from_table"].get("table_name", "").lower(), source)):
        [(other, at)] = found
        read = other.copy().tables[at]
        is_changed = tree["cte_map"]["map"] or tree["select_list"][0]["replace_list"]
        if spellings(read).keys() <= spellings(made.tables[0]).keys() and not is_changed:
            meaning = replace(read.meaning, about="")
    # Its SQL may name what its readers are not to know.
    shown = (source.description or "a query") if source.has_own_rule else " ".join(source.definitions.query.split())
    meaning = replace(meaning, identity=source.name, query=shown)
    table = replace(bare(made.tables[0]), name=source.name, origin=source.name, meaning=meaning)
    source.hold(copies.Copy([table], made.folder))


def _try_where(team: TeamTables, source: Declared) -> None:
    """Of the tables that are alike in the columns that it names, one is enough."""
    if where := source.definitions.where:
        names = columns_in(expression(where))

        _require_own_columns(team, source)

        def named(table: Table) -> frozenset[tuple[str, str]]:
            headings = {heading for name, heading in spellings(table).items() if name in names}
            return frozenset((column.name, column.type) for column in table.columns if column.name in headings)

        for offered in {named(offered.table): offered for offered in team.offered(source, NOBODY)}.values():
            with _key(source, f"where, for {offered.table.name}" if len(source.names) > 1 else "where"):
                offered.copy()


def _require_own_columns(team: TeamTables, source: Declared) -> None:
    """In `id IN (SELECT id FROM t)`, SQL takes an `id` that t lacks from the outer row, and every row would pass."""
    outer = {name for table in source.copy().tables for name in spellings(table)}
    for select in (part for part in nodes(expression(source.definitions.where)) if "select_list" in part):
        read = [found for name in tables_in(select) for found in team.having(name, source)]
        own = {name for other, at in read for name in spellings(other.copy().tables[at])}
        for part in own_parts(select) if read else ():
            if len(names := part.get("column_names", ())) == 1 and names[0].lower() in outer - own:
                raise Broken(
                    f"{source.name}.where: the subquery's tables have no column {names[0]}. If the outer table's is "
                    "meant, put that table's name before it."
                )


def _try_measures(team: TeamTables, source: Declared) -> None:
    for offered in team.offered(source, NOBODY) if source.definitions.measures else ():
        for heading in offered.table.meaning.measures:
            with _key(source, f"measures.{heading}"):
                held, name = offered.copy(), quoted(offered.table.name)
                query.run(f"SELECT {quoted(heading)} FROM {name} WHERE false", held.tables, WHO, held=held)


def _try_joins(team: TeamTables, source: Declared) -> None:
    for at, text in enumerate(source.definitions.joins):
        names = {part["column_names"][0].lower() for part in nodes(expression(text)) if "column_names" in part}
        with _key(source, f"joins.{at}"):
            held = []
            for name in names:
                if not (
                    found := [(source, source.names.index(name))] if name in source.names else team.having(name, source)
                ):
                    raise SpecError(f"no source has a table {name}.")
                other, place = found[0]
                held.append(team.offered(other, NOBODY)[place].copy())
            tables = [bare(copy.tables[0]) for copy in held]  # these have no rows, and no database is asked
            query.run(f"SELECT {text} FROM {', '.join(map(quoted, names))}", tables, WHO)


def _has_same_rows(team: TeamTables, narrow: Declared, other: Declared) -> bool:
    if isinstance(narrow, Query):
        names = columns_in(expression(narrow.definitions.where))
        read = tables_in(parse(narrow.definitions.query))
        tables = [table for table in other.copy().tables if table.name.lower() in read]
        return other in team.reads[narrow] and any(len(read) == 1 or names & spellings(it).keys() for it in tables)
    if isinstance(narrow, File) and isinstance(other, File) and not (narrow.is_database or other.is_database):
        sheets = {narrow.choices.sheet, other.choices.sheet}
        return narrow.path.samefile(other.path) and (None in sheets or len(sheets) == 1)
    own, theirs = ({table.meaning.identity for table in source.copy().tables} for source in (narrow, other))
    return bool(own & theirs - {""})
