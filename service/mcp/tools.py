"""The MCP tools: `render_<form>` for each form, and `assemble_document`."""

from functools import cache
from html import escape

from mcp import types

from renderers import forms
from renderers.check import OURS, check, markdown, payload
from renderers.output import document
from renderers.widget import Context, Json, SpecError, Widget

ASSEMBLE = "assemble_document"
_ASSEMBLE_FIELDS = {
    "title": "A few words that name it.",
    "description": "One sentence on what it shows.",
    "html": "A fragment with inline <style> and <script>, which uses no network.",
}


def view(form: str) -> str:
    """The resource in which an MCP Apps host draws a form."""
    return f"ui://touchable/{form}"


@cache
def offered() -> list[types.Tool]:
    fields = {name: {"type": "string", "description": text} for name, text in _ASSEMBLE_FIELDS.items()}
    assemble = "Makes a whole, offline HTML document of a fragment, with the design tokens and any library it uses."
    return [
        *(
            _tool(f"render_{f.name}", f.name, f"{f.summary}\n{f.prompt}", _schema(f.name))
            for f in map(forms.get, forms.NAMES)
        ),
        _tool(ASSEMBLE, "custom", assemble, {"type": "object", "properties": fields, "required": list(fields)}),
    ]


def _tool(name: str, form: str, description: str, schema: Json) -> types.Tool:
    return types.Tool(
        name=name,
        description=description,
        inputSchema=schema,
        annotations=types.ToolAnnotations(readOnlyHint=True, openWorldHint=False),
        _meta={"ui": {"resourceUri": view(form)}, "ui/resourceUri": view(form)},
    )


def _schema(form: str) -> Json:
    schema: Json = forms.get(form).model.model_json_schema()
    schema["properties"] = {k: v for k, v in schema["properties"].items() if k != "from" and not v.get("unlisted")}
    return schema


def call(name: str, arguments: Json) -> types.CallToolResult:
    try:
        if name == ASSEMBLE:
            spec = {"title": arguments.get("title"), "say": arguments.get("description"), "html": arguments.get("html")}
            widget = check(spec | {"form": "custom"}, Context())
            return _shown(widget, _assemble(widget))
        spec = {key: value for key, value in arguments.items() if key not in OURS}
        widget = check(spec | {"form": name.removeprefix("render_")}, Context())
    except SpecError as error:
        content: list[types.ContentBlock] = [types.TextContent(type="text", text="\n".join(error.reasons))]
        return types.CallToolResult(content=content, structuredContent={"errors": error.reasons}, isError=True)
    result = _shown(widget, f"{markdown(widget)}\n\n{widget.say}")
    result.structuredContent = {"form": widget.form, "values": widget.values, "say": widget.say}
    return result


def _shown(widget: Widget, text: str) -> types.CallToolResult:
    """The compiled spec goes in `_meta`, which a host hands to the view and keeps from its model."""
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=text)]
    return types.CallToolResult(content=content, _meta={"touchable/payload": payload(widget)})


def _assemble(widget: Widget) -> str:
    from renderers.forms.custom import fragment_page

    head, body = fragment_page(widget.spec)
    return (
        f'<!DOCTYPE html><html lang="{widget.language}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{document.policy("custom")}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f'<title>{escape(widget.spec.get("title", ""))}</title><meta name="description" content="{escape(widget.say)}">'
        f"{head}</head><body>{body}</body></html>"
    )
