"""An answer of prose, blocks and figures, from the model's text to a client's events and the store."""

import threading

import pytest

from flows.prompting import prompts
from flows.store.transcript import SANDBOX_TOOL
from tests.client import Events, user

PAGE = {"forwardedProps": {"touchable": {"page": True}}}
SANDBOX = {"tools": [{"name": SANDBOX_TOOL, "description": "", "parameters": {}}]}
QUESTION = "I have 6 boxes at $4. Also list tea 3, jam 5."
BOXES = "```calculator\n# Boxes\nboxes = 6 | Boxes\nprice = 4 | Price (USD)\ncost = boxes*price | Cost (USD)\n```"
BROKEN = BOXES.replace("boxes*price", "boxes*fee")
SHOP = "```table\n# Shop\nItem | Count\nTea | 3\nJam | 5\n```"
ANSWER = f"First this.\n\n{BOXES}\n\nThey cost {{=cost}}.\n\n{SHOP}\n\nIn all {{=SUM(Count)}} things."


def places(events):
    """What a client would list, in order: each message's text, and `[widget]` for each widget."""
    found = {}
    for event in events:
        if event["type"] == "TEXT_MESSAGE_CONTENT":
            found[event["messageId"]] = found.get(event["messageId"], "") + event["delta"]
        elif event["type"] == "ACTIVITY_SNAPSHOT":
            found[event["messageId"]] = "[widget]"
    return [text.strip() for text in found.values()]


@pytest.mark.parametrize("client_says", [PAGE, SANDBOX])
@pytest.mark.parametrize("pace", [{"size": 1, "pause": 0.001}, {"size": 10_000}])
def test_parts_arrive_in_the_order_written_from_one_call(client, provider, client_says, pace):
    provider.answer(ANSWER, **pace)
    events = client.ask(QUESTION, **client_says)
    assert places(events) == ["First this.", "[widget]", "They cost $24.00.", "[widget]", "In all 8 things."]
    assert [part["form"] for part in events.answer["parts"] if "form" in part] == ["calculator", "table"]
    assert events.widget["values"] == {"cost": 24} and len(provider.fills) == 1


def test_a_client_that_cannot_draw_gets_one_message(client, provider):
    provider.answer(ANSWER)
    [text] = places(client.ask(QUESTION))
    assert (
        sorted(marks := ["First this.", "**$24.00**", "They cost $24.00.", "| Jam |", "In all 8"], key=text.index)
        == marks
    )


def test_a_figure_goes_back_with_the_names_that_it_could_use(client, provider):
    provider.answer(ANSWER.replace("SUM(Count)", "COUNT(*)"))
    provider.answer("{=SUM(Count)}")
    assert "In all 8 things." in client.ask(QUESTION).answer["say"]
    assert "{=cost}, {=Item}, {=Count}." in provider.fills[-1]["messages"][-1]["content"]


def test_another_block_of_the_answer_is_no_repair(client, provider):
    provider.answer(f"{SHOP}\n{BROKEN}")
    provider.answer(SHOP)
    assert [widget["form"] for widget in client.ask(QUESTION).widgets] == ["table"]


def test_a_widget_works_before_the_answer_ends(client, provider):
    provider.answer(f"{BOXES}\n\n{'And so on. ' * 30}", hold=(go := threading.Event()))
    with client.streaming(QUESTION, until="STEP_STARTED", **PAGE) as rest:
        assert next(event for event in rest if "widget" in event.get("content", ()))
        go.set()
        assert Events(rest).widget["values"] == {"cost": 24}


@pytest.mark.parametrize(
    ("wrong", "mended", "reason"),
    [(ANSWER.replace(BOXES, BROKEN), BOXES, "fee"), (ANSWER.replace("{=cost}", "{=total}"), "{=cost}", "total")],
)
@pytest.mark.parametrize("client_says", [PAGE, SANDBOX])
def test_only_the_part_that_fails_is_written_again(client, provider, wrong, mended, reason, client_says):
    provider.answer(wrong)
    provider.answer(mended)
    events = client.ask(QUESTION, **client_says)
    assert places(events) == ["First this.", "[widget]", "They cost $24.00.", "[widget]", "In all 8 things."]
    request = provider.fills[1]["messages"][-1]["content"]
    assert reason in request and "Jam" not in request and len(provider.fills) == 2


