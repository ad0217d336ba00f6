"""Every form and failure, for every kind of client, against outside validators."""

import json
import subprocess
from fnmatch import fnmatch
from unittest.mock import patch

import pytest
from ag_ui_validate import cli
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from flows.events import EVENTS
from renderers.output import a2ui
from tests import linked, servers
from tests.client import PROMPTS, Client, sample, user
from tests.flows.models.test_faults import FAULTS
from tests.provider import Reply

SANDBOX = {"tools": [{"name": "generateSandboxedUi", "description": "Draws", "parameters": {}}]}
CUSTOM = {
    "form": "custom",
    "jsExpressions": ["go()"],
    "initialHeight": 200,
    "placeholderMessages": ["Wait"],
    "css": "p{margin:0}",
    "html": "<p>One</p><p>Two</p><p>Three</p>",
    "jsFunctions": "function go(){}",
    "say": "Here.",
}


def catalog(text):
    return {
        "context": [{"description": "A2UI catalog capabilities: IDs…", "value": f"Available A2UI catalog:\n{text}"}]
    }


BASIC = catalog(f"- {a2ui.BASIC} (basic catalog)")
TABLES = catalog(f"- {a2ui.TABLES}\n  Custom catalog (does NOT include all basic components).\n  - Table")
CLIENTS = {"plain": {}, "page": {"forwardedProps": {"touchable": {"page": True}}}, "copilotkit": SANDBOX | BASIC}

VERIFY = """
import { verifyEvents } from "@ag-ui/client";
import { EventSchemas } from "@ag-ui/core/schemas";
import { from, lastValueFrom } from "rxjs";
import { readFileSync } from "node:fs";
for (const path of process.argv.slice(1)) {
  const events = readFileSync(path, "utf8").trim().split("\\n").map((line) => EventSchemas.parse(JSON.parse(line)));
  await lastValueFrom(from(events).pipe(verifyEvents()));
}
"""


def validate(runs, folder):
    paths = [folder / f"{number}.jsonl" for number in range(len(runs))]
    for path, events in zip(paths, runs, strict=True):
        assert all(any(fnmatch(kind, listed) for listed in EVENTS) for kind in events.types)
        path.write_text("\n".join(map(json.dumps, events)))
        command = ["ag-ui-validate", str(path), "--max-warnings", "0", "--no-color"]
        with patch("sys.argv", command), pytest.raises(SystemExit, match=r"^0$"):
            cli.main()
    subprocess.run(["node", "--input-type=module", "-e", VERIFY, *paths], cwd=servers.ROOT / "web", check=True)


@pytest.mark.parametrize("kind", CLIENTS)
def test_every_form_is_a_valid_stream(client, provider, tmp_path, kind):
    runs = []
    for question, reply in [*((PROMPTS[name], sample(name)) for name in PROMPTS), ("A toy", CUSTOM), ("Hi", "Hello.")]:
        provider.answer(reply, size=60, pause=0.015)
        runs.append(client.ask(question, **CLIENTS[kind]))
        assert [widget["form"] for widget in runs[-1].widgets] == ([reply["form"]] if isinstance(reply, dict) else [])
    validate(runs, tmp_path)


def test_every_failure_is_a_valid_stream(serve, provider, tmp_path):
    client, runs = Client(serve(TOUCHABLE_MODEL_TIMEOUT=0.5)), []
    for reply, _ in FAULTS.values():
        provider.fallback = lambda body, reply=reply: reply
        runs.append(client.ask("Hi", form="text"))
    ordered = {key: CUSTOM[key] for key in list(CUSTOM)[2:]}
    for spec in (sample("plans"), sample("signups"), ordered | {"form": "custom"}):
        for ending in ({"finish": None}, {"finish": "stop"}):
            provider.fallback = lambda body, s=spec, e=ending: Reply.saying(s | {"odd": 1}, pause=0.01, **e)
            runs.append(client.ask("Hi", form=spec["form"], **CLIENTS["copilotkit"]))
            assert runs[-1].of("ACTIVITY_SNAPSHOT")[-1]["activityType"] == "touchable-withdrawn"
    assert all(events.code for events in runs)
    validate(runs, tmp_path)


def operations(events):
    return [
        e["content"]["a2ui_operations"] for e in events.of("ACTIVITY_SNAPSHOT") if e["activityType"] == "a2ui-surface"
    ]


def test_a2ui_operations_fit_the_published_schemas(client, provider):
    folder = servers.ROOT / "examples/copilotkit/node_modules/@a2ui/web_core/src/v0_9/schemas"
    files = {"server_to_client.json": "server_to_client.json", "common_types.json": "common_types.json"}
    schemas = {
        k: json.loads((folder / v).read_text())
        for k, v in (files | {"catalog.json": "catalogs/basic/catalog.json"}).items()
    }
    base = "https://a2ui.org/specification/v0_9/"
    resources = [(uri, Resource.from_contents(s)) for name, s in schemas.items() for uri in (base + name, s["$id"])]
    validator = Draft202012Validator(schemas["server_to_client.json"], registry=Registry().with_resources(resources))
    provider.answer(sample("plans"), pause=0.02)
    surfaces = operations(client.ask(PROMPTS["plans"], **BASIC))
    assert len(surfaces) > 1
    for operation in (operation for surface in surfaces for operation in surface):
        validator.validate(operation)
    assert not validator.is_valid(
        {"version": "v0.9", "updateComponents": {"surfaceId": "s", "components": [{"id": "root"}]}}
    )


