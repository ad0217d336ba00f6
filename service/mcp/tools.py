"""The MCP tools: `render_answer`, `assemble_document` and `read_guide`."""

from functools import cache
from html import escape

from mcp import types

from renderers import forms
from renderers.answer.carrying import carrying
from renderers.check import check, payload
from renderers.forms.custom import fragment_page
from renderers.grounding.errors import on_its_own
from renderers.output import document, saved_answer
from renderers.output.images import defused
from renderers.output.markdown import whole
from renderers.widget import Context, Json, SpecError, Widget
from service.mcp import guides
from service.team.team_file import theme_tokens
from sources.catalog import of_files

ANSWER = "render_answer"
ASSEMBLE = "assemble_document"
GUIDE = "read_guide"
VIEWS = {ANSWER: document.ANSWER, ASSEMBLE: "custom"}
"""The frame that draws each tool's result."""
_ASSEMBLE_FIELDS = {
    "title": "A few words that name it.",
    "description": "One sentence on what it shows.",
    "html": "A fragment with inline <style> and <script>, which uses no network.",
}


def view(tool: str) -> str:
    """The resource in which an MCP Apps host draws a tool's result."""
    return f"ui://touchable/{VIEWS[tool]}"


@cache
def offered() -> list[types.Tool]:
    fields = {name: {"type": "string", "description": text} for name, text in _ASSEMBLE_FIELDS.items()}
    assemble = "Makes a whole, offline HTML document of a fragment, with the design tokens and any library it uses."
    text = {
        "type": "object",
        "properties": {"answer": {"type": "string", "description": "Markdown, with blocks."}},
        "required": ["answer"],
    }
    form = {"type": "string", "enum": list(forms.NAMES), "description": "Leave it out for every form."}
    guide = f"Says how to write the blocks that {ANSWER} takes, with examples."
    return [
        _tool(ANSWER, guides.overview(), text),
        _tool(ASSEMBLE, assemble, {"type": "object", "properties": fields, "required": list(fields)}),
        _tool(GUIDE, guide, {"type": "object", "properties": {"form": form}}),
    ]


def _tool(name: str, description: str, schema: Json) -> types.Tool:
    return types.Tool(
        name=name,
        description=description,
        input_schema=schema,
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
        _meta={"ui": {"resourceUri": view(name)}, "ui/resourceUri": view(name)} if name in VIEWS else None,
    )


def call(name: str, arguments: Json) -> types.CallToolResult:
    try:
        if name == ANSWER:
            return _answer(arguments.get("answer"))
        if name == ASSEMBLE:
            spec = {"title": arguments.get("title"), "say": arguments.get("description"), "html": arguments.get("html")}
            widget = check(spec | {"form": "custom"}, Context())
            return _shown(widget, _assemble(widget))
        if name == GUIDE:
            named = [form for form in forms.NAMES if form == arguments.get("form")]
            return types.CallToolResult(content=[types.TextContent(text=guides.of_forms(named or forms.NAMES))])
        raise SpecError(f"There is no tool {name[:60]}. The tools are {ANSWER}, {ASSEMBLE} and {GUIDE}.")
    except SpecError as error:
        content: list[types.ContentBlock] = [types.TextContent(text="\n".join(error.reasons))]
        return types.CallToolResult(content=content, structured_content={"errors": error.reasons}, is_error=True)


def _answer(text: object) -> types.CallToolResult:
    if not isinstance(text, str) or not text.strip():
        raise SpecError("answer: give the answer as Markdown text.")
    answer = on_its_own(text, context := of_files({}))
    shown = saved_answer.view([("", carrying(answer, {}, context))], theme_tokens())
    return types.CallToolResult(
        content=[types.TextContent(text=defused(whole(answer)))],
        structured_content={"say": answer.say, "parts": answer.listed()},
        _meta={"touchable/payload": shown},
    )


def _shown(widget: Widget, text: str) -> types.CallToolResult:
    """The compiled spec goes in `_meta`, which a host hands to the view and keeps from its model."""
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    return types.CallToolResult(content=content, _meta={"touchable/payload": payload(widget)})


def _assemble(widget: Widget) -> str:
    head, body = fragment_page(widget.spec)
    return (
        f'<!DOCTYPE html><html lang="{widget.language}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{document.policy("custom")}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f'<title>{escape(widget.spec.get("title", ""))}</title><meta name="description" content="{escape(widget.say)}">'
        f"{head}</head><body>{body}</body></html>"
    )
