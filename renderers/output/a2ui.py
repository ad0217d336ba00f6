"""A table as A2UI v0.9 operations, for an app that draws it with components of its own."""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from renderers.forms import grid
from renderers.language import pick
from renderers.widget import Json

BASIC = "https://a2ui.org/specification/v0_9/basic_catalog.json"
TABLES = "copilotkit://open-generative-ui-tables"
ACTIVITY = "a2ui-surface"
CHART_ACTION = "touchable_chart"
TABLE_PROPS = frozenset({"title", "columns", "rows", "source"})

TABLE_COLUMNS, TABLE_ROWS = 12, 200
TABLE_HEADING, TABLE_CELL, TABLE_SOURCE = 200, 2000, 1000
"""Past any of these, Open Intelligent UI's table shows an error."""
BASIC_ROWS, BASIC_WIDTH = 20, 90
"""The basic catalog has no table. Rows of text pass for one only while they are few and short."""


@dataclass(frozen=True)
class Catalog:
    id: str
    has_basic: bool
    table_props: frozenset[str]
    """What its `Table` takes. Empty if it has none, or one of another shape."""
    own: frozenset[str] = frozenset()
    """The names of the components that are not the basic ones."""

    @classmethod
    def read(cls, capabilities: str) -> "Catalog":
        """From the text in which CopilotKit describes the app's catalog."""
        named = re.search(r"^- (\S+)|(\w+://[^\s\"]+)", capabilities, re.MULTILINE)
        name = (named[1] or named[2]) if named else BASIC
        table = re.search(r"^ +- Table\b:?\s*", capabilities, re.MULTILINE)
        props = _props(capabilities[table.end() :]) if table else TABLE_PROPS if name == TABLES else frozenset()
        own = frozenset(re.findall(r"^ +- ([\w-]+):?$", capabilities, re.MULTILINE))
        return cls(name, name == BASIC or "Extends the basic catalog" in capabilities, props, own)


def _props(described: str) -> frozenset[str]:
    try:
        schema = json.JSONDecoder().raw_decode(described)[0]
        offered = schema["properties"]
        of_text = offered["columns"]["items"]["type"] == "string" and offered["rows"]["items"]["type"] == "array"
        return (
            TABLE_PROPS & offered.keys()
            if of_text and TABLE_PROPS.issuperset(schema.get("required", ()))
            else frozenset()
        )
    except ValueError:
        return TABLE_PROPS  # the app left its schemas out
    except (LookupError, TypeError):
        return frozenset()


def operations(catalog: Catalog, surface: str, view: Json, language: str, *, chart: bool) -> list[Json] | None:
    """For a table's view or draft. None if this catalog would draw it badly."""
    columns, rows = view.get("columns") or [], view.get("rows") or []
    if not 0 < len(columns) <= TABLE_COLUMNS or len(rows) > TABLE_ROWS:
        return None
    headings = [f"{c['label']} ({c['unit']})" if c["unit"] else c["label"] for c in columns]
    cells = [[grid.show(cell, column, language) for cell, column in zip(row, columns, strict=True)] for row in rows]
    title, source = view["title"], _source(view.get("source") or {}, language)
    texts = ([title, *headings], TABLE_HEADING), (chain(*cells), TABLE_CELL), ([source], TABLE_SOURCE)
    if catalog.table_props and all(_js_length(text) <= limit for group, limit in texts for text in group):
        props = {"title": title, "columns": headings, "rows": cells, "source": source}
        parts = [{"id": "table", "component": "Table", **{k: v for k, v in props.items() if k in catalog.table_props}}]
        top = ["table"]
    elif catalog.has_basic and len(rows) <= BASIC_ROWS and _width(headings, cells) <= BASIC_WIDTH:
        parts = [_text("title", title, "h3"), *_rows(headings, cells, [c["numeric"] for c in columns])]
        parts += [_text("source", source, "caption")] if source else []
        top = ["title", "table", *(["source"] if source else [])]
    else:
        return None
    if catalog.has_basic:
        button = _chart_button(surface, language) if chart else []
        parts = [{"id": "root", "component": "Column", "children": top + ["actions"] * chart}, *parts, *button]
    else:
        parts[0]["id"] = "root"
    return surface_of(catalog, surface, parts)


def surface_of(catalog: Catalog, surface: str, parts: list[Json]) -> list[Json]:
    return [
        {"version": "v0.9", "createSurface": {"surfaceId": surface, "catalogId": catalog.id}},
        {"version": "v0.9", "updateComponents": {"surfaceId": surface, "components": parts}},
    ]


def _rows(headings: Sequence[str], cells: Sequence[Sequence[str]], numeric: Sequence[bool]) -> list[Json]:
    """Row by row, so that a cell which wraps on a phone moves its whole row."""
    names = [f"row{line}" for line in range(len(cells) + 1)]
    parts: list[Json] = [
        {"id": "table", "component": "Column", "children": [names[0], "rule", *names[1:]]},
        {"id": "rule", "component": "Divider"},
    ]
    for name, row in zip(names, [headings, *cells], strict=True):
        boxes = [f"{name}-{at}" for at in range(len(row))]
        parts.append({"id": name, "component": "Row", "children": boxes})
        for box, text, is_number in zip(boxes, row, numeric, strict=True):
            align = "end" if is_number else "start"
            parts.append({"id": box, "component": "Column", "weight": 1, "align": align, "children": [f"{box}-text"]})
            parts.append(_text(f"{box}-text", text or "—", "caption" if row is headings else "body"))
    return parts


def _chart_button(surface: str, language: str) -> list[Json]:
    action = {"event": {"name": CHART_ACTION, "context": {"table": surface}}}
    return [
        {"id": "actions", "component": "Row", "children": ["chart"]},
        {"id": "chart", "component": "Button", "child": "chart-label", "action": action},
        _text("chart-label", pick(language, en="Show as a chart", ko="차트로 보기"), "body"),
    ]


def _text(name: str, text: str, variant: str) -> Json:
    return {"id": name, "component": "Text", "text": text, "variant": variant}


def _source(provenance: Json, language: str) -> str:
    cut = pick(language, en="more rows were cut", ko="나머지 행은 생략됨") if provenance.get("cut") else None
    origin = provenance.get("origin") and grid.credit(provenance, language)
    origin = grid.recalled(language) if provenance.get("recalled") else origin
    return " · ".join(filter(None, [origin, provenance.get("query"), cut]))


def _js_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _width(headings: Sequence[str], cells: Sequence[Sequence[str]]) -> int:
    """In Latin letters. CopilotKit gives every column the same width, and a margin."""

    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text[:BASIC_WIDTH])

    return len(headings) * (max(width(text) for row in (headings, *cells) for text in row) + 3)
