from playwright.sync_api import expect

from tests.provider import Reply
from tests.servers import NO_KEY
from tests.web.chat import violations


def test_a_declined_question_is_answered_once_a_model_is_added(page, serve, provider):
    page.goto(serve(**NO_KEY))
    page.get_by_role("textbox").last.fill("Who wrote Middlemarch?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Use Ollama")).to_be_disabled()
    page.get_by_role("button", name="Enter a key").click()
    for label, text in {"API key": "typed-key", "Model": "theirs", "Server address": f"{provider.url}/v1"}.items():
        page.get_by_role("region", name="Add a model").get_by_label(label).fill(text)

    provider.fallback = lambda body: Reply(status=401)
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_role("alert")).to_contain_text("refused the API key")
    assert violations(page) == []

    provider.fallback = lambda body: Reply.saying("George Eliot.")
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_text("George Eliot.")).to_be_visible()
    expect(page.get_by_role("region", name="Add a model")).to_have_count(0)
    expect(page.locator(".turn")).to_have_attribute("aria-busy", "false")

    provider.fallback = lambda body: Reply(status=401)
    page.get_by_role("textbox").last.fill("And Emma?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Add a model")).to_contain_text("Choose it again")
