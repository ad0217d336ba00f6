import jsonschema
import pytest

from bench.replies import as_written
from renderers import forms
from renderers.check import check
from renderers.templates.template import builtin
from renderers.widget import Context
from tests.renderers.samples import SOURCES, SPECS


def objects(node):
    if isinstance(node, dict | list):
        if isinstance(node, dict) and node.get("type") == "object":
            yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from objects(child)


@pytest.mark.parametrize("name", forms.NAMES)
def test_a_schema_is_strict(name):
    schema = forms.get(name).schema(["table1"], [one for one in builtin().values() if one.form == name])
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object" and "oneOf" not in str(schema)
    for node in objects(schema):
        assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)


@pytest.mark.parametrize("name", SPECS)
def test_an_example_can_be_written_under_its_schema(name):
    spec = SPECS[name]
    schema = forms.get(spec["form"]).schema([spec["from"]] if "from" in spec else [])
    written = as_written(spec, schema)
    jsonschema.validate(written, schema)
    assert list(written)[-1] == "say"
    assert check(written | {"form": spec["form"]}, Context(SOURCES)).compiled == check(spec, Context(SOURCES)).compiled


def test_from_is_offered_only_with_sources():
    table = forms.get("table")
    assert list(table.schema()["properties"]) == ["title", "columns", "rows", "say"]
    assert table.schema(["sales"])["properties"]["from"]["enum"] == ["sales", None]
