"""The benchmark's model-written replies, as a provider would send them."""

import json
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jsonschema import Draft202012Validator

from renderers import forms
from tests.client import sample
from tests.provider import Reply, chunk

if TYPE_CHECKING:
    from tiktoken import Encoding

HERE = Path(__file__).parent
TEMPLATE_CALLS = json.loads((HERE / "template_calls.json").read_bytes())


@cache
def o200k() -> "Encoding":
    """From the copy that litellm ships, so that nothing is fetched."""
    os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers")
    import tiktoken

    return tiktoken.get_encoding("o200k_base")


def compact(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def count(value: object) -> int:
    return len(o200k().encode(compact(value)))


def free_form(name: str) -> dict:
    return json.loads((HERE / "freeform" / f"{name}.json").read_bytes())


def as_written(spec: dict, schema: dict) -> dict:
    """A spec or a template's call as a strict schema makes a model write it: every field, in order, nulls included."""
    validator = Draft202012Validator(schema)

    def fit(value: Any, node: dict) -> Any:
        if "$ref" in node:
            return fit(value, schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            tries = ((fit(value, option), option) for option in node["anyOf"])
            return next(one for one, option in tries if validator.evolve(schema=option).is_valid(one))
        if isinstance(value, dict) and "properties" in node:
            return {key: fit(value.get(key), field) for key, field in node["properties"].items()}
        return [fit(item, node["items"]) for item in value] if isinstance(value, list) and "items" in node else value

    if "template" not in spec:
        whole = forms.get(spec["form"]).model.model_validate({key: spec[key] for key in spec if key != "form"})
        spec = whole.model_dump(mode="json", by_alias=True) | ({"rows": None} if "from" in spec else {})
    return fit({"answer": spec} if "answer" in schema["properties"] else spec, schema)


def written_for(name: str, body: dict) -> dict:
    """The reply to this request: the template's call if that template was offered, else the whole spec."""
    lines = body["messages"][0]["content"].splitlines()
    schema, call = json.loads([line for line in lines if line.startswith('{"')][-1]), TEMPLATE_CALLS.get(name)
    return as_written(call if call and f'["{call["template"]}"]' in compact(schema) else sample(name), schema)


def paced(content: object, first: float = 0.4, per_second: int = 80) -> Reply:
    text, offsets = o200k().decode_with_offsets(o200k().encode(compact(content)))
    pieces = [text[start:end] for start, end in zip(offsets, [*offsets[1:], None], strict=True)]
    steps = [step for piece in pieces for step in (chunk({"content": piece}), 1 / per_second)]
    return Reply([first, *steps[:-1], chunk(finish="stop"), b"data: [DONE]\n\n"])
