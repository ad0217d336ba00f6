"""`<touchable-chat>` and `<touchable-answer>` in someone else's page."""

import json
import re
import threading

import httpx
import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import StreamingResponse
from starlette.routing import Route

from service.agui.wire import encode
from tests import dashboards, linked, servers
from tests.client import Client
from tests.web.chat import custom, inner
from tests.web.embedding import SECRET, Host, token
from tests.web.test_linked import cap_of, expect_cap


@pytest.fixture
def host(page, serve, provider, tmp_path):
    dashboards.team(tmp_path, access="")
    page.set_viewport_size({"width": 900, "height": 1400})
    opened = Host(page, provider)
    with servers.running(opened.app) as address:
        opened.origin = address.replace("127.0.0.1", "localhost")
        opened.url = serve(TOUCHABLE_JWT_SECRET=SECRET, TOUCHABLE_ORIGINS=opened.origin)
        yield opened
        assert (opened.errors, opened.heard("violation")) == ([], [])


def test_the_first_load_is_under_150_kb(serve):
    replies = [httpx.get(serve() + path, trust_env=False) for path in ("/embed.js", "/static/embed.css")]
    assert {reply.headers["content-encoding"] for reply in replies} == {"gzip"}
    assert sum(reply.num_bytes_downloaded for reply in replies) < 150_000


def test_a_live_answer_with_a_token_alone_leaves_the_host_as_it_was(host):
    page = host.page
    host.open('<input autofocus><touchable-chat token-url="/token"></touchable-chat>')
    host.field.wait_for()
    host.provider.answer(linked.REFUNDS + "\n\nSo $$x^2$$.")
    assert host.run("chat.ask('What would capping refunds at 100 save?')") is True
    host.settle(1)
    expect(page.locator("body > input")).to_be_focused()
    expect(page.locator(".katex-mathml")).to_have_css("position", "absolute")
    expect(page.locator(".question p")).to_have_css("text-transform", "none")
    cap_of(host.widget(0)).fill("150")
    expect_cap(page, 150)
    with page.expect_download() as saving:
        host.save("Save this answer", "md")
    assert saving.value.suggested_filename.endswith(".md")
    assert linked.sentence(150) in saving.value.path().read_text()

    assert (page.url, page.title(), page.context.cookies()) == (f"{host.origin}/", "Shop", [])
    [answer], kinds = host.heard("answer"), [event["type"] for event in host.heard("event")]
    assert host.heard("thread") == [{"thread": answer["thread"]}]
    assert (kinds[0], kinds[-1]) == ("RUN_STARTED", "RUN_FINISHED")
    page.evaluate("addEventListener('keydown', ({ key }) => heard.push(['key', key]))")
    host.field.press("/")
    assert host.heard("key") == []


def test_the_hosts_variables_and_scheme_reach_a_frame_which_has_no_network(host):
    host.open()
    script = f"fetch('{host.url}/healthz').catch(() => document.querySelector('p').append('alone'))"
    card = host.show(custom("<p>Left </p>", script))
    expect(inner(card).locator("p")).to_have_text("Left alone")
    host.run("{ chat.style.setProperty('--touchable-surface', 'rgb(1, 2, 3)'); chat.style.colorScheme = 'dark' }")
    for themed in (host.page.locator(".composer"), card.locator(".card")):
        expect(themed).to_have_css("background-color", "rgb(1, 2, 3)")
    host.run("chat.style.removeProperty('--touchable-surface')")
    expect(card.locator(".card")).to_have_css("background-color", "rgb(24, 27, 33)")


def test_a_token_is_renewed_before_it_expires_and_when_it_is_refused(host):
    statuses = []
    host.page.on("response", lambda reply: statuses.append(reply.status))
    host.tokens = [short := token(seconds=25)]
    host.open()
    with host.page.expect_request("**/conversation") as asked:
        host.ask("One", "First.")
    assert short not in asked.value.headers["authorization"] and 401 not in statuses

    refusal = {"status": 401, "json": {}, "headers": {"access-control-allow-origin": "*"}}
    host.page.route("**/conversation", lambda route: route.fulfill(**refusal), times=1)
    host.ask("Two", "Second.")
    expect(host.turns.last).to_contain_text("Second.")
    assert statuses.count(401) == 1 and host.heard("error") == []


