"""The page and the sandbox in Firefox. Every address here is a socket that the test itself opens on loopback."""

import threading
import time

import pytest

from tests.client import PROMPTS, sample
from tests.web import firefox as driver
from tests.web.chat import custom
from tests.web.test_sandbox import attempts, listener  # noqa: F401

ENTER, RIGHT = "\ue007", "\ue014"
CARD = ".turn:last-of-type iframe"


@pytest.fixture(scope="module")
def launched(tmp_path_factory):
    with driver.launched(tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


@pytest.fixture
def firefox(launched, serve):
    launched.call("Navigate", url=serve())
    yield launched
    launched.call("Navigate", url="about:blank")


def ask(firefox, question):
    firefox.enter()
    firefox.type(".composer textarea", question + ENTER)


def show(firefox, provider, spec, question="Show it"):
    provider.answer(spec)
    ask(firefox, question)
    firefox.find(".turn:last-of-type[aria-busy=false]")
    firefox.enter(CARD)
    firefox.find(".card:not(.draft)")


def questions(firefox):
    firefox.enter()
    return firefox.run("return [...document.querySelectorAll('.question p')].map((p) => p.textContent)")


def test_a_reload_rejoins_the_answer_and_keeps_the_draft(firefox, provider):
    provider.answer("The first half, and the second half.", hold=(hold := threading.Event()))
    ask(firefox, "Slow one")
    firefox.sees("The first")
    firefox.type(".composer textarea", "Half a thought")
    firefox.call("Refresh")
    firefox.sees("The first")
    hold.set()
    firefox.sees("the second half.")
    assert firefox.run("return document.querySelector('textarea').value") == "Half a thought"


def test_a_slider_works_and_stays_where_it_was_left(firefox, provider):
    show(firefox, provider, sample("bill-split"), PROMPTS["bill-split"])
    firefox.type("[type=range][aria-label=인원]", RIGHT)
    firefox.sees("29,440")
    time.sleep(0.6)
    firefox.enter()
    firefox.call("Refresh")
    firefox.enter(CARD)
    firefox.sees("29,440")


@pytest.mark.parametrize("name", ["plans", "signups", "refund", "coast"])
def test_each_form_is_drawn(firefox, provider, name):
    show(firefox, provider, sample(name), PROMPTS[name])
    assert firefox.sees(sample(name)["title"])


def test_a_widgets_button_is_heard_at_once_and_its_script_alone_sends_nothing(firefox, provider):
    script = "const ask = () => sendPrompt('Next'); focus(); b.focus(); ask(); b.click()"
    show(firefox, provider, custom("<button id=b onclick=ask()>Go</button>", script))
    time.sleep(0.5)
    assert questions(firefox) == ["Show it"]
    provider.answer("Done.")
    firefox.enter(CARD, "iframe")
    firefox.click("#b")
    firefox.enter()
    firefox.find(".offer, .turn + .turn")
    if questions(firefox) == ["Show it"]:  # so soon after the Enter, Firefox cannot vouch for the click
        firefox.click(".offer .primary")
    firefox.sees("Done.")
    assert questions(firefox) == ["Show it", "Next"]


def test_a_widget_reads_nothing_of_the_page_and_reaches_no_server(firefox, provider, listener):  # noqa: F811
    url = listener.url
    reads = attempts("1", "top.document.title", "document.cookie", "sessionStorage.length", f"top.location = '{url}'")
    reaches = [f"fetch('{url}').catch(() => {{}})", f"navigator.sendBeacon('{url}')", f"open('{url}')", listener.call]
    html = f"""<output></output><img src={url}><link rel=preconnect href={url}><link rel=prefetch href={url}>
        <iframe src={url}></iframe><button onclick="location = '{url}'">Leave</button>"""
    show(firefox, provider, custom(html, "".join(f"try {{ {code} }} catch {{}}\n" for code in reaches) + reads))
    firefox.enter(CARD, "iframe")
    firefox.sees("done: [0]")
    firefox.click("button")
    assert listener.heard() == b""  # Firefox may open a connection ahead of time, but sends nothing on it
