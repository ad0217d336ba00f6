"""Finds the tables in JSON, however deep they lie, and makes columns of nested fields."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sources.files.reading.cells import is_year
from sources.queries.nesting import shape_of
from sources.queries.sql import apart
from sources.terms import MAX_WIDTH, FileError, Note

_SPACES = re.compile(r"\s*")


class Found(NamedTuple):
    name: str
    headings: list[str] | None
    """None for bare lists of cells, which are read as a sheet is."""
    rows: list[list[object]]
    lists: Mapping[str, object] = {}
    """The shape of each column that holds lists, as `from_json` takes it. Its cells are JSON."""


def tables(text: str, notes: list[Note]) -> list[Found]:
    values = list(_values(text))
    top, beside = values[0] if len(values) == 1 else values, list[str]()
    found = list(_within(top, "", beside))
    if not found and isinstance(top, dict) and top:
        return [_of_records("", [top])]
    if beside:
        notes.append(Note("above", text=", ".join(beside)[:200]))
    return [one for one in found if one.rows]


def _values(text: str) -> Iterator[Any]:
    """One value, or one on each line."""
    decoder, at = json.JSONDecoder(), 0
    try:
        while (at := _SPACES.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            yield value
    except (ValueError, RecursionError) as error:
        raise FileError(f"Malformed JSON: {error}.") from None


def _within(value: Any, name: str, beside: list[str], names: Sequence[list[str]] = ()) -> Iterator[Found]:
    """Adds to `beside` the values that belong to no table. `names` are the lists of text that lie next to it."""
    inner = list(value.values()) if isinstance(value, dict) else value
    items = [item for item in inner if item is not None] if isinstance(inner, list) else []
    are_records, are_rows = _all(items, dict), _all(items, list) and not any(map(_nests, items))
    if isinstance(value, list) and are_records:
        yield _of_records(name, items)
    elif isinstance(value, list) and are_rows:
        yield Found(name, _fitting(names, items), [[_cell(cell) for cell in row] for row in items])
    elif isinstance(value, list) and _are_even(items) and not any(_all(row, list) or _all(row, dict) for row in items):
        headings = _fitting(names, items) or (items.pop(0) if _all(items[0], str) else [""] * len(items[0]))
        yield _of_rows(name, [heading or f"column {at}" for at, heading in enumerate(headings, 1)], items)
    elif isinstance(value, dict) and len(items) == len(value) > 1 and _is_a_list_for_each_column(items):
        yield _of_rows(name, list(value), list(zip(*items, strict=True)))
    elif are_records and len(items) == len(value) and _are_columns(items):  # as pandas writes by default
        keys = list(items[0])
        is_numbered = keys == list(map(str, range(len(keys))))
        records = [({} if is_numbered else {"key": key}) | {at: value[at][key] for at in value} for key in keys]
        yield _of_records(name, records)
    elif are_records and len(items) > 1 and _are_alike(items):  # records by their keys
        yield _of_records(name, [{"_key" if "key" in one else "key": key} | one for key, one in value.items() if one])
    elif isinstance(value, dict):
        for key, one in value.items():
            yield from _within(one, key, beside, [*(some for some in items if _are_names(some)), *names])
    elif isinstance(value, list) and _nests(value):
        for one in value:
            yield from _within(one, name, beside, names)
    elif len(beside) < 20:
        beside.append(f"{name}: {_cell(value)}"[:60])


def _all(items: list[Any], kind: type) -> bool:
    return bool(items) and all(isinstance(one, kind) for one in items)


def _nests(items: list[Any]) -> bool:
    return any(isinstance(one, dict | list) for one in items)


def _are_even(items: list[Any]) -> bool:
    return _all(items, list) and len(set(map(len, items))) == 1


def _are_names(value: Any) -> bool:
    return isinstance(value, list) and _all(value, str)


def _fitting(names: Sequence[list[str]], rows: list[Any]) -> list[str] | None:
    return next((some for some in names if len(some) == len(rows[0])), None)


def _is_a_list_for_each_column(items: list[Any]) -> bool:
    """Not tables that happen to be as long as each other, nor rows beside their headings."""
    if not _are_even(items) or all(map(_nests, items)) or any(_all(one, dict) for one in items):
        return False
    return not any(_are_even(one) and _fitting(list(filter(_are_names, items)), one) for one in items)


def _are_columns(objects: list[dict[str, Any]]) -> bool:
    """All have the same keys, and those number the rows, or each object holds one type, and not all the same."""
    keys = list(objects[0])
    if not keys or any(list(column) != keys or dict in map(type, column.values()) for column in objects):
        return False
    are_texts = [{isinstance(cell, str) for cell in column.values() if cell is not None} for column in objects]
    is_typed = len(keys) > 1 and max(map(len, are_texts)) == 1 and {True} in are_texts and {False} in are_texts
    return is_typed or all(key.isdecimal() and not is_year(key) for key in keys)


def _are_alike(records: list[dict[str, Any]]) -> bool:
    shared = set(records[0]).intersection(*records)
    holds_a_table = any(isinstance(field, list) and _nests(field) for field in records[0].values())
    return 2 * len(shared) >= len(records[0]) > 0 and not holds_a_table


def _of_rows(name: str, headings: list[str], rows: Sequence[Sequence[object]]) -> Found:
    keys = apart(headings)
    return _of_records(name, [dict(zip(keys, row, strict=True)) for row in rows])


def _of_records(name: str, records: list[dict[str, Any]]) -> Found:
    flat = [dict(_fields(record, "")) for record in records]
    headings = list(dict.fromkeys(key for record in flat for key in record))
    if len(headings) > MAX_WIDTH:
        raise FileError(f"it has more than {MAX_WIDTH:,} columns.")
    # An object that is null in some records is no column of its own.
    parents = {key.rpartition(".")[0] for key in headings}
    headings = [key for key in headings if key not in parents or any(one.get(key) is not None for one in flat)]
    lists = {}
    for key in (key for key in headings if any(isinstance(record.get(key), list) for record in flat)):
        for record in flat:
            if not isinstance(record.get(key), list | None):
                record[key] = [record[key]]
        lists[key] = shape_of([record.get(key) for record in flat])
    return Found(name, headings, [[_cell(record.get(key)) for key in headings] for record in flat], lists)


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _cell(value: Any) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value
