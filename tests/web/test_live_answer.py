"""Prose and widgets together in the chat page, and in a saved answer."""

from playwright.sync_api import expect

from tests.web.chat import ROOT, Chat, violations

BAYES = (ROOT / "tests/samples/answers/bayes.md").read_text()


def set_ill(frame, text):
    frame.get_by_role("textbox", name="People who are ill").fill(text)
    frame.get_by_role("textbox", name="People who are ill").press("Enter")


def test_a_figure_and_a_verdict_follow_a_control_through_a_reload_and_into_a_file(chat, tmp_path):
    chat.provider.answer(BAYES, pause=0.01)
    chat.send("Explain Bayes' theorem")
    chat.settle(1)
    expect(chat.turns).to_contain_text("a 15.38% chance, so you are probably still well")
    expect(chat.turns.locator("math")).to_have_count(1)
    with chat.page.expect_response(lambda response: response.request.method in ("PUT", "PATCH")):
        set_ill(chat.widget(), "20")
    moved = "a 81.82% chance, so you are probably ill"
    expect(chat.turns).to_contain_text(moved)
    chat.page.reload()
    expect(chat.turns).to_contain_text(moved)
    assert violations(chat.page.main_frame) == []
    with chat.page.context.new_page() as page:
        set_ill(Chat(page, chat.page.url, chat.provider).widget(), "10")
        expect(chat.turns).to_contain_text("a 66.67% chance")
        expect(chat.widget().locator(".card")).to_contain_text("66.67%")
    set_ill(chat.widget(), "20")
    expect(chat.turns).to_contain_text(moved)
    chat.page.wait_for_timeout(600)  # controls are saved a moment after they move

    thread = chat.page.url.partition("#")[2]
    answer = next(one["id"] for one in chat.stored()["messages"] if one["role"] == "assistant")
    (file := tmp_path / "answer.html").write_bytes(
        chat.page.request.get(f"{chat.url}/threads/{thread}/answers/{answer}").body()
    )
    chat.page.context.set_offline(True)
    chat.page.goto(file.as_uri())
    expect(chat.page.locator("body")).to_contain_text(moved)
    expect(chat.page.locator("math")).to_have_count(1)
    set_ill(chat.page.locator("iframe").content_frame, "2")
    expect(chat.page.locator("body")).to_contain_text("a 26.87% chance")


def test_prices_stay_prices_and_code_stays_code(chat):
    chat.ask("Go on", "It is $5 or $10, and 2*3*4. **25℃**입니다.\n\n```python\nprint('{=x} $a$')\n```")
    expect(chat.turns).to_contain_text("It is $5 or $10, and 2*3*4. 25℃입니다.")
    expect(chat.turns.locator("pre")).to_have_text("print('{=x} $a$')")
    expect(chat.turns.locator("math")).to_have_count(0)
