"""Prints the JSON Schema of what each form's view draws, from which web/types.mjs writes TypeScript types."""

import json
from typing import Any

from pydantic import create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from renderers import forms


class Untitled(GenerateJsonSchema):
    """A title on a field would become a type alias of its own."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def views() -> JsonSchemaValue:
    fields: dict[str, Any] = {name: view for name in forms.NAMES if (view := forms.get(name).view)}
    schema: JsonSchemaValue = create_model("Views", **fields).model_json_schema(schema_generator=Untitled)
    for view in fields.values():
        definition = schema["$defs"][view.__name__]
        definition["properties"]["title"] = {"type": "string"}  # the check adds it to every view
        definition["required"] = sorted({*definition.get("required", ()), "title"})
    return schema


if __name__ == "__main__":
    print(json.dumps(views()))
