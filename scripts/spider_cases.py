"""Turns Spider's development set into cases for `touchable eval`: `python -m scripts.spider_cases FOLDER`.

Spider is by Yu and others (2018), under CC BY-SA 4.0: https://yale-lily.github.io/spider. FOLDER is a copy of it, with
dev.json and database/. This writes reporting.jsonl and tuning.jsonl there, from databases that the two do not share.
"""

import json
import random
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from renderers.widget import Json

SEED = 1
MOST_COLUMNS = 25
"""In all of a database's tables. A model on a CPU takes minutes to read a larger one's profile."""
REPORTING_DATABASES = 5
QUESTIONS_EACH = 12
ENDS_IN_ORDER_BY = re.compile(r"(?i)\border by\b(?:[^()]|\([^()]*\))*$")
COMPOUND = re.compile(r"(?i)\b(?:union|intersect|except)\b")


def file_of(folder: Path, name: str) -> Path:
    return folder / "database" / name / f"{name}.sqlite"


def rows_of(file: Path, query: str, *, backwards: bool = False) -> list[list[object]]:
    """`backwards` turns round every order that the query leaves open."""
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as database:
        if backwards and ENDS_IN_ORDER_BY.search(query) and not COMPOUND.search(query):
            database.create_function("later_first", 0, count(step=-1).__next__)
            query = re.sub(r"(?i)(\s+limit\s+\d+)?[\s;]*$", r", later_first()\1", query, count=1)
        else:
            database.execute(f"PRAGMA reverse_unordered_selects = {backwards}")
        return [list(row) for row in database.execute(query)]


def tables_of(file: Path) -> dict[str, int]:
    """Each with its number of columns."""
    query = "SELECT t.name, count(*) FROM sqlite_master t, pragma_table_info(t.name) WHERE t.type = 'table' GROUP BY 1"
    return {str(name): int(str(width)) for name, width in rows_of(file, query) if not str(name).startswith("sqlite_")}


def cases_of(folder: Path, name: str, questions: list[Json]) -> Iterator[Json]:
    """Leaves out a question whose gold query finds nothing, as many wrong ones would, or breaks a tie by chance."""
    file = file_of(folder, name)
    config = file.with_name("touchable.toml")
    config.write_text(f'[sources.{name}]\npath = "{file.name}"\ntables = {json.dumps(list(tables_of(file)))}\n')
    for number, question in enumerate(questions):
        if question["db_id"] != name:
            continue
        query = question["query"]
        rows, backwards = rows_of(file, query), rows_of(file, query, backwards=True)
        if any(cell for row in rows for cell in row) and sorted(map(_rounded, rows)) == sorted(
            map(_rounded, backwards)
        ):
            yield {
                "id": f"{name}-{number}",
                "form": "table",
                "prompt": question["question"],
                "config": config.relative_to(folder).as_posix(),
                "result": rows,
                "ordered": bool(ENDS_IN_ORDER_BY.search(query)) and rows == backwards,
                "working": query,
            }


def _rounded(row: list[object]) -> str:
    """A sum's last digits depend on the order of its terms."""
    return repr([f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row])


def main(folder: Path) -> None:
    questions = json.loads((folder / "dev.json").read_bytes())
    names = [name for name in sorted({one["db_id"] for one in questions}) if file_of(folder, name).exists()]
    names = [name for name in names if sum(tables_of(file_of(folder, name)).values()) <= MOST_COLUMNS]
    random.Random(SEED).shuffle(names)
    for part, chosen in {"reporting": names[:REPORTING_DATABASES], "tuning": names[REPORTING_DATABASES:]}.items():
        drawn, left = [], []
        for name in chosen:
            cases = list(cases_of(folder, name, questions))
            drawn += random.Random(SEED).sample(cases, min(len(cases), QUESTIONS_EACH))
            left += [case for case in cases if case not in drawn]
        if part == "reporting":  # the first draw has been read
            fresh = random.Random(SEED).sample(left, len(drawn))
            drawn = [case for case in left if case in fresh]
        (folder / f"{part}.jsonl").write_text("".join(json.dumps(case) + "\n" for case in drawn), "utf-8")
        print(f"{part}: {', '.join(chosen)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
