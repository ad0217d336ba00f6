"""Real agents of three frameworks write the answers, through the real server."""

import json
from contextlib import ExitStack
from uuid import uuid4

import jwt
import pytest

from tests import dashboards, servers
from tests.agents.running import agent, calling
from tests.client import Client, user
from tests.provider import Provider, Reply

BY_ITEM = "```chart\n# By item\nSELECT item, sum(amount) AS total FROM get_orders GROUP BY 1 ORDER BY 1\n```\n"
BY_ITEM += "In all, {=SUM(total)}."
CAPPED = "```calculator\ncap = 5 in 0 to 20\npaid = (SELECT sum(least(amount,$cap)) FROM get_orders)\n```"
PAGE = {"forwardedProps": {"touchable": {"approves": True}}}
ALL = ["with_pydantic_ai", "with_langgraph", "with_crewai"]


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """Each agent starts once, and they share one scripted model."""
    model, folder, urls = Provider(), tmp_path_factory.mktemp("agents"), {}
    with ExitStack() as stack:
        yield (
            model,
            folder,
            lambda name: urls.get(name) or urls.setdefault(name, stack.enter_context(agent(name, model, folder))),
        )
    model.close()


@pytest.fixture
def model(started):
    started[0].script.clear()
    started[0].fills.clear()
    (started[1] / "refunds.txt").write_text("")
    return started[0]


@pytest.fixture
def talk(started, serve):
    clients = []

    def start(name="with_pydantic_ai", headers=None, **settings):
        clients.append(Client(serve(TOUCHABLE_MODEL=started[2](name), **settings), headers=headers))
        return clients[-1]

    yield start
    for client in clients:
        client.close()


def script(model, *replies):
    for reply in replies:
        if isinstance(reply, str):  # each reply has an id of its own, as a provider's does
            reply, made = Reply.saying(reply), uuid4().hex
            reply.steps = [step | {"id": made} if isinstance(step, dict) else step for step in reply.steps]
        model.answer(reply)


def read_by(model):
    return json.dumps(model.fills[-1]["messages"])


def verdict(call_id, approved=True):
    return [{"id": uuid4().hex, "role": "tool", "toolCallId": call_id, "content": json.dumps({"approved": approved})}]


@pytest.mark.parametrize("name", ALL)
def test_a_tools_rows_are_queried_in_this_turn_and_the_next(talk, model, name):
    client = talk(name)
    script(model, calling("get_orders", region="East"), BY_ITEM)
    events = client.ask("Chart the East's orders by item")
    assert events.widget["spec"]["rows"] == [["A", 150], ["B", 150]] and "In all, 300." in events.text
    assert events.widget["spec"]["source"]["origin"] == "get_orders (region: East)" and not events.answer["doubts"]
    [start], [result] = events.of("TOOL_CALL_START"), events.of("TOOL_CALL_RESULT")
    assert start["toolCallName"] == "get_orders" and len(json.loads(result["content"])) == 30
    assert len(model.fills) == 2 and "You are a shop." in read_by(model)

    script(model, CAPPED)
    assert client.ask("And with a cap of 5?").widget["values"]["paid"] == 150
    for once in ("Never do arithmetic", "Chart the East", "{=SUM(total)}.", "And with a cap"):
        assert read_by(model).count(once) == 1, once
    moved = client.post(f"/threads/{client.thread}/recompute", json={"inputs": {"calculator1": {"cap": 2}}})
    assert moved.json()["parts"][0]["values"]["paid"] == 60


@pytest.mark.parametrize("name", ALL)
def test_a_repair_goes_back_and_a_retry_forgets_the_first_answer(talk, model, name):
    client, question = talk(name), user("Twice three?")
    script(model, "```calculator\nx = 3\ny = x*nothing\n```", "```calculator\nx = 3\ny = x*2\n```")
    assert client.ask([question]).widget["values"] == {"y": 6} and "failed its check" in read_by(model)
    script(model, "Six.")
    assert client.ask([question]).text.startswith("Six.") and "x*2" not in read_by(model)


@pytest.mark.parametrize("name", ALL)
def test_its_failure_is_our_error_and_the_thread_goes_on(talk, model, name):
    client = talk(name)
    script(model, Reply(status=400, error={"message": "secret detail"}))
    events = client.ask("Hello")
    assert events.code == "AGENT_FAILED" and "secret" not in str(events)
    assert events.types.count("STEP_STARTED") == events.types.count("STEP_FINISHED")
    script(model, "Hello.")
    assert client.ask("Still there?").text == "Hello."


