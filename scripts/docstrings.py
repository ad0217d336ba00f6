"""Reads the docstrings of a model's fields. pydantic could, but would then parse their source at every start."""

import ast
import inspect
import textwrap
from itertools import pairwise

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema


def of_fields(model: type[BaseModel]) -> dict[str, str]:
    found: dict[str, str] = {}
    for own in reversed([base for base in model.__mro__ if getattr(base, "__pydantic_fields__", None)]):
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(own))).body
        for pair in pairwise([*ast.iter_child_nodes(definition), None]):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = inspect.cleandoc(text)
                case ast.AnnAssign(ast.Name(name)), _:
                    found.pop(name, None)
    return found


class Described(GenerateJsonSchema):
    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        node, model = super().model_schema(schema), schema["cls"]
        for name, text in of_fields(model).items():
            node["properties"][model.model_fields[name].alias or name]["description"] = text
        return node