def test_a_question_waits_for_a_token_that_comes_late(host):
    host.open(f'<touchable-chat token="{token()}"></touchable-chat>')
    host.field.wait_for()
    refusal = {"status": 401, "json": {"code": "SIGN_IN_REQUIRED"}, "headers": {"access-control-allow-origin": "*"}}
    host.page.route(f"{host.url}/**", lambda route: route.fulfill(**refusal))
    host.send("Still there?")
    expect(host.page.get_by_role("alert")).to_have_text("You are not signed in.")
    assert host.heard("error")[0]["code"] == "SIGN_IN_REQUIRED"
    host.page.unroute_all()
    host.provider.answer("Yes.")
    host.run("{ chat.token = given }", token())
    host.turns.get_by_role("button", name="Retry").click()
    expect(host.turns).to_contain_text("Yes.")


def test_two_people_side_by_side_and_one_after_another_share_nothing(host):
    host.open("".join(f'<touchable-chat token="{token(name)}"></touchable-chat>' for name in ("ann", "bob")))
    host.provider.answer("For Ann.")
    host.run("chat.ask('Mine?')")
    host.settle(1)
    host.field.first.fill("Ann's secret")
    host.field.last.fill("Bob's secret")
    host.button("Show chats").last.click()
    expect(host.page.locator("nav").last).to_have_text("Your chats will be listed here.")

    host.run("{ chat.token = given }", token("cy"))
    expect(host.turns).to_have_count(0)
    expect(host.field.first).to_have_value("")

    def only_bobs_is_kept():
        kept = json.dumps(host.page.context.storage_state(indexed_db=True))
        return "Ann" not in kept and "Bob's secret" in kept

    servers.wait_for(only_bobs_is_kept)  # storage is written a moment after the screen


def test_signing_out_clears_the_chat_and_the_same_address_signs_the_next_person_in(host):
    host.open()
    host.ask("Mine?", "For Ann.")
    host.run("{ chat.token = null }")
    expect(host.page.get_by_role("alert")).to_have_text("You are not signed in.")
    host.person = "bob"
    host.provider.answer("For Bob.")
    assert host.run("{ chat.setAttribute('token-url', '/token'); return chat.ask('And mine?') }") is True
    host.settle(1)
    host.button("Show chats").click()
    expect(host.page.locator("nav a")).to_have_text(["And mine?"])


def test_a_turn_goes_on_through_a_move_and_the_host_picks_the_thread(host):
    host.open('<touchable-chat token-url="/token" thread="order-7"></touchable-chat><main></main>')
    hold = threading.Event()
    host.provider.answer(linked.REFUNDS, hold=hold)
    host.run("chat.ask('What would capping refunds at 100 save?')")
    host.run("document.querySelector('body > main').append(chat)")
    expect(host.button("Stop")).to_be_visible()
    hold.set()
    host.settle(1)
    host.run("{ chat.remove(); document.body.prepend(chat) }")
    expect_cap(host.page, 100)
    assert [answer["thread"] for answer in host.heard("answer")] == ["order-7"]

    host.provider.answer("Another.")
    host.run("{ chat.thread = ''; await chat.ask('New?') }")
    expect(host.page.locator(".question p")).to_have_text(["New?"])
    host.button("Show chats").click()
    host.page.get_by_role("link", name="What would capping").click()
    expect_cap(host.page, 100)
    assert (host.heard("thread")[-1], host.page.url) == ({"thread": "order-7"}, f"{host.origin}/")