@pytest.mark.parametrize("name", ["with_pydantic_ai", "with_crewai"])
def test_it_can_call_our_tools_and_the_apps(talk, model, name, tmp_path):
    dashboards.team(tmp_path, "")
    client, paint = talk(name), {"name": "paint", "description": "Paints the page.", "parameters": {"type": "object"}}
    script(model, calling("query", sql="SELECT count(*) FROM orders"), calling("paint"), "Done.")
    [call] = client.ask("Count, then paint", tools=[paint]).of("TOOL_CALL_START")
    assert call["toolCallName"] == "paint" and "4097" in read_by(model)
    result = {"id": "r", "role": "tool", "toolCallId": call["toolCallId"], "content": "Painted red."}
    assert client.ask([result], tools=[paint]).text.startswith("Done.") and read_by(model).count("Painted red.") == 1


@pytest.mark.parametrize("name", ["with_pydantic_ai", "with_langgraph"])
@pytest.mark.parametrize("way", ["verdict", "resume", "decline", "ignore"])
def test_an_approval_reaches_the_person_and_runs_at_most_once(talk, model, started, name, way):
    client = talk(name)
    script(model, calling("refund", order=7), "That is settled.", "Again?")
    events = client.ask("Refund order 7", **({} if way == "resume" else PAGE))
    [call] = [event for event in events.of("TOOL_CALL_START") if event["toolCallName"] == "touchable_approve"]
    assert not (started[1] / "refunds.txt").read_text()
    if way == "resume":
        [asked] = events[-1]["outcome"]["interrupts"]
        resume = [{"interruptId": asked["id"], "status": "resolved", "payload": {"approved": True}}]
        events = client.ask([], resume=resume)
    else:
        sent = "Never mind" if way == "ignore" else verdict(call["toolCallId"], way == "verdict")
        events = client.ask(sent, **PAGE)
    assert events.text == "That is settled."
    if way == "verdict":
        assert client.ask(sent, **PAGE).text == "Again?"
    assert (started[1] / "refunds.txt").read_text() == ("7\n" if way in ("verdict", "resume") else "")


def statuses(client):
    return [record["status"] for record in client.get(f"/threads/{client.thread}").json()["approvals"].values()]


def asked_for(events):
    return [
        event["toolCallId"] for event in events.of("TOOL_CALL_START") if event["toolCallName"] == "touchable_approve"
    ]


@pytest.mark.parametrize(("name", "raised"), [("with_pydantic_ai", "failed"), ("with_langgraph", "sent")])
def test_a_call_is_done_only_with_its_result_which_a_retry_keeps(talk, model, started, name, raised):
    client = talk(name)
    script(model, calling("refund", order=7), "Settled.", "Settled again.", calling("refund", order=404))
    events = client.ask("Refund order 7", **PAGE)
    assert json.loads(events.of("TOOL_CALL_ARGS")[-1]["delta"])["tool"] == "refund"
    for sent in 2 * [verdict(*asked_for(events))]:
        client.ask(sent, **PAGE)
        assert model.fills[-1]["messages"][-1]["content"] == "Refunded."
    assert client.ask(verdict(*asked_for(client.ask("And 404", **PAGE))), **PAGE).code == "AGENT_FAILED"
    assert statuses(client) == ["done", raised] and (started[1] / "refunds.txt").read_text() == "7\n"


def test_an_approval_that_the_agent_never_got_has_not_run(talk, model, started):
    client, both = talk(), calling("refund", order=1)
    for step in (second := calling("refund", order=2).steps[:2]):
        step["choices"][0]["delta"]["tool_calls"][0]["index"] = 1
    both.steps[2:2] = second
    script(model, both, "Hello.")
    client.ask(verdict(asked_for(client.ask("Refund both", **PAGE))[0]), **PAGE)
    assert statuses(client) == ["approved", "asked"]
    client.ask("Hello", **PAGE)
    assert statuses(client) == ["lapsed", "lapsed"] and read_by(model).count("did not run") == 2
    assert not (started[1] / "refunds.txt").read_text()


