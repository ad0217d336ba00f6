"""Where SQL meets formulas: a `(SELECT …)` in a formula, and a `$name` in a query."""

import re
from collections.abc import Callable, Iterator

_PART = r"(?:\[[^\[\]]+\]|[^\W\d]\w*)"
_INERT = r"""\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(?<!\w)\$(?P<tag>\w*)\$.*?\$(?P=tag)\$"""
"""Strings, quoted names and comments, in which neither a bracket nor a `$` means anything."""
PARAMETER = re.compile(rf"{_INERT}|(?<!\w)\$(?P<name>{_PART}(?:\.{_PART})?)", re.DOTALL)
BRACKET = re.compile(rf"{_INERT}|(?P<bracket>[()])", re.DOTALL)
OPENING = re.compile(r'"[^"\n]*"|(?P<query>\(\s*(?:select|with|from)\s)', re.IGNORECASE)


def is_query(name: str) -> bool:
    """A query in a formula is known by its whole text."""
    return name.startswith("(")


def queries_in(text: str) -> Iterator[slice]:
    """Each runs to its matching parenthesis."""
    at = 0
    while opening := OPENING.search(text, at):
        at = opening.end()
        if not opening["query"]:
            continue
        if (end := _closing(text, at)) is None:
            return
        yield slice(opening.start(), at := end)


def _closing(text: str, start: int) -> int | None:
    depth = 1
    for found in BRACKET.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(found["bracket"], 0)
        if not depth:
            return found.end()
    return None


def blanked(text: str) -> str:
    """The text at the same length, with nothing in its queries that could be taken for a bar, a keyword or a line."""
    for query in queries_in(text):
        text = text[: query.start] + "_" * (query.stop - query.start) + text[query.stop :]
    return text


def parameters(sql: str) -> list[str]:
    """The names after each `$`, spelled as a formula's are."""
    return list(dict.fromkeys(_name(found) for found in PARAMETER.finditer(sql) if found["name"]))


def with_parameters(sql: str, text_for: Callable[[str, str], str]) -> str:
    """`text_for` is given a parameter's name, and the few words before it."""

    def replaced(found: re.Match[str]) -> str:
        before = sql[max(0, found.start() - 40) : found.start()]
        return f" {text_for(_name(found), before)} " if found["name"] else found[0]

    return PARAMETER.sub(replaced, sql)


def arithmetic(sql: str, name: str) -> str:
    """The query with `@` for this parameter, and with no spaces, strings or comments."""
    return "".join(PARAMETER.sub(lambda found: "@" if found["name"] and _name(found) == name else "''", sql).split())


def _name(found: re.Match[str]) -> str:
    return found["name"].replace("[", "").replace("]", "").strip()