def test_the_apps_own_table_is_used(client, provider):
    provider.answer(sample("plans"))
    create, update = operations(client.ask(PROMPTS["plans"], **TABLES))[-1]
    assert create["createSurface"]["catalogId"] == a2ui.TABLES
    (table,) = update["updateComponents"]["components"]
    assert table | {"rows": table["rows"][2]} == {
        "id": "root",
        "component": "Table",
        "title": "요금제 비교",
        "columns": sample("plans")["columns"],
        "rows": ["엔터프라이즈", "99,000", "100", "2,000", "전담 매니저"],
        "source": "",
    }


@pytest.mark.parametrize(
    ("cell", "fits"), [("a" * 2000, True), ("a" * 2001, False), ("🙂" * 1001, False)], ids=range(3)
)
def test_the_apps_table_gets_only_text_within_its_limits(cell, fits):
    def drawn(label, cell):
        column = {"label": label, "unit": "", "numeric": False, "plain": False, "digits": 0}
        view = {"title": "T", "columns": [column], "rows": [[cell]]}
        return bool(a2ui.operations(a2ui.Catalog(a2ui.TABLES, False, a2ui.TABLE_PROPS), "s", view, "en", chart=False))

    assert (drawn("A", cell), drawn("A" * 201, "a")) == (fits, False)


def test_a_table_component_of_another_shape_is_not_used():
    schema = {"properties": {"data": {"type": "array"}}, "required": ["data"]}
    read = a2ui.Catalog.read(f"- app://mine\n  Extends the basic catalog plus:\n  - Table:\n    {json.dumps(schema)}")
    assert read == a2ui.Catalog("app://mine", True, frozenset(), frozenset({"Table"}))


@pytest.mark.parametrize("offers_sandbox", [False, True])
def test_a_table_that_the_catalog_would_draw_badly_goes_another_way(client, provider, offers_sandbox):
    provider.answer(
        {"form": "table", "title": "Notes", "columns": ["A", "B"], "rows": [["a", "b"], ["c", "long " * 40]]},
        pause=0.01,
    )
    events = client.ask("Notes", **BASIC, **(SANDBOX if offers_sandbox else {}))
    last = [event["activityType"] for event in events.of("ACTIVITY_SNAPSHOT")][-1:]
    assert last == ["open-generative-ui"] if offers_sandbox else last != ["a2ui-surface"] and "| c |" in events.text


def test_the_chart_button_calls_no_model(client, provider):
    provider.answer(sample("plans"))
    question = user(PROMPTS["plans"])
    table = client.ask([question], **BASIC)
    (button,) = (c for c in operations(table)[-1][1]["updateComponents"]["components"] if c["component"] == "Button")
    pressed = {"a2uiAction": {"userAction": button["action"]["event"]}}
    chart = client.ask([question, table.message], forwardedProps=pressed, **BASIC)
    assert chart.widget["spec"]["rows"] == [["베이직", 9900], ["프로", 29000], ["엔터프라이즈", 99000]]
    assert (chart.answer["router"], chart.answer["model"], len(provider.keys)) == ("client", "touchable", 1)


def test_a_free_form_widget_is_data_for_our_card_and_never_the_frames_own_html(client, provider):
    provider.answer(CUSTOM, pause=0.01)
    events = client.ask("A toy", **SANDBOX)
    (sent,) = events.of("ACTIVITY_SNAPSHOT")
    assert CUSTOM["html"] not in sent["content"]["html"][0] and not events.of("TOOL_CALL_START")
    assert CUSTOM["jsFunctions"] in events.of("ACTIVITY_DELTA")[-1]["patch"][-2]["value"]


def test_compiled_widgets_reach_neither_the_model_nor_the_store(client, provider):
    provider.answer(sample("signups"))
    provider.answer("Welcome.")
    question = user(PROMPTS["signups"])
    events = client.ask([question], **SANDBOX)
    (sent,) = events.of("ACTIVITY_SNAPSHOT")
    activity = {
        "id": sent["messageId"],
        "role": "activity",
        "activityType": sent["activityType"],
        "content": sent["content"],
    }
    client.ask([question, activity, events.message, user("Thanks")], **SANDBOX)
    assert len(json.dumps(provider.fills[1]["messages"][1:])) < 2_000
    assert len(client.get(f"/threads/{client.thread}/export").content) < 5_000


def test_copilotkit_gets_no_step_to_leave_open_and_its_text_in_fewer_events(client, provider):
    provider.answer(text := "word " * 400, size=5, pause=0.001)
    events = client.ask("Talk", **SANDBOX, forwardedProps={"touchable": {"streamsText": True}})
    assert events.text.strip() == text.strip() and not events.of("STEP_STARTED")
    assert len(events.of("TEXT_MESSAGE_CONTENT")) < 200


def test_an_app_reopens_a_thread_as_it_was_drawn_and_with_no_image(client, provider):
    provider.answer(f"{linked.LEDGER}![a](http://127.0.0.1/)")
    events = client.ask("My trip", **SANDBOX)
    body = {"threadId": client.thread, "runId": "again", "messages": [], **SANDBOX}
    lines = client.post(f"/threads/{client.thread}/connect", json=body).text.split("\n\n")
    _, shared, removed, said = json.loads(lines[2].removeprefix("data: "))["messages"]
    assert shared["content"]["jsExpressions"][-1] == events.of("ACTIVITY_DELTA")[-1]["patch"][-2]["value"]
    assert removed["activityType"] == "touchable-withdrawn" and said["content"] == events.text
    assert client.post("/threads/another/connect", json=body).status_code == 404
