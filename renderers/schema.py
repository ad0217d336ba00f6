"""A form's pydantic model as the short, strict JSON Schema that a model is held to."""

import copy
from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel

from renderers.widget import Json

WRAPPER = "answer"
"""A strict schema's root must be one object, so a choice between a spec and templates sits under this key."""


def offer(model: type[BaseModel], sources: Sequence[str], templates: Sequence[Json]) -> Json:
    root = copy.deepcopy(_strict(model))
    definitions = root.pop("$defs", None)
    fields = root["properties"]
    if "from" in fields and sources:
        fields["from"] = {"type": ["string", "null"], "enum": [*sources, None]}
        fields["rows"] = _either([fields["rows"], {"type": "null"}])
    else:
        fields.pop("from", None)
    if "say" in fields:
        fields["say"] = fields.pop("say")  # last, so that it is written with the rest in view
    root = closed(fields)
    if templates:
        root = closed({WRAPPER: {"anyOf": [*templates, root]}})
    return root | ({"$defs": definitions} if definitions else {})


def unwrap(spec: Json) -> Json:
    inner = spec.get(WRAPPER)
    return inner | {key: spec[key] for key in spec if key != WRAPPER} if isinstance(inner, dict) else spec


def closed(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@cache
def _strict(model: type[BaseModel]) -> Json:
    """Keeps types and enums alone. Limits are left to the check, which can say why."""
    full = model.model_json_schema()
    shared: Json = {}

    def convert(node: Json) -> Json:
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            target = full["$defs"][name]
            if "properties" not in target or repr(full).count(repr(node["$ref"])) == 1:
                return convert(target)
            if name not in shared:
                shared[name] = {}  # a model may refer to itself
                shared[name] = convert(target)
            return {"$ref": node["$ref"]}
        if options := node.get("anyOf") or node.get("oneOf"):
            return _either([convert(option) for option in options])
        if "properties" in node:
            return closed({key: convert(one) for key, one in node["properties"].items() if not one.get("unlisted")})
        if node.get("type") == "array":
            items = node.get("prefixItems") or [node["items"]]
            return {"type": "array", "items": _either([convert(item) for item in items])}
        if "const" in node:
            return {"type": node["type"], "enum": [node["const"]]}
        return {key: node[key] for key in ("type", "enum") if key in node}

    root = convert(full)
    return root | ({"$defs": shared} if shared else {})


def _either(options: list[Json]) -> Json:
    """`anyOf`, with plain types folded into one list."""
    plain: list[Any] = []
    others: list[Json] = []
    for option in options:
        if option.keys() == {"type"}:
            plain += option["type"] if isinstance(option["type"], list) else [option["type"]]
        elif option not in others:
            others.append(option)
    types = [name for name in dict.fromkeys(plain) if name != "integer" or "number" not in plain]
    if types:
        others.append({"type": types if len(types) > 1 else types[0]})
    return others[0] if len(others) == 1 else {"anyOf": others}
