"""What Chromium puts on paper, from the page, a link and a saved file."""

import io
import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.client import Client, sample
from tests.web.chat import Chat, alone, violations
from tests.web.test_live_answer import BAYES, set_ill

LONG = "```table\n# Stock\nSELECT 'Item ' || range AS Item, range AS Crates FROM range(150)\n```"
ITEMS = [f"Item {number}" for number in range(150)]


@pytest.fixture
def page(browser):
    """In the dark scheme. The browser's dialog is left out, since a test makes the PDF itself."""
    with browser.new_context(viewport={"width": 1100, "height": 700}, color_scheme="dark") as context:
        context.add_init_script("window.print = () => { document.documentElement.dataset.dialog = 'open' }")
        yield context.new_page()


def printed(page):
    """The text of all sheets, and a picture of each."""
    sheets = list(pypdfium2.PdfDocument(io.BytesIO(page.pdf(format="A4"))))
    pictures = [sheet.render(scale=0.5).to_pil().convert("RGB") for sheet in sheets]
    for picture in pictures:
        assert sum(picture.convert("L").histogram()[200:]) > 0.8 * picture.width * picture.height, "it is dark"
    return "\n".join(sheet.get_textpage().get_text_range() for sheet in sheets), pictures


def prepared(page):
    expect(page.locator("html")).to_have_attribute("data-dialog", "open", timeout=90_000)
    return printed(page)


def test_a_long_link_prints_every_widget_and_row_and_no_chrome(page, serve, provider):
    with Client(url := serve()) as client:
        for answer in [BAYES, LONG, *(sample("refund") | {"title": f"Process {number}"} for number in range(7))]:
            provider.answer(answer)
            client.ask("Show it")
        link = client.post("/links", json={"thread": client.thread}).json()["id"]
    chat = Chat(page, f"{url}/?link={link}", provider)
    expect(page.locator(".turn math")).to_have_count(1)
    set_ill(chat.widget(0), "20")
    expect(chat.turns.first).to_contain_text("81.82%")
    expect(page.locator(".widget").last.locator("iframe")).to_have_count(0)
    assert "This widget was not loaded" in printed(page)[0]

    chat.button("Print").press("Control+p")
    text, _ = prepared(page)
    assert re.findall(r"Item \d+", text) == ITEMS and text.count("Customer told") == 7 and text.count("81.82%") == 2
    assert not re.search(r"not loaded|New chat|Continue|Search|\\frac|Ready to print", text)
    assert violations(page) == []
    page.keyboard.press("Escape")
    expect(chat.widget(0).get_by_role("button", name="Pin")).to_be_visible()
    expect(chat.widget(0).locator("html")).to_have_attribute("data-scheme", "dark")
    assert chat.errors == []


def test_one_answer_prints_alone_with_its_scene_drawn(chat):
    chat.ask("Count the stock", LONG)
    chat.ask("Show a plane", sample("airplane"))
    chat.button("Print this answer").last.press("Enter")
    text, [sheet] = prepared(chat.page)
    assert "Pitch, roll and yaw" in text and "stock" not in text.lower()
    assert any(red > green + 80 for _, (red, green, _) in sheet.getcolors(2**20)), "its red tail is missing"


def test_a_saved_answer_and_a_saved_widget_print_their_tables_whole(page, client, provider, tmp_path):
    provider.answer(f"{BAYES}\n{LONG}")
    spec = client.ask("Show both").answer["parts"][-1]["spec"]
    (tmp_path / "chat.html").write_bytes(client.get(f"/threads/{client.thread}/export?format=html").content)
    page.goto((tmp_path / "chat.html").as_uri())
    page.get_by_role("button", name="Print").press("Enter")
    text, _ = prepared(page)
    assert re.findall(r"Item \d+", text) == ITEMS and "After a positive test" in text and "Print" not in text

    other = page.context.new_page()
    expect(alone(other, spec).get_by_text("Item 0")).to_be_visible()
    assert re.findall(r"Item \d+", printed(other)[0]) == ITEMS


def test_doubts_are_printed_unfolded(chat):
    chat.ask("What is 6 boxes at $4?", "```calculator\nn = 6\nprice = 4 | Price (USD)\nc = n*price\n```\nIt is $999.")
    expect(chat.page.locator(".doubts li")).to_be_hidden()
    chat.page.emulate_media(media="print")
    assert chat.page.locator(".doubts li").evaluate("(item) => item.checkVisibility()")
