"""The MCP tools: `render_answer`, `assemble_document`, `read_guide`, and those of the team's data."""

import asyncio
import json
from collections.abc import Callable
from functools import cache
from html import escape

from mcp import types

from flows.models.base import ToolCall
from renderers import forms
from renderers.answer import citations
from renderers.answer.carrying import carrying
from renderers.check import check, payload
from renderers.forms.custom import fragment_page
from renderers.output import document, saved_answer
from renderers.output.images import defused
from renderers.output.markdown import whole
from renderers.widget import Context, Json, SpecError, Widget
from service.mcp import guides
from service.mcp.team_data import TeamData, checked
from service.team.team_file import theme_tokens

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


def offered(data: TeamData) -> list[types.Tool]:
    return [*_drawing(), *(_tool(tool.name, tool.description, tool.parameters) for tool in data.toolbox.tools.values())]


@cache
def _drawing() -> list[types.Tool]:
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


def call(name: str, arguments: Json, of_caller: Callable[[], TeamData]) -> types.CallToolResult:
    try:
        if name == ANSWER:
            return _answer(arguments.get("answer"), of_caller())
        if name == ASSEMBLE:
            spec = {"title": arguments.get("title"), "say": arguments.get("description"), "html": arguments.get("html")}
            widget = check(spec | {"form": "custom"}, Context())
            return _shown(widget, _assemble(widget))
        if name == GUIDE:
            named = [form for form in forms.NAMES if form == arguments.get("form")]
            return types.CallToolResult(content=[types.TextContent(text=guides.of_forms(named or forms.NAMES))])
        return _look_up(name, arguments, of_caller())
    except SpecError as error:
        content: list[types.ContentBlock] = [types.TextContent(text="\n".join(error.reasons))]
        return types.CallToolResult(content=content, structured_content={"errors": error.reasons}, is_error=True)


def _look_up(name: str, arguments: Json, data: TeamData) -> types.CallToolResult:
    if name not in data.toolbox.tools:
        raise SpecError(f"There is no tool {name[:60]}. The tools are {', '.join(t.name for t in offered(data))}.")
    data.context(str(arguments.get("sql", "")))
    told = asyncio.run(data.toolbox.run(ToolCall("", name, json.dumps(arguments))))
    return types.CallToolResult(content=[types.TextContent(text=told)], is_error=told.startswith("Error: "))


def _answer(text: object, data: TeamData) -> types.CallToolResult:
    if not isinstance(text, str) or not text.strip():
        raise SpecError("answer: give the answer as Markdown text.")
    answer = checked(text, context := data.context(text))
    shown = saved_answer.view([("", carrying(answer, {}, context))], theme_tokens())
    return types.CallToolResult(
        content=[types.TextContent(text=defused(whole(answer)))],
        structured_content={
            "say": answer.say,
            "parts": answer.listed(),
            "doubts": answer.doubts,
            "citations": citations.listed(answer),
        },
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