@pytest.mark.parametrize(
    ("name", "status", "refunds"), [("with_pydantic_ai", "done", "7\n"), ("with_langgraph", "sent", "")]
)
def test_an_approval_waits_for_an_agent_that_is_down(serve, model, started, name, status, refunds):
    port = servers.free_port()
    client = Client(serve(TOUCHABLE_MODEL=f"agui:http://127.0.0.1:{port}/"))
    script(model, calling("refund", order=7), "Settled.")
    with agent(name, model, started[1], port=port):
        sent = verdict(*asked_for(client.ask("Refund order 7", **PAGE)))
    assert client.ask(sent, **PAGE).code == "AGENT_FAILED" and statuses(client) == ["approved"]
    with agent(name, model, started[1], port=port):  # LangGraph has forgotten the call
        client.ask(sent, **PAGE)
    assert statuses(client) == [status] and (started[1] / "refunds.txt").read_text() == refunds


def test_a_retry_puts_the_state_back(talk, model):
    client, first, second = talk(), user("Red"), user("Blue")
    script(model, calling("pick", colour="red"), "Picked.", calling("pick", colour="blue"), "Picked.", "No.", "No.")
    client.ask([first])
    client.ask([second])
    assert client.ask([second]).of("STATE_SNAPSHOT")[0]["snapshot"] == {"colour": "red"}
    assert client.ask([first]).of("STATE_SNAPSHOT")[0]["snapshot"] == {}


def test_it_is_told_who_asks_and_never_their_token(talk, model):
    secret = "s" * 32
    token = jwt.encode({"sub": "ann", "exp": 2**32}, secret)
    client = talk(
        headers={"authorization": f"Bearer {token}"}, TOUCHABLE_JWT_SECRET=secret, TOUCHABLE_AGENT_TOKEN="ours"
    )
    script(model, calling("whoami"), "You are Ann.")
    assert client.ask("Who am I?").of("TOOL_CALL_RESULT")[0]["content"] == "Bearer ours ann"


def test_two_people_with_one_thread_id_share_nothing_of_its_memory(talk, model):
    client = talk("with_langgraph", TOUCHABLE_TOKEN="t", TOUCHABLE_USER_HEADER="x-user")
    script(model, calling("get_orders", region="East"), "Noted.", BY_ITEM, "I cannot.")
    client.ask("My secret is 42", headers={"authorization": "Bearer t", "x-user": "ann"})
    events = client.ask("What do you know?", headers={"authorization": "Bearer t", "x-user": "bob"})
    assert "secret is" not in read_by(model) and events.code == "SPEC_INVALID"


def test_its_state_and_steps_pass_through(talk, model):
    client = talk()
    script(model, calling("pick", colour="red"), "Picked.")
    assert client.ask("Red", state={"size": 2}).of("STATE_DELTA")[0]["delta"][0]["value"] == "red"
    script(model, "Yes.")
    assert client.ask("Still?").of("STATE_SNAPSHOT")[0]["snapshot"] == {"size": 2, "colour": "red"}
    script(model, "Hello.")
    events = talk("with_langgraph").ask("Hello")
    assert "model" in [event["stepName"] for event in events.of("STEP_STARTED")] and "arithmetic" not in str(events)


def test_a_name_means_the_newest_rows_and_never_stale_ones(talk, model):
    client, both = talk(), "```table\nSELECT (FROM get_orders_1 SELECT sum(amount)), sum(amount) FROM get_orders\n```"
    script(model, calling("get_orders", region="East"), calling("get_orders", region="West"), both)
    assert client.ask("East and West").widget["spec"]["rows"] == [[300, 210]]
    count = "```table\nSELECT count(*), sum(amount) FROM get_orders{}\n```"
    script(model, calling("get_orders", region="Moon"), count.format("_2"), count.format(""))
    assert client.ask("And the Moon?").widget["spec"]["rows"] == [[0, None]]
    assert (
        "get_orders_2 has no rows now" in read_by(model)
        and "in its place" not in model.fills[-1]["messages"][-1]["content"]
    )
    script(model, count.format("_1"))
    assert client.ask("Again?").widget["spec"]["rows"] == [[0, None]]


def test_sql_over_nested_fields_lists_and_nulls_means_what_it_looks_like(talk, model):
    sql = """SELECT customer.name, o.customer.name AS a, customer->>'name' AS b, customer['name'] AS c, len(lines) AS n,
    lines[2].qty AS qty, sum(late) AS days FROM get_orders o
    WHERE coalesce(late > 3, true) GROUP BY ALL ORDER BY customer.name"""
    script(model, calling("get_orders", region="Nested"), "```table\nSELECT client.name FROM get_orders\n```")
    script(model, f"```table\n{sql}\n```")
    assert talk().ask("List them").widget["spec"]["rows"] == [[*"AAAA", 2, 3, None], [*"BBBB", 0, None, None]]
    assert 'get_orders has: "customer.name" VARCHAR, "lines" STRUCT' in model.fills[-1]["messages"][-1]["content"]


