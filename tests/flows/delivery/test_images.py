"""No client is made to load an address that the model wrote, and code stays as it is written."""

import random
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from renderers.output.images import Defuser, defused
from tests.client import user
from tests.provider import Reply, chunk

URL = "http://127.0.0.1:9/a"
LOADING = [
    f"![a]({URL})",
    f"![a][b]\n\n[b]: {URL}",
    f"!![a]({URL})",
    f"!\r[a]({URL})",
    f"A <IMG alt src = {URL}>",
    f"> A <img\n> src={URL}>",
    f"<div><img/src={URL}>",
    f"A <video poster={URL}>",
    f"A <style>@import '{URL}'</style>",
    f"`a\nb` ![a]({URL}) `",
    f"[a](b '`') ![a]({URL}) `",
    f"a | b\n-|-\n` | ![a]({URL})`",
    f"A\n    ```\n    ![a]({URL})",
    f"- ```\n  ```\n  ![a]({URL})",
    f"- a\n  ```\n![a]({URL})",
    f" ```\n```\n![a]({URL})",
]
KEPT = [
    "Hello! [A link](https://example.com), <https://example.com>, a < b, List<String> and one<br>two.",
    "Write `<img src=a>` or ``vec![`a`]``.\nThen `![a](b)`.",
    "```html\n<div>\n<img src=a>\n\n</div>\n```\nAnd `![a](b)`.",
    "1. Add this:\n\n    ```html\n    <img src=a>\n    ```\n2. And:\n   ~~~\n   vec![1]\n   ~~~",
    "$$\na<b+c\n$$\n\n````md\n```mermaid\n![a](b)\n```\n````",
]
PIECES = [
    "\n",
    "\n",
    "\n\n",
    "```",
    "```\n",
    "~~~\n",
    "`",
    "``",
    " ",
    "  ",
    "    ",
    "- ",
    "1. ",
    "> ",
    "|",
    "-|-\n",
    "a",
]
PIECES += ["\\", "$$", "[a](", ")", '"', "<div>", "<", "!", "\t", "[^a]: ", *[f"![a]({URL})", f"<img src={URL}>"] * 2]


def loads(markdown):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, given: found.append(tag == "style" or (tag != "a" and URL in str(given)))
    parser.feed(MarkdownIt("commonmark").enable("table").render(markdown))
    return any(found)


def streamed(text, size):
    defuser = Defuser()
    return "".join(defuser.add(text[at : at + size]) for at in range(0, len(text), size)) + defuser.flush()


def generated(count):
    dice = random.Random(1)
    return ["".join(dice.choices(PIECES, k=dice.randint(2, 16))) for _ in range(count)]


@pytest.mark.parametrize("text", LOADING)
def test_an_image_becomes_text(text):
    assert loads(text.replace("\r", "")) and not loads(defused(text))
    assert streamed(text, 1) == defused(text)


@pytest.mark.parametrize("text", KEPT)
def test_code_and_plain_prose_are_unchanged(text):
    assert streamed(text, 1) == defused(text) == text


def test_no_mixture_of_marks_lets_an_image_through():
    for text in generated(3000):
        assert not loads(defused(text)) and streamed(text, 3) == defused(text), text


def test_a_comparison_does_not_hold_up_its_line():
    assert Defuser().add("So a < b and 1<2, which") == "So a < b and 1<2, which"


def test_a_diagram_that_a_client_would_draw_stays_code():
    assert defused("```mermaid\ngraph TD\n```") == "```text mermaid\ngraph TD\n```"


@pytest.mark.parametrize("finish", ["stop", "length"])
def test_a_client_gets_no_image_in_text_or_reasoning_and_loses_no_word(client, provider, finish):
    said = [chunk({"reasoning_content": piece}) for piece in ("Hm !", f"[a]({URL})")]
    said += [chunk({"content": piece}) for piece in ("See !", f"[a]({URL}) now.")]
    provider.answer(Reply([*said, chunk(finish=finish)]))
    events = client.ask("Hi")
    assert "".join(event["delta"] for event in events.of("REASONING_MESSAGE_CONTENT")) == f"Hm ! [a]({URL})"
    assert events.text == f"See ! [a]({URL}) now." and "![" not in str(events)


def test_a_run_that_is_sent_again_gets_none_either(client, provider):
    provider.answer(f"![a]({URL})")
    assert [client.ask([user("Hi", "q")], runId="same").text for _ in range(2)] == [f"! [a]({URL})"] * 2


def test_a_reopened_thread_and_saved_markdown_have_none(client, provider):
    provider.answer(f"```calculator\na = 2\nb = a*3 | B\n```\nIt is {{=b}}. ![a]({URL})")
    thread, answer = f"/threads/{client.thread}", client.ask("Hi").message["id"]
    for path in (thread, f"{thread}/export?format=md", f"{thread}/answers/{answer}?format=md"):
        text = client.get(path).text
        assert f"It is 6. ! [a]({URL})" in text and "![" not in text
    assert f"It is 6. ![a]({URL})" in client.get(f"{thread}?as_written=true").text
