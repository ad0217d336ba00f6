"""A note, from the card's button to the list."""

from playwright.sync_api import expect

from tests.web.chat import custom, violations

NOTE = "Revenue is net of refunds, and leaves out <test> accounts."
PRYING = "onclick = () => top.postMessage({type: 'remember', id: 0}, '*')"


def test_a_press_stores_a_note_and_the_list_changes_and_deletes_it(chat, provider):
    page = chat.page
    chat.ask("Remember that", f"```remember\n{NOTE}\n```")
    chat.widget().get_by_role("button", name="Remember", exact=True).click()
    expect(chat.widget().get_by_role("status")).to_have_text("You added this to your notes.")
    chat.show(custom("<p>Press</p>", PRYING))
    chat.widget().locator("iframe").click()
    page.reload()
    chat.settle(2)
    chat.ask("Revenue?", "I lack that.")
    chat.turns.last.get_by_text("The model was given your note").click()
    expect(chat.turns.last.get_by_role("listitem")).to_have_text(NOTE)

    chat.button("Your notes").click()
    page.get_by_label("Note", exact=True).fill("Revenue is gross.")
    page.get_by_label("Add a note").fill("long " * 70)
    expect(page.get_by_role("dialog")).to_contain_text("Saved.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Not saved")
    page.get_by_label("Add a note").fill("My year starts in April.")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Note", exact=True)).to_have_count(2)
    assert violations(page) == []
    chat.button("Delete “My year starts in April.”").click()
    expect(page.get_by_label("Note", exact=True)).to_have_count(1)
    expect(page.get_by_label("Note", exact=True)).to_have_value("Revenue is gross.")
    chat.button("Close").last.click()
    chat.ask("And now?", "Still not.")
    system = provider.fills[-1]["messages"][0]["content"]
    assert system.count("\n- Revenue is gross.") == 1 and NOTE not in system and "\n- My year" not in system


def test_a_save_that_ends_late_does_not_hide_a_later_refusal(chat):
    page, held = chat.page, []
    page.route("**/notes", lambda route: held.append(route) if route.request.method == "POST" else route.continue_())
    chat.button("Your notes").click()
    field = page.get_by_label("Add a note")
    field.fill("Short.")
    field.press("Enter")
    field.fill("long " * 70)
    field.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Not saved")
    held[0].continue_()
    expect(page.get_by_label("Note", exact=True)).to_have_value("Short.")
    expect(page.get_by_role("dialog")).to_contain_text("Not saved")
    expect(field).to_have_value("long " * 70)