def test_a_block_that_fails_twice_leaves_a_note_and_the_rest(client, provider):
    provider.answer(ANSWER.replace(BOXES, BROKEN))
    provider.answer(BROKEN)
    events = client.ask(QUESTION)
    assert "In all 8 things." in events.text and "{=" not in events.text and "$24" not in events.text
    assert [part["form"] for part in events.answer["parts"] if "form" in part] == ["table"]


def test_the_prose_is_kept_when_the_only_widget_fails(client, provider):
    provider.answer(f"First this.\n\n{BROKEN}")
    provider.answer(BROKEN)
    assert client.ask(QUESTION, **PAGE).code == "SPEC_INVALID"
    assert client.stored()["messages"][-1]["content"].strip() == "First this."


def test_a_repair_that_is_only_talk_is_no_widget(client, provider):
    provider.answer("```choice\nWhich? | nonsense\n- A\n```")
    provider.answer("OK.")
    assert client.ask("Quiz me").code == "SPEC_INVALID"


def test_a_query_that_was_cut_off_is_not_run(client, provider):
    provider.answer(f"{SHOP}\n```table\nSELECT * FROM table1 WHERE Count > 3", finish="length")
    events = client.ask(QUESTION, **PAGE)
    assert events.code and sum("widget" in one["content"] for one in events.of("ACTIVITY_SNAPSHOT")) == 1


def test_a_named_form_must_be_in_the_answer(client, provider):
    provider.answer("No need for that.")
    provider.answer(SHOP)
    assert client.ask(QUESTION, form="table").widget["form"] == "table"


def test_a_thread_reads_back_in_order_and_a_resent_one_is_stored_once(client, provider):
    provider.answer(ANSWER)
    provider.answer("Yes.")
    question = user(QUESTION)
    events = client.ask([question], **SANDBOX)
    stored = client.stored()["messages"]
    assert [one["role"] for one in stored] == ["user", "assistant", "activity", "assistant", "activity", "assistant"]
    ids = [start["messageId"] for start in events.of("TEXT_MESSAGE_START")]
    texts = [text for text in places(events) if text != "[widget]"]
    back = [{"id": id, "role": "assistant", "content": text} for id, text in zip(ids, texts, strict=True)]
    client.ask([question, *back, user("Sure?")], **SANDBOX)
    assert client.stored()["messages"][:-2] == stored
    assert provider.fills[-1]["messages"][2]["content"].startswith(f"First this.\n\n{BOXES}")


def test_every_prompt_starts_with_the_same_bytes(client, provider):
    for form, question in {"text": "Hi", "calculator": "팁 15%는?", "scene": "Show an orbit"}.items():
        provider.answer("Fine.", form=form)
        client.ask(question)
    systems = [fill["messages"][0]["content"] for fill in provider.fills]
    assert len(set(systems)) == 1 and systems[0].startswith(prompts.prefix())


@pytest.mark.parametrize("size", [1, 7])
def test_a_stock_copilotkit_app_gets_whole_paragraphs(client, provider, size):
    paragraphs = [
        "One sentence. And another one.\n\n",
        "- a list\n\n- with gaps\n\n",
        "```py\na\n\nb\n```\n\n",
        "The end, at last.",
    ]
    provider.answer("".join(paragraphs), size=size, pause=0.01)
    deltas = [one["delta"] for one in client.ask("Go on", **SANDBOX).of("TEXT_MESSAGE_CONTENT")]
    runs = {"".join(paragraphs[start:end]) for start in range(4) for end in range(start + 1, 5)}
    assert "".join(deltas) == "".join(paragraphs) and len(deltas) > 1 and set(deltas) <= runs
