"""The team's sources and documents through the official MCP client, as two tenants and as the local user."""

import json

import pytest
from mcp import StdioServerParameters, stdio_client

from tests import servers
from tests.service.access.test_tokens import SECRET, bearing
from tests.service.mcp.test_mcp import over_http, talk

TEAM = """
instructions = "Amounts are in dollars."
[sources.sales]
path = "sales.csv"
where = "tenant = $tenant"
measures = { revenue = "sum(amount - refund)" }
[sources.tags]
path = "tags.csv"
[sources.shops]
path = "shops.csv"
[sources.pay]
path = "pay.csv"
groups = ["staff"]
[documents.handbook]
path = "handbook.md"
[documents.plans]
path = "plans.md"
groups = ["staff"]
"""
REVENUE = "```table\nSELECT revenue FROM sales\n```\nIt is {=revenue}."


@pytest.fixture(autouse=True)
def team(tmp_path):
    filler = "".join(f"# Part {n}\n\n{'Nothing of note is said here. ' * 30}\n\n" for n in range(20))
    files = {
        "touchable.toml": TEAM,
        "sales.csv": "tenant,item,amount,refund\n"
        + "".join(f"acme,anvil,{amount},1\n" for amount in (10, 20, 60))
        + "globex,laser,500,100\n",
        "tags.csv": "shop,tag\nA,x\nA,y\n",
        "shops.csv": "shop,rent\nA,7\nB,9\n",
        "pay.csv": "who,salary\nann,9000\n",
        "handbook.md": f"{filler}# Refunds\n\nA refund is paid within 14 days.\n\n"
        "| Way | Fee |\n|---|---|\n| Card | 2 |\n| Bank | 5 |\n",
        "plans.md": "# Merger\n\nWe will buy Initech in May.\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)


@pytest.fixture
def call(serve):
    url = serve(TOUCHABLE_JWT_SECRET=SECRET)

    def as_user(claims, tool, **arguments):
        result = talk(over_http(url, **bearing(**claims)), lambda session: session.call_tool(tool, arguments))
        return result, result.content[0].text

    return as_user


def passage(text, words):
    return next(json.loads(line) for line in text.splitlines() if line.startswith('{"id"') and words in line)


def test_each_tenant_has_only_their_own_rows(call):
    for tenant, own, other, revenue in [("acme", "anvil", "laser", 87), ("globex", "laser", "anvil", 400)]:
        _, told = call({"tenant": tenant}, "describe_sources")
        assert all(word in told for word in (own, "sum(amount - refund)", "in dollars", "handbook.md"))
        assert not any(word in told for word in (other, "salary", "Initech"))
        assert json.loads(call({"tenant": tenant}, "query", sql="SELECT revenue FROM sales")[1])["rows"] == [[revenue]]
        shown, _ = call({"tenant": tenant}, "render_answer", answer=REVENUE)
        assert shown.structured_content["say"] == f"It is {revenue}."
    assert json.loads(call({}, "query", sql="SELECT count(*) FROM sales")[1])["rows"] == [[0]]
    assert call({}, "query", sql="SELECT * FROM pay")[0].is_error
    assert call({}, "render_answer", answer="```table\nfrom: pay\n```")[0].is_error
    assert "9000" in call({"groups": ["staff"]}, "query", sql="SELECT * FROM pay")[1]


def test_an_analysis_runs_and_a_join_that_inflates_a_sum_is_doubted(call):
    analysis = "```analysis\ntype: distribution\nSELECT amount FROM sales\n```"
    shown, _ = call({"tenant": "acme"}, "render_answer", answer=analysis)
    assert shown.structured_content["parts"][0]["values"]["mean"] == 30
    joined = "```table\nSELECT sum(rent) AS rent FROM shops JOIN tags USING (shop)\n```"
    shown, text = call({}, "render_answer", answer=joined)
    assert "repeats rows of shops" in shown.structured_content["doubts"][0] and "To check" in text


def test_a_citation_is_checked_against_what_the_caller_may_read(call):
    _, found = call({}, "search_documents", query="refund card fee")
    key = passage(found, "14 days")["id"]
    shown, text = call({}, "render_answer", answer=f'Two weeks {{@{key} "within 14 days"}}.')
    assert shown.structured_content["citations"][0]["file"] == "handbook.md" and "[^1]" in text
    wrong, text = call({}, "render_answer", answer=f'A week {{@{key} "within 7 days"}}.')
    assert wrong.is_error and "does not say" in text
    table = passage(found, "Bank")["table"]
    assert json.loads(call({}, "query", sql=f'SELECT sum(Fee) FROM "{table}"')[1])["rows"] == [[7]]

    staff = {"groups": ["staff"]}
    secret = f'Soon {{@{passage(call(staff, "describe_sources")[1], "Initech")["id"]} "in May"}}.'
    assert [call(claims, "render_answer", answer=secret)[0].is_error for claims in (staff, {})] == [False, True]
    assert "Initech" not in call({}, "search_documents", query="Initech merger")[1]


def test_stdio_serves_the_local_user_and_starts_none_of_the_teams_tools(tmp_path):
    (tmp_path / "touchable.toml").write_text(f'{TEAM}[mcp.gone]\ncommand = ["no-such-program"]\n')

    async def conversation(session):
        names = [tool.name for tool in (await session.list_tools()).tools]
        assert names[3:] == ["query", "search_documents", "describe_sources"]
        shown = await session.call_tool("render_answer", {"answer": "```table\nSELECT sum(rent) FROM shops\n```"})
        assert shown.structured_content["parts"][0]["spec"]["rows"] == [[16]]
        assert (await session.call_tool("query", {"sql": "SELECT * FROM pay"})).is_error

    program, *arguments = servers.touchable("mcp")
    named = {"TOUCHABLE_CONFIG": str(tmp_path / "touchable.toml")}
    with (tmp_path / "log").open("w") as log:
        talk(stdio_client(StdioServerParameters(command=program, args=arguments, env=named), log), conversation)
