"""Measures the checks on queries and the search among tables: `python -m scripts.spider_checks FOLDER`.

FOLDER is a copy of Spider, as for `spider_cases`, with tables.json too.
A fault counts only if it changes what the query gives.
"""

import copy
import json
import random
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from renderers.widget import Json, SpecError
from scripts.spider_cases import file_of
from sources import declared, describing
from sources.catalog import Catalog
from sources.queries.sql import nodes, parse, printed, quoted, tables_in
from sources.team_tables import Person, TeamTables

SLIPS = (str.lower, str.upper, str.title, "{} ".format, "{}s".format, lambda text: text.replace(" ", "_"))


def catalog_of(path: Path) -> Catalog:
    (source := declared.File(path.stem, "", frozenset(), path, schema="main")).open()
    catalog = Catalog({})
    for table, read in TeamTables([source]).offered(source, Person("", {})):
        catalog.add([table], "", "team", read)
    return catalog


def in_duckdb(query: str) -> str:
    """Spider puts text in double quotes."""
    return re.sub(r'"([^"]*)"', lambda found: "'" + found[1].replace("'", "''") + "'", query)


def respelled(sql: str, pick: random.Random) -> Iterator[str]:
    tree = copy.deepcopy(parse(sql))
    texts = [part["literal"] for part in nodes(tree) if part.get("literal", {}).get("kind") == "STRING"]
    if texts := [text for text in texts if re.search("[A-Za-z]", text.get("text", ""))]:
        text = pick.choice(texts)
        text["text"] = pick.choice(sorted({slip(text["text"]) for slip in SLIPS} - {text["text"]}))
        yield printed(tree)


def inflated(sql: str, catalog: Catalog) -> Iterator[list[str]]:
    """The query joined to each table that refers to its own, beside the same with no row repeated."""
    tree = parse(sql)
    if re.search(r"(?i)\b(sum|avg)\s*\(", sql) and (own := tree.get("from_table", {})).get("type") == "BASE_TABLE":
        [table] = (listed.table for name, listed in catalog.listed.items() if name.lower() == own["table_name"].lower())
        for name, listed in catalog.listed.items():
            for join in (join for join in listed.table.meaning.joins if join.table == table.meaning.identity):
                joined = (
                    f"FROM {quoted(table.name)} {own['alias']} JOIN (SELECT {distinct} {quoted(join.columns[0])} "
                    f"AS referred FROM {quoted(name)}) ON referred = {quoted(join.its_columns[0])}"
                    for distinct in ("", "DISTINCT")
                )
                yield [printed(tree | {"from_table": parse(source)["from_table"]}) for source in joined]


def checks(folder: Path, questions: list[Json]) -> None:
    counts, seconds, pick = Counter[str](), {False: 0.0, True: 0.0}, random.Random(1)
    for name in sorted({question["db_id"] for question in questions if file_of(folder, question["db_id"]).exists()}):
        catalog = catalog_of(file_of(folder, name))

        def rows(sql: str, catalog: Catalog = catalog) -> list[str]:
            return sorted(map(repr, catalog.query(sql).rows))

        for sql in sorted({in_duckdb(question["query"]) for question in questions if question["db_id"] == name}):
            counts["queries"] += 1
            with suppress(SpecError):
                right = rows(sql)
                for catalog.checks_queries in sorted((False, True), key=lambda _: pick.random()):
                    started = time.perf_counter()
                    catalog.query(sql)
                    seconds[catalog.checks_queries] += time.perf_counter() - started
                catalog.checks_queries = True
                counts["that DuckDB runs"] += 1
                if found := catalog.query(sql).findings:
                    counts[f"doubted for {found[0].kind}"] += 1
                    print(name, sql, found, file=sys.stderr)
                    continue
                faulty = [("spelling", wrong) for wrong in respelled(sql, pick) if rows(wrong) != right]
                faulty += [("repeats", wrong) for wrong, once in inflated(sql, catalog) if rows(wrong) != rows(once)]
                for kind, wrong in faulty:
                    counts[f"faults of {kind}"] += 1
                    counts[f"caught of {kind}"] += (
                        is_caught := kind in [it.kind for it in catalog.query(wrong).findings]
                    )
                    if not is_caught:
                        print("missed", name, wrong, file=sys.stderr)
    print(*(f"{what}: {count}" for what, count in counts.items()), sep="\n")
    print(f"time with the checks, against without: {seconds[True] / seconds[False]:.2f}")


def pooled(schemas: list[Json], path: Path) -> dict[tuple[str, str], str]:
    """Writes all the schemas as one. A table keeps its name, with a number if that is taken, and so gives no hint."""
    names, taken = {}, Counter[str]()
    with closing(sqlite3.connect(path)) as file:
        file.execute("BEGIN")
        for schema in schemas:
            tables, columns, own = schema["table_names_original"], schema["column_names_original"], []
            for table in tables:
                taken[table.lower()] += 1
                own.append(table if (number := taken[table.lower()]) == 1 else f"{table}__{number}")
                names[schema["db_id"], table.lower()] = own[-1]
            for at, name in enumerate(own):
                parts = [quoted(column) for table, column in columns if table == at]
                parts += [
                    f"FOREIGN KEY ({quoted(columns[near][1])}) "
                    f"REFERENCES {quoted(own[columns[far][0]])} ({quoted(columns[far][1])})"
                    for near, far in schema["foreign_keys"]
                    if columns[near][0] == at
                ]
                if not name.startswith("sqlite_"):
                    file.execute(f"CREATE TABLE {quoted(name)} ({', '.join(parts)})")
        file.commit()
    return names


def search(folder: Path, questions: list[Json]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        names = pooled(json.loads((folder / "tables.json").read_bytes()), path := Path(scratch, "pooled.sqlite"))
        catalog, found, longest = catalog_of(path), 0, 0
        for question in questions:
            read = (
                tables_in(parse(in_duckdb(question["query"]))) if catalog.is_query(in_duckdb(question["query"])) else []
            )
            told = describing.first(catalog, [question["question"]])
            found += bool(read) and all(f"\n- {quoted(names[question['db_id'], table])}" in told for table in read)
            longest = max(longest, len(told))
    print(
        f"of {len(catalog)} tables, all that are needed: {found} of {len(questions)}, in {longest:,} characters at most"
    )


if __name__ == "__main__":
    asked = json.loads(Path(sys.argv[1], "dev.json").read_bytes())
    checks(Path(sys.argv[1]), asked)
    search(Path(sys.argv[1]), asked)
