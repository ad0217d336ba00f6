"""The MCP tools: `render_answer` and `assemble_document`."""

from functools import cache
from html import escape

from mcp import types

from flows.prompting.prompts import prefix
from renderers.answer.carrying import carrying
from renderers.check import check, payload
from renderers.forms.custom import fragment_page
from renderers.grounding.errors import on_its_own
from renderers.output import document, saved_answer
from renderers.output.images import defused
from renderers.output.markdown import whole
from renderers.widget import Context, Json, SpecError, Widget
from service.team.team_file import theme_tokens
from sources.catalog import of_files

ANSWER = "render_answer"
ASSEMBLE = "assemble_document"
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
    return [
        _tool(ANSWER, f"Checks and draws a whole answer: prose and widgets.\n\n{prefix()}", text),
        _tool(ASSEMBLE, assemble, {"type": "object", "properties": fields, "required": list(fields)}),
    ]


def _tool(name: str, description: str, schema: Json) -> types.Tool:
    return types.Tool(
        name=name,
        description=description,
        inputSchema=schema,
        annotations=types.ToolAnnotations(readOnlyHint=True, openWorldHint=False),
        _meta={"ui": {"resourceUri": view(name)}, "ui/resourceUri": view(name)},
    )


def call(name: str, arguments: Json) -> types.CallToolResult:
    try:
        if name == ANSWER:
            return _answer(arguments.get("answer"))
        if name == ASSEMBLE:
            spec = {"title": arguments.get("title"), "say": arguments.get("description"), "html": arguments.get("html")}
            widget = check(spec | {"form": "custom"}, Context())
            return _shown(widget, _assemble(widget))
        raise SpecError(f"There is no tool {name[:60]}. The tools are {ANSWER} and {ASSEMBLE}.")
    except SpecError as error:
        content: list[types.ContentBlock] = [types.TextContent(type="text", text="\n".join(error.reasons))]
        return types.CallToolResult(content=content, structuredContent={"errors": error.reasons}, isError=True)


def _answer(text: object) -> types.CallToolResult:
    if not isinstance(text, str) or not text.strip():
        raise SpecError("answer: give the answer as Markdown text.")
    answer = on_its_own(text, context := of_files({}))
    shown = saved_answer.view([("", carrying(answer, {}, context))], theme_tokens())
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=defused(whole(answer)))],
        structuredContent={"say": answer.say, "parts": answer.listed()},
        _meta={"touchable/payload": shown},
    )


def _shown(widget: Widget, text: str) -> types.CallToolResult:
    """The compiled spec goes in `_meta`, which a host hands to the view and keeps from its model."""
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=text)]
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