def test_one_answer_is_live_in_the_hosts_own_chat(host):
    client = Client(host.url, headers={"authorization": f"Bearer {token()}"})
    values = []
    for written in (linked.REFUNDS, custom("<button onclick=\"sendPrompt('More')\">Go</button>")):
        host.provider.answer(written)
        events = client.ask("What would capping refunds at 100 save?")
        values += [event["value"] for event in events if event.get("name") == "touchable.answer"]
    # As a framework does, this sets the properties before the elements are defined.
    host.files["early.js"] = f"""const early = document.querySelector("touchable-answer");
        Object.assign(early, {{ answer: {json.dumps(values[0])}, token: () => "{token()}" }})"""
    named = f'<touchable-answer token-url="/token" thread="{client.thread}" answer="{{}}"></touchable-answer>'
    early = '<touchable-answer></touchable-answer><script src="early.js"></script>'
    host.open(early + named.format(values[1]["id"]) + named.format("lost"))
    expect(host.page.locator(".widget")).to_have_count(3)
    with host.page.expect_response("**/controls"):
        cap_of(host.widget(0)).fill("150")
    expect_cap(host.page, 150)
    expect(host.page.locator(".markdown").first).to_have_text(linked.sentence(150))
    inner(host.widget(2)).get_by_role("button").click()
    servers.wait_for(lambda: host.heard("prompt"))
    assert (host.heard("prompt"), len(host.provider.fills)) == ([{"text": "More"}], 2)
    assert [failure["code"] for failure in host.heard("error")] == ["NOT_FOUND"]


def test_an_agents_tool_is_named_while_it_runs_and_is_no_part_of_the_answer(host, serve):
    hold, run, call = threading.Event(), {"threadId": "t", "runId": "r"}, {"toolCallId": "c"}

    def events():
        yield {"type": "RUN_STARTED", **run}
        yield {"type": "TOOL_CALL_START", "toolCallName": "get_orders", **call}
        yield {"type": "TOOL_CALL_ARGS", "delta": "{}", **call}
        yield {"type": "TOOL_CALL_END", **call}
        hold.wait(30)
        yield {"type": "TOOL_CALL_RESULT", "messageId": "result", "content": '[{"amount": 4}, {"amount": 5}]', **call}
        yield {"type": "CUSTOM", "name": "basket", "value": 2}
        yield {"type": "STATE_SNAPSHOT", "snapshot": {"pins": [7]}}
        table = "```table\nSELECT sum(amount) AS total, TIMESTAMPTZ '2026-07-20 23:30Z' AS paid FROM get_orders\n```"
        yield {"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": table}
        yield {"type": "RUN_FINISHED", **run}

    reply = Route(
        "/", lambda _: StreamingResponse(map(encode, events()), media_type="text/event-stream"), methods=["POST"]
    )
    with servers.running(Starlette(routes=[reply])) as agent:
        model = {"TOUCHABLE_MODEL": f"agui:{agent}/"}
        host.url = serve(TOUCHABLE_JWT_SECRET=SECRET, TOUCHABLE_ORIGINS=host.origin, **model)
        host.open()
        host.send("Total?")
        expect(host.page.locator(".working")).to_have_text("Using get_orders…")
        hold.set()
        host.settle(1)
        with host.page.expect_download() as saving:
            host.save("Save this answer", "md")
        assert "| 9 |" in saving.value.path().read_text()
        assert {"TOOL_CALL_RESULT", "basket"} <= {event.get("name", event["type"]) for event in host.heard("event")}
        expect(host.widget(0).locator("body")).to_contain_text(re.compile(r"2026-07-2\d \d\d:\d\d:00 UTC"))
        host.button("Retry").click()
        expect(host.page.locator(".actions .versions")).to_contain_text("2")
        host.settle(1)
        host.open(f'<touchable-chat token-url="/token" thread="{host.heard("thread")[0]["thread"]}"></touchable-chat>')
        servers.wait_for(lambda: host.heard("event"))
        assert host.heard("event") == [{"type": "STATE_SNAPSHOT", "snapshot": {"pins": [7]}}]


def test_an_origin_that_is_not_allowed_is_told_so(host, serve):
    host.url = serve(TOUCHABLE_JWT_SECRET=SECRET)
    host.open()
    expect(host.page.locator(".gate")).to_contain_text(f"TOUCHABLE_ORIGINS may lack {host.origin}")
