import base64

from playwright.sync_api import expect

from tests.renderers.samples import sample
from tests.web.hosts import heard, in_mcp, in_page, in_sandbox, saved

VALUES = "“저녁값 나누기” 계산을 이 값으로 계속해 줘:\n- 총액: ₩128,000\n- 팁: 15%\n- 인원: 5명"


def continue_with_five(frame):
    frame.get_by_role("slider", name="인원").press("ArrowRight")
    frame.get_by_role("button", name="이 값으로 계속").click()


def test_our_page_hears_the_height_the_state_and_the_values_that_were_set(page):
    frame = in_page(page, sample("bill-split"))
    continue_with_five(frame)
    assert heard(page, "m.type === 'prompt'") == [{"type": "prompt", "text": VALUES, "id": 0}]
    assert heard(page, "m.state?.sent")[-1]["state"]["inputs"] == {"people": 5}
    assert abs(heard(page, "m.type === 'height'")[-1]["height"] - sample("bill-split").height) < 30
    expect(frame.get_by_role("button", name="보냄")).to_be_disabled()


def test_a_script_s_click_starts_no_turn(page):
    frame = in_page(page, sample("bill-split"))
    frame.evaluate("document.querySelector('footer button').click()")
    frame.get_by_role("slider").first.press("End")  # its message comes after any that the click sent
    heard(page, "m.type === 'state'")
    assert page.evaluate("heard.filter(m => m.type === 'prompt')") == []
    expect(frame.get_by_role("button", name="이 값으로 계속")).to_be_enabled()


def test_only_the_parent_can_show_a_payload(page):
    frame = in_page(page, sample("plans"))
    frame.evaluate("postMessage({type: 'show', payload: {language: 'en', height: 1, draft: {title: 'Forged'}}}, '*')")
    page.evaluate("tell({type: 'theme', scheme: 'dark', tokens: {surface: 'rgb(1, 2, 3)'}})")
    expect(frame.locator(".card")).to_have_css("background-color", "rgb(1, 2, 3)")
    expect(frame.get_by_role("heading")).to_have_text("요금제 비교")


def test_an_mcp_host_gets_the_handshake_the_size_and_the_message(page):
    frame = in_mcp(page, sample("bill-split"))
    continue_with_five(frame)
    assert heard(page, "m.method === 'ui/message'")[0]["params"] == {
        "role": "user",
        "content": [{"type": "text", "text": VALUES}],
    }
    assert heard(page, "m.method === 'ui/notifications/size-changed'")[-1]["params"]["height"] > 300
    expect(frame.locator("html")).to_have_attribute("data-scheme", "dark")


def test_a_sandbox_s_functions_are_called_and_the_card_scrolls_inside(page):
    frame = in_sandbox(page, sample("bill-split"), ["sendPrompt"])
    continue_with_five(frame)
    assert heard(page, "m.sendPrompt") == [{"sendPrompt": {"text": VALUES}}]
    assert frame.evaluate("document.body.scrollHeight") == 300
    assert frame.locator(".card").evaluate("(card) => (card.scrollBy(0, 50), card.scrollTop > 0)")


def test_a_sandbox_that_fits_its_frame_to_the_body_learns_the_cards_own_height(page):
    frame = in_sandbox(page, sample("bill-split"))
    frame.add_style_tag(content="html, body {height: auto !important}")
    heights = []
    for height in (50, 2000):
        page.locator("iframe").evaluate("(frame, height) => { frame.height = height }", height)
        frame.wait_for_function("height => innerHeight === height", arg=height)
        heights.append(frame.evaluate("document.body.scrollHeight"))
    assert 300 < heights[0] == heights[1] < 2000


def test_a_sandbox_without_functions_offers_the_text_to_copy(page):
    frame = in_sandbox(page, sample("bill-split"))
    continue_with_five(frame)
    expect(frame.get_by_role("dialog").get_by_role("textbox")).to_have_value(VALUES)


def test_a_sandbox_that_can_download_gets_the_csv(page):
    frame = in_sandbox(page, sample("budget", rows=[["=Rent", 1450]]), ["downloadFile"])
    frame.get_by_role("button", name="Save").click()
    frame.get_by_role("button", name="CSV").click()
    [file] = [message["downloadFile"] for message in heard(page, "m.downloadFile")]
    assert (file["name"], base64.b64decode(file["base64"]).decode("utf-8-sig")) == (
        "Monthly-spending.csv",
        "Item,Amount\r\n'=Rent,1450\r\n",
    )


def test_a_sandbox_that_can_download_gets_a_working_page(page, tmp_path):
    frame = in_sandbox(page, sample("bill-split", title="</script> 밥값"), ["downloadFile"])
    frame.get_by_role("textbox", name="인원").fill("8")
    frame.get_by_role("button", name="저장").click()
    frame.get_by_role("button", name=".html").click()
    file = heard(page, "m.downloadFile")[0]["downloadFile"]
    (path := tmp_path / file["name"]).write_bytes(base64.b64decode(file["base64"]))
    page.goto(path.as_uri())
    expect(page.locator(".answer strong")).to_have_text("₩18,400")
    assert "default-src 'none'" in page.locator("meta[http-equiv]").get_attribute("content")
    assert page.locator(".card").evaluate("card => getComputedStyle(card).borderRadius") == "14px"


def test_a_saved_file_opens_as_it_was_left_and_asks_the_network_for_nothing(page, tmp_path):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    saved(page, tmp_path, sample("bill-split"), {"inputs": {"people": 8}})
    expect(page.locator(".results strong").first).to_have_text("₩18,400")
    expect(page.locator("#say")).to_be_hidden()
    assert asked == [(tmp_path / "widget.html").as_uri()]


def test_a_chart_saves_as_svg_and_png(page, tmp_path):
    saved(page, tmp_path, sample("plans-chart"))
    files = {}
    for extension in ("svg", "png"):
        page.get_by_role("button", name="저장").click()
        with page.expect_download() as started:
            page.get_by_role("button", name=f".{extension}").click()
        files[extension] = started.value.path().read_bytes()
    assert files["png"].startswith(b"\x89PNG") and len(files["png"]) > 10_000
    assert "₩99,000" in files["svg"].decode() and b"var(" not in files["svg"]
