"""The MCP server, through the official client, and its views in the official MCP Apps host bridge."""

import asyncio
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from renderers import forms
from tests import servers
from tests.client import sample

FRAGMENT = "<h2>Sum</h2><output></output><script>document.querySelector('output').append(1 + 2)</script>"


def in_block(spec):
    return {"answer": f"```{spec['form']}\n{json.dumps(spec)}\n```"}


def talk(connection, conversation, mode="legacy"):
    async def run():
        async with Client(connection, mode=mode) as session:
            return await conversation(session)

    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        return pool.submit(asyncio.run, run()).result()


def over_http(url, **headers):
    return streamable_http_client(f"{url}/mcp", http_client=httpx2.AsyncClient(headers=headers, trust_env=False))


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_tools_resources_and_prompts(serve, transport, mode, tmp_path):
    async def conversation(session):
        tools = {tool.name: tool.description for tool in (await session.list_tools()).tools}
        assert list(tools) == ["render_answer", "assemble_document", "read_guide"]
        assert max(map(len, tools.values())) <= 2048
        example = await session.call_tool("render_answer", {"answer": tools["render_answer"].split("names.")[1]})
        assert "It costs $94.50." in example.content[0].text
        guide, every = [await session.call_tool("read_guide", named) for named in ({"form": "scene"}, {})]
        assert "```scene" in guide.content[0].text and "```map" not in guide.content[0].text
        assert all(forms.get(name).guide in every.content[0].text for name in forms.NAMES)
        good = await session.call_tool("render_answer", in_block(sample("bill-split")))
        assert good.structured_content["parts"][0]["values"] == {"each": 36800, "total": 147200}
        assert "36,800" in good.content[0].text and len(good.content[0].text) < 1_000
        bad = await session.call_tool("render_answer", in_block(sample("plans") | {"rows": [["short"]]}))
        assert bad.is_error and "rows[0]" in bad.content[0].text
        claimed = await session.call_tool("render_answer", in_block(sample("bill-split") | {"prebuilt": "bill-split"}))
        assert claimed.meta["touchable/payload"] == good.meta["touchable/payload"]
        unknown = await session.call_tool("render_table", sample("plans"))
        assert unknown.is_error and "render_answer" in unknown.content[0].text

        whole = "```calculator\na = 2\nb = a*3 | B\n```\nIt is {=b}.\n```table\nSELECT 1 AS one\n```"
        shown = await session.call_tool("render_answer", {"answer": whole})
        assert [part.get("form") or part["text"] for part in shown.structured_content["parts"]] == [
            "calculator",
            "It is 6.",
            "table",
        ]
        wrong = await session.call_tool("render_answer", {"answer": whole.replace("{=b}", "{=c}")})
        assert wrong.is_error and "unknown name c" in wrong.content[0].text

        skills = json.loads((await session.read_resource("skills://list")).contents[0].text)
        guides = [(await session.read_resource(f"skills://{name}")).contents[0].text for name in skills]
        prompts = [prompt.name for prompt in (await session.list_prompts()).prompts]
        assert prompts == ["create_widget", "create_svg_diagram", "create_visualization"]
        assert [(await session.get_prompt(name)).messages[0].content.text for name in prompts] == guides
        with pytest.raises(Exception, match="no resource"):
            await session.read_resource("skills://../settings")

    if transport == "stdio":
        program, *arguments = servers.touchable("mcp")
        with (tmp_path / "log").open("w") as log:
            talk(stdio_client(StdioServerParameters(command=program, args=arguments), log), conversation, mode)
    else:
        talk(over_http(serve(TOUCHABLE_TOKEN="token"), authorization="Bearer token"), conversation, mode)


IMPORTING = """<output></output><script type="module">import * as THREE from "three";
document.querySelector("output").append(new THREE.Vector2(3, 0).length())</script>"""


@pytest.mark.parametrize("html", [FRAGMENT, IMPORTING], ids=["plain", "importing"])
def test_an_assembled_document_runs_by_itself(serve, page, html):
    arguments = {"title": "</title><b>Sum", "description": '"><img src=x>', "html": html}
    result = talk(over_http(serve()), lambda session: session.call_tool("assemble_document", arguments))
    page.set_content(result.content[0].text)
    expect(page.locator("output")).to_have_text("3")
    assert (page.title(), page.locator("img").count()) == ("</title><b>Sum", 0)


@pytest.fixture(scope="module")
def host_script():
    source = 'import * as apps from "@modelcontextprotocol/ext-apps/app-bridge"; window.apps = apps;'
    folder = servers.ROOT / "examples" / "copilotkit"  # CopilotKit depends on the official package
    bundler = [folder / "node_modules" / ".bin" / "esbuild", "--bundle", "--minify"]
    return subprocess.run(bundler, input=source, cwd=folder, capture_output=True, text=True, check=True).stdout


HOST = """async ([html, input, result]) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  Object.assign(frame, { sandbox: "allow-scripts", width: 760 });
  const bridge = new apps.AppBridge(null, { name: "Host", version: "1" }, { message: { text: {} } });
  bridge.onmessage = async (message) => ((window.received = message), {});
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oninitialized = () => bridge.sendToolInput({ arguments: input }).then(() => bridge.sendToolResult(result));
  await bridge.connect(new apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
}"""


@pytest.fixture
def show(serve, page, host_script):
    url = serve()

    def in_host(tool, arguments):
        async def conversation(session):
            (uri,) = (t.meta["ui"]["resourceUri"] for t in (await session.list_tools()).tools if t.name == tool)
            return (await session.read_resource(uri)).contents[0], await session.call_tool(tool, arguments)

        view, result = talk(over_http(url), conversation)
        assert view.mime_type == "text/html;profile=mcp-app"
        page.add_script_tag(content=host_script)
        page.evaluate(HOST, [view.text, arguments, result.model_dump(by_alias=True, exclude_none=True)])
        return page.frame_locator("iframe")

    return in_host


@pytest.mark.parametrize("name", ["plans", "signups", "mortgage", "refund", "coast", "airplane"])
def test_a_host_shows_the_widget_inline(show, name):
    spec = sample(name)
    widget = show("render_answer", in_block(spec)).frame_locator("iframe")
    expect(widget.get_by_role("heading", name=spec["title"])).to_be_visible()


def test_a_host_shows_an_assembled_document(show):
    widget = show("assemble_document", {"title": "Sum", "description": "Adds.", "html": FRAGMENT})
    expect(widget.frame_locator("iframe").locator("output")).to_have_text("3")


def test_a_widgets_button_reaches_the_host(show, page):
    widget = show("render_answer", in_block(sample("weekend"))).frame_locator("iframe")
    widget.get_by_text("바다").click()
    widget.get_by_role("button", name="추천받기").click()
    message = page.wait_for_function("window.received").json_value()
    assert message["role"] == "user" and "바다" in message["content"][0]["text"]
