"""A component of the host page's own, in our page and in `<touchable-chat>`."""

import pytest
from playwright.sync_api import expect

from tests import components
from tests.web.chat import Chat

ELEMENT = """customElements.define("touchable-plan-cards", class extends HTMLElement {
  set data({ rows }) {
    this.replaceChildren(...rows.map(({ name, price }) => Object.assign(document.createElement("button"), {
      textContent: `${name.text} ${price.text}`,
      onclick: () => this.dispatchEvent(new CustomEvent("touchable-prompt", { detail: { text: name.value } })),
    })));
  }
})"""
HOST = """<!doctype html><style>touchable-plan-cards button { color: rgb(200, 0, 0); padding: 16px }</style>
<script type="module" src="/embed.js"></script><touchable-chat style="height: 700px"></touchable-chat>"""


@pytest.mark.parametrize(
    ("answer", "is_embedded"), [(components.QUERIED, True), (components.COMPUTED, False)], ids=["queried", "computed"]
)
def test_it_follows_a_slider_and_starts_the_next_turn(page, serve, provider, tmp_path, answer, is_embedded):
    components.team(tmp_path)
    (tmp_path / "host.html").write_text(HOST)
    url = serve()
    page.route("**/host", lambda route: route.fulfill(path=tmp_path / "host.html"))
    chat = Chat(page, f"{url}/host" if is_embedded else url, provider)
    chat.ask("Plans for 2 seats?", answer)
    expect(chat.widget(1).get_by_text("Solo")).to_be_visible()
    page.evaluate(f"() => {{ {ELEMENT} }}")
    cards = page.locator("touchable-plan-cards button")
    expect(cards).to_have_text(components.FIRST)
    chat.widget(0).get_by_role("textbox", name="Seats").fill("7")
    expect(cards).to_have_text(components.AT_SEVEN[answer])
    if is_embedded:
        expect(cards.last).to_have_css("color", "rgb(200, 0, 0)")
    provider.answer("A good choice.")
    cards.last.click()
    chat.settle(2)
    assert provider.fills[-1]["messages"][-1]["content"].endswith("\nTeam") and chat.errors == []
