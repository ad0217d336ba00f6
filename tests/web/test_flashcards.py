"""Flashcards, as they are written, learnt and printed."""

import pytest
from playwright.sync_api import expect

from renderers.answer.edits import lines_of
from renderers.check import markdown
from tests.renderers.samples import answer, example, reasons, spec_of
from tests.web.chat import alone, violations
from tests.web.test_printing import printed

CARDS = example("flashcards")


@pytest.mark.parametrize(
    "lines",
    [
        "|x| if x<0 | -x\n$\\pi$ | 3.14 | roughly",
        "- |x| if x<0 | -x\n- π|3.14|roughly",
        "| Front | Back |\n|---|---|\n| |x| if x<0 | -x |\n| π | 3.14 | roughly |",
    ],
)
def test_cards_are_read_however_they_are_listed_and_written_back(lines):
    [(_, widget)] = answer(f"```choice\ntype: cards\n{lines}\n```").widgets
    assert widget.spec["cards"] == [["|x| if x<0", "-x"], ["π", "3.14", "roughly"]]
    assert spec_of(f"```choice\n{lines_of(widget)}\n```") == widget.spec
    assert "| π | 3.14 · roughly |" in markdown(widget)


def test_a_card_needs_a_back():
    assert "`front | back`" in reasons("```choice\ntype: cards\ngato\n```")
    assert "questions or cards" in reasons("```choice\n# Words\ntype: cards\n```")


def test_a_card_comes_again_until_it_is_known_and_the_pile_survives_a_reload(chat):
    chat.ask("Flashcards for Spanish", CARDS)
    card = chat.widget().locator(".flashcard")
    expect(card).not_to_contain_text("the cat")
    card.click()
    expect(card.locator("b")).to_have_text("the cat")
    assert violations(chat.widget()) == []
    card.press("ArrowLeft")
    expect(card.locator("b")).to_have_text("el perro")
    with chat.page.expect_response(lambda response: "[2,3,0]" in (response.request.post_data or "")):
        chat.widget().get_by_role("button", name="Known").click()
    chat.page.reload()
    frame, seen = chat.widget(), []
    frame.get_by_role("button", name="Shuffle").click()
    for known in (1, 2, 3):
        expect(frame.get_by_role("status")).to_have_text(f"{known} of 4 known")
        seen.append(frame.locator(".face b").inner_text())
        chat.page.keyboard.press("ArrowRight")
    assert sorted(seen) == ["el caballo", "el gato", "el pájaro"]
    expect(frame.locator(".face")).to_contain_text("You know them all.")
    chat.page.keyboard.press("Space")
    expect(frame.get_by_role("status")).to_have_text("0 of 4 known")


def test_nothing_turns_with_reduced_motion_and_paper_has_every_card(page):
    page.emulate_media(reduced_motion="reduce")
    alone(page, spec := spec_of(CARDS))
    expect(page.locator(".face")).to_have_css("animation-name", "none")
    text, _ = printed(page)
    assert all(side in text for card in spec["cards"] for side in card)
