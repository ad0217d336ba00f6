"""A citation opens its passage in the page."""

from playwright.sync_api import expect

from tests.documents import LEAVE, pdf
from tests.flows.supply.test_documents import citing
from tests.web.chat import violations
from tests.web.test_file_preview import attach


def test_a_citation_opens_its_passage_as_text_before_and_after_a_reload(chat, provider):
    attach(chat, "handbook.pdf", pdf(["Welcome."], [LEAVE, "Ask <b>HR</b> **first**."]))
    expect(chat.page.locator(".file-preview")).to_have_text("Welcome.", timeout=20_000)
    citing(provider, 'You have **25 days** a year {@lapse@ "25 days of paid leave"}.')
    chat.send("How much leave do I have?")
    chat.settle(1)
    for _ in range(2):
        expect(chat.page.locator(".footnotes")).to_have_text("1 handbook.pdf, page 2", use_inner_text=True)
        chat.page.locator(".markdown .citation").click()
        passage = chat.page.get_by_role("dialog", name="handbook.pdf, page 2")
        expect(passage.locator("mark")).to_have_text("25 days of paid leave")
        expect(passage).to_contain_text("Ask <b>HR</b> **first**.")
        assert violations(chat.page) == []
        chat.page.keyboard.press("Escape")
        expect(passage).to_have_count(0)
        chat.page.reload()