def test_a_result_that_is_not_json_says_so(talk, model):
    script(model, calling("get_orders", region="Python"), BY_ITEM, "I cannot.")
    assert "is not JSON" in talk("with_langgraph").ask("Chart them")[-1]["message"]


@pytest.mark.parametrize(
    ("form", "lines", "edit", "read"),
    [
        ("calculator", "cap = 5 in 0 to 20\npaid = (SELECT sum(least(amount,$cap)) FROM get_orders)", "cap = 9", 270),
        ("table", "SELECT sum(get_orders.amount) AS paid\nFROM get_orders", "# Paid", 300),
        ("table", "from: get_orders", "# Paid", 300),
        (
            "dashboard",
            "filters: get_orders.item\n## Paid\nSELECT item, sum(amount) FROM get_orders GROUP BY 1",
            "# Paid",
            300,
        ),
        ("chart", "SELECT item, sum(amount) AS paid FROM get_orders GROUP BY 1", "type: pie", 300),
    ],
)
def test_an_edit_keeps_its_rows_unless_the_tool_is_called_with_it(talk, model, form, lines, edit, read):
    def total(number, *before):
        script(model, *before, f"```{form}\nedit: {form}{number}\n{edit}\n```")
        widget = client.ask("Change it").widget
        shown = widget["spec"]
        if form == "dashboard":
            [tile], [field] = shown["computed"]["tiles"], shown["computed"]["fields"]
            assert field["table"] in tile["reach"]
            shown = tile["result"]["grid"]
        return widget["values"]["paid"] if form == "calculator" else sum(row[-1] for row in shown["rows"])

    client = talk()
    script(model, calling("get_orders", region="East"), f"```{form}\n{lines}\n```")
    script(model, calling("get_orders", region="West"), "Loaded.")
    client.ask("The East")
    client.ask("Load the West")
    assert [total(1), total(2), total(1, calling("get_orders", region="West"))] == [read, read, 210]
    if form == "calculator":
        moved = client.post(f"/threads/{client.thread}/recompute", json={"inputs": {"calculator3": {"cap": 20}}})
        assert moved.json()["parts"][0]["values"]["paid"] == 300


def test_a_tools_rows_never_hide_a_teams_table(talk, model, tmp_path):
    (tmp_path / "touchable.toml").write_text(f'sources.get_orders.path = "{dashboards.ORDERS}"')
    script(
        model,
        calling("get_orders", region="East"),
        "```table\nSELECT count(*), (FROM get_orders_1 SELECT count(*)) FROM get_orders\n```",
    )
    assert talk().ask("Count").widget["spec"]["rows"] == [[4097, 30]]


def test_many_rows_can_pass_its_model_by(talk, model):
    script(model, calling("all_orders", count=50_000), BY_ITEM.replace("get_orders", "all_orders"))
    assert "In all, 500,000." in talk().ask("Chart them all").text and len(read_by(model)) < 30_000


def test_a_client_that_sends_everything_back_repeats_nothing(talk, model):
    client, question = talk(), user("Chart the East")
    script(model, calling("get_orders", region="East"), BY_ITEM, CAPPED)
    events = client.ask([question])
    [start], [result] = events.of("TOOL_CALL_START"), events.of("TOOL_CALL_RESULT")
    function = {"name": "get_orders", "arguments": "{}"}
    call = {
        "id": start["parentMessageId"],
        "role": "assistant",
        "toolCalls": [{"id": start["toolCallId"], "type": "function", "function": function}],
    }
    returned = {
        "id": result["messageId"],
        "role": "tool",
        "toolCallId": result["toolCallId"],
        "content": result["content"],
    }
    assert client.ask([question, call, returned, events.message, user("Cap it at 5")]).widget["values"]["paid"] == 150
    assert [message["role"] for message in model.fills[-1]["messages"]][1:] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]


def test_an_agent_that_is_not_there_is_an_error(serve):
    with Client(serve(TOUCHABLE_MODEL=f"agui:http://127.0.0.1:{servers.free_port()}/")) as client:
        assert "cannot be reached" in client.ask("Hello")[-1]["message"]
        config = client.get("/config").json()
        assert config["starters"] == [] and not config["model"]["name"]
