"""The MCP server: checked widgets for a host that has a model of its own. It needs no model or key here."""

from collections.abc import Iterable
from importlib.metadata import version

import anyio
from mcp import McpError, types
from mcp.server.lowlevel import Server
from mcp.server.lowlevel.helper_types import ReadResourceContents
from pydantic import AnyUrl

from renderers.output import document, theme
from renderers.widget import Json
from service.mcp import guides, tools
from service.team.team_file import theme_tokens

APP_MIME = "text/html;profile=mcp-app"
RESOURCE_NOT_FOUND = -32002

server: Server[object, object] = Server("touchable", version("touchable"))


@server.list_tools()
async def list_tools() -> list[types.Tool]:
    return tools.offered()


@server.call_tool(validate_input=False)  # the check's own reasons say more
async def call_tool(name: str, arguments: Json) -> types.CallToolResult:
    return await anyio.to_thread.run_sync(tools.call, name, arguments)


def _resources() -> dict[str, str]:
    """Each resource's media type, by its URI."""
    skills = {f"skills://{name}": "text/plain" for name in guides.NAMES}
    return {"skills://list": "application/json"} | skills | {tools.view(tool): APP_MIME for tool in tools.VIEWS}


@server.list_resources()
async def list_resources() -> list[types.Resource]:
    return [
        types.Resource(uri=AnyUrl(uri), name=uri.rpartition("/")[2], mimeType=mime)
        for uri, mime in _resources().items()
    ]


@server.list_resource_templates()
async def list_resource_templates() -> list[types.ResourceTemplate]:
    return [types.ResourceTemplate(uriTemplate="skills://{name}", name="skill", mimeType="text/plain")]


@server.read_resource()
async def read_resource(uri: AnyUrl) -> Iterable[ReadResourceContents]:
    mime, name = _resources().get(str(uri)), str(uri).rpartition("/")[2]
    if mime is None:
        raise McpError(types.ErrorData(code=RESOURCE_NOT_FOUND, message=f"There is no resource {uri}."))
    if mime == APP_MIME:
        return [
            ReadResourceContents(
                theme.apply(document.frame(name), theme_tokens()), mime, {"ui": {"prefersBorder": False}}
            )
        ]
    return [ReadResourceContents(guides.listing() if name == "list" else guides.text(name), mime)]


@server.list_prompts()
async def list_prompts() -> list[types.Prompt]:
    return [types.Prompt(name=name, description=guides.title(skill)) for name, skill in guides.PROMPTS.items()]


@server.get_prompt()
async def get_prompt(name: str, arguments: dict[str, str] | None) -> types.GetPromptResult:
    if name not in guides.PROMPTS:
        raise McpError(types.ErrorData(code=types.INVALID_PARAMS, message=f"There is no prompt {name}."))
    content = types.TextContent(type="text", text=guides.text(guides.PROMPTS[name]))
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])
