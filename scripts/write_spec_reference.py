"""Writes the reference parts of specs.md and formulas.md from the code.

python -m scripts.write_spec_reference
"""

import re
from pathlib import Path

from flows.turn import fill
from renderers import forms, markup, sentence
from renderers.answer import blocks, composer
from renderers.check import OURS
from renderers.forms import chart_types, compiling, grid
from renderers.formulas import engine, parser, program
from renderers.formulas.functions import FUNCTIONS, GROUPS
from renderers.widget import Json
from scripts.docstrings import Described
from scripts.write_reference import table
from sources import terms

PAGES = [Path(__file__).parent.parent / "docs" / name for name in ("specs.md", "formulas.md")]
TYPES = {"string": "text", "integer": "number", "boolean": "true or false"}


def kind(node: Json) -> str:
    if "$ref" in node:
        return f"*{node['$ref'].rpartition('/')[2]}*"
    if options := node.get("anyOf") or node.get("oneOf"):
        return " or ".join(dict.fromkeys(kind(option) for option in options if option.get("type") != "null"))
    if "enum" in node or "const" in node:
        return ", ".join(map(markup.code, node.get("enum") or [node["const"]]))
    if node["type"] == "array":
        least, most = node.get("minItems"), node.get("maxItems")
        count = "" if not most else f"{most}: " if least == most else f"up to {most}: "
        return f"[{count}{kind({'anyOf': node.get('prefixItems') or [node['items']]})}]"
    return str(TYPES.get(node["type"], node["type"]))


def fields(node: Json) -> str:
    rows = []
    for name, field in node["properties"].items():
        mark = " (required)" if name in node.get("required", ()) else " †" if field.get("unlisted") else ""
        is_ours = name in OURS and "$defs" in str(field) and name != "source"
        rows.append([f"`{name}`{mark}", "object" if is_ours else kind(field), field.get("description", "")])
    return table(["Field", "Type", "Meaning"], rows)


def named_by(node: Json, schema: Json) -> set[str]:
    """The parts that a spec's writer needs. Those that only the check fills in are left out."""
    written = [field for name, field in node.get("properties", {}).items() if name == "source" or name not in OURS]
    parts = set(re.findall(r"\$defs/(\w+)", str(written)))
    return parts.union(*(named_by(schema["$defs"][part], schema) for part in parts))


def form_reference() -> str:
    pieces, seen = [], []
    for name in forms.NAMES:
        schema = forms.get(name).model.model_json_schema(schema_generator=Described)
        pieces += [f"### `{name}`", schema.get("description", forms.get(name).summary), fields(schema)]
        for part, node in schema.get("$defs", {}).items():
            if part in named_by(schema, schema) and node not in seen:
                seen.append(node)
                pieces += [f"*{part}*. {node.get('description', '')}".strip(), fields(node)]
    return "\n\n".join(pieces)


def limits() -> str:
    rows = [
        ("An answer", f"{composer.MAX_BLOCKS} blocks, {composer.MAX_FIGURES} figures, {fill.MAX_REPAIRS} repairs"),
        ("A block", f"{blocks.MAX_CHARACTERS:,} characters"),
        ("Nesting of a spec", f"{compiling.MAX_NESTING} levels"),
        ("A table or chart", f"{grid.MAX_ROWS:,} rows, {grid.MAX_COLUMNS} columns, {grid.MAX_CELLS:,} cells"),
        ("A cell", f"{grid.MAX_CELL_LENGTH:,} characters"),
        ("A chart", f"{chart_types.MAX_SERIES} series, {chart_types.MAX_POINTS:,} points"),
        ("A schedule", f"{program.MAX_ROWS:,} rows"),
        ("A sentence", f"{sentence.MAX_FIGURES} figures"),
        ("A formula", f"{parser.MAX_LENGTH:,} characters, {parser.MAX_DEPTH} operations deep"),
        ("One run of a spec's formulas", f"{engine.MAX_SECONDS:g} s, {engine.MAX_BYTES >> 20} MB"),
        ("A file", f"{terms.MAX_WIDTH:,} columns; a workbook unpacks to at most {terms.MAX_UNPACKED >> 20} MB"),
    ]
    return table(["What", "Limit"], rows)


def functions() -> str:
    signatures = {
        group: [FUNCTIONS[one.partition("(")[0]].signature for one in text.split()] for group, text in GROUPS.items()
    }
    return table(
        ["Kind", "Functions"], [[group, ", ".join(map(markup.code, ones))] for group, ones in signatures.items()]
    )


def page(path: Path) -> str:
    parts = {"forms": form_reference, "limits": limits, "functions": functions}
    generated = r"(?s)(<!-- generated: (\w+) -->).*?(<!-- end -->)"
    return re.sub(generated, lambda m: f"{m[1]}\n\n{parts[m[2]]()}\n\n{m[3]}", path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(page(path), encoding="utf-8")
