"""An attached file shows what was made of it before it is sent."""

from playwright.sync_api import expect

from tests.web.chat import violations

REPORT = b"Sales report\n\nMonth,Sales\n1/1/2026,$10\n2/1/2026,$20\n3/1/2026,<b>$5</b>\n\nSource: the tills\n"


def attach(chat, name, body):
    chat.page.locator("input[type=file]").set_input_files([{"name": name, "mimeType": "a/b", "buffer": body}])


def test_the_person_settles_the_dates_and_sees_what_was_left_out(chat, provider):
    attach(chat, "report.csv", REPORT)
    preview = chat.page.locator(".file-preview")
    expect(preview.locator("legend")).to_have_text("What does 2/1/2026 mean in “Month”?", timeout=20_000)
    preview.get_by_role("button", name="February 1, 2026").click()
    expect(preview.locator("td:first-child")).to_have_text(["2026-01-01", "2026-02-01", "2026-03-01"])
    expect(preview.locator("li")).to_contain_text(["Sales report", "Source: the tills", "<b>$5</b>"])
    assert violations(chat.page) == []
    chat.ask("Look", "Seen.")
    assert "2026-01-01 to 2026-03-01" in str(provider.fills[0]["messages"])


def test_a_file_that_cannot_be_read_says_why(chat):
    attach(chat, "broken.xlsx", b"a,b")
    expect(chat.page.locator(".file-preview")).to_contain_text("not an Excel workbook", timeout=20_000)


def test_a_question_that_was_passed_over_can_be_answered_after_sending(chat, provider):
    attach(chat, "report.csv", REPORT)
    expect(chat.page.locator(".file-preview legend")).to_be_visible(timeout=20_000)
    provider.answer("Seen.")
    chat.page.get_by_role("button", name="Send").click()
    chat.page.locator(".question").get_by_role("button", name="February 1, 2026").click(timeout=20_000)
    expect(chat.page.get_by_text("Seen.").first).to_be_visible(timeout=20_000)
    assert "2026-01-01 to 2026-03-01" in str(provider.fills[0]["messages"])


def test_the_person_leaves_out_a_total_and_picks_the_spelling(chat):
    attach(chat, "towns.csv", "Town,People\nPeña,12345\nElm,23456\nCountry,35801\n".encode("cp1252"))
    preview = chat.page.locator(".file-preview")
    preview.get_by_role("button", name="Leave it out").click(timeout=20_000)
    expect(preview.locator("td:first-child")).to_have_text(["Peña", "Elm"])
    preview.get_by_role("combobox").select_option("cp1250")
    expect(preview.locator("td:first-child")).to_have_text(["Peńa", "Elm"])
    assert violations(chat.page) == []


def test_a_document_s_first_words_have_the_width_of_the_field(chat):
    attach(chat, "note.md", b"Every employee has 25 days of paid leave a year.")
    assert chat.page.locator(".first-words").bounding_box(timeout=20_000)["width"] > 300
