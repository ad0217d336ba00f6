"""The MCP server: checked widgets for a host that has a model of its own. It needs no model or key here."""

from collections.abc import Callable
from importlib.metadata import version

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server

from renderers.output import document, theme
from service.mcp import guides, tools
from service.mcp.team_data import TeamData
from service.team.team_file import theme_tokens

APP_MIME = "text/html;profile=mcp-app"
VERSION = version("touchable")


def _resources() -> dict[str, str]:
    """Each resource's media type, by its URI."""
    skills = {f"skills://{name}": "text/plain" for name in guides.NAMES}
    return {"skills://list": "application/json"} | skills | {tools.view(tool): APP_MIME for tool in tools.VIEWS}


async def list_resources(context: object, params: object) -> types.ListResourcesResult:
    listed = [
        types.Resource(uri=uri, name=uri.rpartition("/")[2], mime_type=mime) for uri, mime in _resources().items()
    ]
    return types.ListResourcesResult(resources=listed)


async def list_resource_templates(context: object, params: object) -> types.ListResourceTemplatesResult:
    skill = types.ResourceTemplate(uri_template="skills://{name}", name="skill", mime_type="text/plain")
    return types.ListResourceTemplatesResult(resource_templates=[skill])


async def read_resource(context: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    mime, name = _resources().get(params.uri), params.uri.rpartition("/")[2]
    if mime is None:
        raise MCPError(types.INVALID_PARAMS, f"There is no resource {params.uri}.")
    if mime == APP_MIME:
        text, meta = theme.apply(document.frame(name), theme_tokens()), {"ui": {"prefersBorder": False}}
    else:
        text, meta = guides.listing() if name == "list" else guides.text(name), None
    content = types.TextResourceContents(uri=params.uri, mime_type=mime, text=text, _meta=meta)
    return types.ReadResourceResult(contents=[content])


async def list_prompts(context: object, params: object) -> types.ListPromptsResult:
    listed = [types.Prompt(name=name, description=guides.title(skill)) for name, skill in guides.PROMPTS.items()]
    return types.ListPromptsResult(prompts=listed)


async def get_prompt(context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if params.name not in guides.PROMPTS:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt {params.name}.")
    content = types.TextContent(text=guides.text(guides.PROMPTS[params.name]))
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])


def server_for(of_caller: Callable[[], TeamData]) -> Server[object]:
    """One that serves one user. `of_caller` gives what they may read now, and may block."""

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools.offered(await anyio.to_thread.run_sync(of_caller)))

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(tools.call, params.name, params.arguments or {}, of_caller)

    return Server(
        "touchable",
        version=VERSION,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_resource_templates,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )
