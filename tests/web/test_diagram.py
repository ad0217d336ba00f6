import threading
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.client import sample
from tests.web.chat import alone, violations

LONG = "팀장이 업무 일정과 인수인계 계획을 함께 검토했는가?"
EDGES = [["신청", LONG], [LONG, "근태관리시스템자동반영및관련부서전체알림발송", "승인"], [LONG, "보완", "보완 요청"]]
LOOPS = [["보완", "신청", "다시 제출"], ["보완", "보완", "서류 대기"], ["보완", LONG]]


def test_a_node_lights_its_paths_by_mouse_or_keys(chat, provider):
    provider.answer(sample("refund"), hold=(hold := threading.Event()))
    chat.send("Draw it")
    widget = chat.widget()
    expect(widget.locator(".draft .node").first).to_have_text("Request")
    hold.set()
    widget.get_by_role("button", name="Paid").click()
    expect(widget.locator(".node.dim")).to_have_text(["Rejected"])
    widget.get_by_role("button", name="Rejected").press("Enter")
    expect(widget.locator(".node.dim")).to_have_text(["Approved", "Paid"])
    chat.page.keyboard.press("Escape")
    expect(widget.locator(".dim")).to_have_count(0)
    assert violations(widget) == []


def test_it_zooms_pans_and_saves_whole(chat):
    widget = chat.show(sample("refund"))
    drawing, scroller = widget.locator(".diagram"), widget.locator(".scroller")
    before = drawing.bounding_box()["height"]
    widget.get_by_role("button", name="Zoom in").click()
    assert drawing.bounding_box()["height"] == pytest.approx(1.5 * before, abs=1)
    top, box = scroller.evaluate("box => box.scrollTop"), scroller.bounding_box()
    scroller.drag_to(scroller, source_position={"x": 30, "y": 200}, target_position={"x": 30, "y": 120}, steps=4)
    assert scroller.evaluate("box => box.scrollTop") == pytest.approx(top + 80, abs=2)
    assert scroller.bounding_box()["height"] == box["height"]
    widget.get_by_role("button", name="Save").click()
    with chat.page.expect_download() as saved:
        widget.get_by_role("button", name=".svg").click()
    assert saved.value.suggested_filename == "Refund-process.svg" and "Customer told" in saved.value.path().read_text()


@pytest.mark.parametrize("kind", ["flow", "tree", "sequence"])
def test_long_korean_labels_and_loops_stay_legible_on_a_phone(page, kind):
    page.set_viewport_size({"width": 360, "height": 740})
    widget = alone(page, {"form": "diagram", "title": "휴가", "type": kind, "edges": EDGES + LOOPS * (kind != "tree")})
    texts = widget.locator(".diagram text")
    boxes = texts.evaluate_all("texts => texts.map(text => text.getBoundingClientRect().toJSON())")
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    assert widget.locator(".diagram").evaluate("svg => svg.getScreenCTM().a") * 13 >= 10
    assert widget.locator(".node").evaluate_all(
        "all => all.every(n => n.lastChild.getBBox().width < n.firstChild.getBBox().width)"
    )
