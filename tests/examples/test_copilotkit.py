"""The example app, on stock CopilotKit, in Chromium."""

import json
import re
import threading

import httpx
import pytest
from playwright.sync_api import expect

from tests import servers
from tests.client import PROMPTS, sample
from tests.examples.copilotkit import COUNTER
from tests.provider import Reply
from tests.servers import ROOT
from tests.web.chat import PIXEL, custom
from tests.web.test_sandbox import attempts, listener  # noqa: F401

BILL = PROMPTS["bill-split"]


def test_text_and_a_reload(chat, page):
    chat.ask("Hi", "Hello **there**.")
    chat.ask(BILL, sample("bill-split"))
    page.reload()
    expect(page.get_by_text("there", exact=True)).to_be_visible()
    expect(chat.widget.get_by_text("36,800").first).to_be_visible()
    assert len(chat.runs) == len(chat.provider.fills) == 2


def test_a_table_goes_through_a2ui_and_its_button_charts_it_with_no_model(chat, page, routings):
    chat.ask(PROMPTS["plans"], sample("plans"))
    page.get_by_role("button", name="차트로 보기").click()
    expect(chat.widget.locator("svg text", has_text="엔터프라이즈")).to_be_visible()
    expect(page.get_by_text("전담 매니저", exact=True)).to_be_visible()
    assert (len(chat.provider.fills), len(routings)) == (1, 1)
    chat.wait_until_idle()
    page.reload()
    expect(chat.widget.locator("svg text", has_text="엔터프라이즈")).to_be_visible()
    expect(page.get_by_role("button", name="차트로 보기")).to_be_visible()
    expect(page.get_by_text("Pressed the button")).to_have_count(0)


def test_rows_appear_as_they_stream(chat, page):
    rows = [[f"Item {letter}", "x"] for letter in "ABCDEFGHIJKL"]
    spec = {"form": "table", "title": "Items", "columns": ["Name", "Mark"], "rows": rows, "say": "Done."}
    chat.provider.answer(spec, hold=(go := threading.Event()))
    chat.send("List them")
    expect(page.get_by_text("Item A", exact=True)).to_be_visible()
    expect(page.get_by_text("Item L", exact=True)).to_have_count(0)
    expect(page.get_by_text("Items (unfinished)")).to_be_visible()
    go.set()
    expect(page.get_by_text("Item L", exact=True)).to_be_visible()


def test_a_chart_of_the_table_leaves_the_table_in_place(chat, page):
    chat.ask(PROMPTS["plans"], sample("plans"))
    chat.ask(PROMPTS["plans-chart"], sample("plans-chart"))
    expect(chat.widget.get_by_text("요금제별 월 요금").first).to_be_visible()
    table = page.get_by_text("전담 매니저", exact=True).bounding_box()
    assert table["y"] < page.locator("iframe").bounding_box()["y"]


@pytest.mark.parametrize("name", ["mortgage", "signups", "refund", "coast", "airplane", "weekend"])
def test_each_form_is_drawn_in_the_sandbox_and_is_not_sent_back(chat, name):
    chat.ask(PROMPTS[name], sample(name), pause=0.005)
    expect(chat.widget.get_by_role("heading", name=sample(name)["title"])).to_be_visible()
    expect(chat.widget.locator(".skeleton")).to_have_count(0)
    chat.ask("Thanks", "Welcome.")
    assert len(chat.runs) == 2 and len(chat.runs[1]) - len(chat.runs[0]) < 2_000


def test_a_slider_asks_for_nothing_but_to_be_stored(chat, page):
    chat.ask(BILL, sample("bill-split"))
    slider = chat.widget.get_by_role("slider", name="인원")
    slider.wait_for()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    slider.press("ArrowRight")
    expect(chat.widget.get_by_text("29,440").first).to_be_visible()
    assert [url for url in requests if "/api/controls?" not in url] == []


def test_a_widgets_button_starts_the_next_turn(chat, page):
    chat.ask(PROMPTS["weekend"], sample("weekend"))
    chat.provider.answer("강릉을 추천합니다.")
    chat.click(chat.widget.get_by_text("바다"))
    chat.click(chat.widget.get_by_role("button", name="추천받기"))
    expect(page.get_by_text("강릉을 추천합니다.")).to_be_visible()
    assert "바다" in chat.provider.fills[1]["messages"][-1]["content"]


@pytest.mark.parametrize("pause", [0, 0.02])
@pytest.mark.parametrize(
    "code",
    [
        {"jsExpressions": [*COUNTER["jsExpressions"], "add()"]},
        {"html": COUNTER["html"] + "<script>document.querySelector('output').value++</script>"},
    ],
    ids=["expression", "inline"],
)
def test_a_free_form_widget_is_one_run_and_its_code_runs_once(chat, pause, code):
    chat.ask("A counter", COUNTER | code, pause=pause)
    expect(chat.free_form.locator("output")).to_have_text("1")
    chat.click(chat.free_form.get_by_role("button", name="Add"))
    expect(chat.free_form.locator("output")).to_have_text("2")
    chat.ask("Thanks", "Welcome.")
    assert len(chat.runs) == 2
    assert "generateSandboxedUi" not in json.dumps(chat.provider.fills)


def test_a_free_form_widget_sends_nothing_out_of_an_app_that_has_no_policy(chat, page, listener):  # noqa: F811
    page.unroute_all()  # or the test itself would stop the requests
    url = f"{listener.url}?secret"
    script = attempts(
        f"fetch('{url}', {{mode: 'no-cors'}}).catch(() => {{}})",
        listener.call,
        f"document.body.appendChild(document.createElement('iframe')).srcdoc = `<script>{listener.call}</script>`",
        f"parent.location = '{url}'",
        f"top.location = '{url}'",
    )
    html = f"<output></output><img src={url}><button onclick=\"location = '{url}'\">Leave</button>"
    chat.ask("A toy", custom(html, script), pause=0.01)
    expect(chat.free_form.locator("output")).to_have_text("done: [0,2]")
    chat.click(chat.free_form.get_by_role("button"))
    expect(chat.free_form.get_by_role("button", name="Leave")).to_have_count(0)
    assert listener.heard() == b""


def test_a_free_form_widgets_button_starts_the_next_turn(chat, page):
    chat.ask("A toy", custom("<button onclick=\"sendPrompt('More')\">Go</button>"))
    chat.provider.answer("Here is more.")
    chat.click(chat.free_form.get_by_role("button"))
    expect(page.get_by_text("Here is more.")).to_be_visible()


def test_a_repair_replaces_a_free_form_draft_and_a_library_is_not_sent_back(chat, page):
    chat.provider.answer(COUNTER | {"jsFunctions": "function ("}, pause=0.02)
    uses_three = "document.querySelector('output').value=new THREE.Vector2(3,4).length()"
    chat.ask("A counter", COUNTER | {"jsExpressions": [uses_three]}, pause=0.02)
    expect(chat.free_form.locator("output")).to_have_text("5")
    expect(page.locator("iframe")).to_have_count(1)
    chat.ask("Thanks", "Welcome.")
    assert len(chat.runs[1]) - len(chat.runs[0]) < 20_000


@pytest.mark.parametrize("spec", [sample("mortgage"), COUNTER], ids=["spec", "free-form"])
def test_stop_cancels_the_model_and_leaves_no_spinner(chat, page, spec):
    chat.provider.answer(spec, hold=threading.Event())
    chat.send(PROMPTS["mortgage"])
    page.locator("iframe").wait_for()
    page.get_by_test_id("copilot-send-button").click()
    chat.wait_until_idle()
    assert chat.provider.dropped.wait(10)
    expect(page.locator("svg[style*=ck-spin]")).to_have_count(0)
    chat.ask("Never mind", "Fine.")
    expect(page.get_by_text("Fine.")).to_be_visible()


def test_an_error_is_shown_and_takes_the_draft_away(chat, page):
    chat.ask(PROMPTS["mortgage"], Reply.saying(sample("mortgage"), pause=0.01, finish="length"), form="calculator")
    expect(page.get_by_text("The answer hit the token limit")).to_be_visible()
    expect(page.locator("iframe")).to_have_count(0)


def test_a_thread_of_60_messages(chat, page):
    chat.ask(PROMPTS["plans"], sample("plans"))
    for number in range(29):
        chat.ask(f"Question {number}", f"Answer {number}.")
    chat.ask(PROMPTS["plans-chart"], sample("plans-chart"))
    expect(chat.widget.locator("svg text", has_text="엔터프라이즈")).to_be_visible()
    assert len(chat.provider.fills[-1]["messages"]) == 62


def test_the_model_sees_an_attached_image_and_a_csv_is_a_source(chat, page):
    files = [("dot.png", "image/png", PIXEL), ("stock.csv", "text/csv", b"Item,Count\nBolts,42\n")]
    page.locator("input[type=file]").set_input_files([{"name": n, "mimeType": m, "buffer": b} for n, m, b in files])
    expect(page.get_by_text("stock.csv")).to_be_visible()
    chat.ask("Show these", {"form": "table", "title": "Stock", "columns": [], "from": "stock", "say": "Here."})
    expect(page.get_by_text("Bolts", exact=True)).to_be_visible()
    assert "data:image/png;base64," in json.dumps(chat.provider.fills[0]["messages"][-1])


@pytest.mark.parametrize("settings", [{"TOUCHABLE_CONFIG": servers.ROOT / "tests/samples/for-sales.toml"}])
def test_a_browser_cannot_name_its_own_user_groups_or_token(chat, page):
    page.set_extra_http_headers({"Touchable-User": "boss", "Touchable-Groups": "sales", "Authorization": "Bearer x"})
    chat.ask("Hi", "Hello.")
    assert {tool["function"]["name"] for tool in chat.provider.fills[0]["tools"]} == {"query"}
    for user, count in {"example": 1, "boss": 0}.items():
        headers = {"authorization": "Bearer token", "touchable-user": user}
        assert len(httpx.get(f"{chat.server}/threads", headers=headers).json()) == count


@pytest.mark.parametrize("spec", [sample("mortgage"), COUNTER], ids=["spec", "free-form"])
def test_neither_the_systems_scheme_nor_styles_ahead_of_ours_reach_a_widget(chat, page, spec):
    page.emulate_media(color_scheme="dark")
    page.evaluate("""() => {
      const styled = (html) => html.replace("<head>", "<head><style>button {color: red !important}</style>");
      HTMLIFrameElement.prototype.setAttribute = function (name, value) {
        Element.prototype.setAttribute.call(this, name, name === "srcdoc" ? styled(value) : value);
      };
    }""")
    chat.ask(PROMPTS["mortgage"], spec)
    expect(chat.widget.locator("body button").last).to_have_css("color", "rgb(23, 26, 33)")
    assert "color: red" in page.locator("iframe").get_attribute("srcdoc")


def test_on_a_phone_a_tables_rows_stay_level_and_a_tall_free_form_widget_scrolls(chat, page):
    page.set_viewport_size({"width": 360, "height": 740})
    chat.ask(PROMPTS["plans"], sample("plans"))
    cells = page.get_by_text(re.compile("^(엔터프라이즈|99,000|전담 매니저)$"))
    expect(cells).to_have_count(3)
    assert len(set(cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().y)"))) == 1
    chat.ask("A counter", COUNTER | {"css": "h2{height:600px}"})
    card = chat.widget.locator(".card:not(.draft)")

    def scrolls():  # the chat is still moving, so a first turn of the wheel may miss
        page.locator("iframe").hover()
        page.mouse.wheel(0, 100)
        return card.evaluate("card => card.scrollTop")

    assert servers.wait_for(scrolls, 10) > 0


def stop(chat):
    chat.page.get_by_test_id("copilot-send-button").click()
    chat.wait_until_idle()


def test_a_stopped_answer_keeps_its_place_after_a_reload(chat, page, provider):
    chat.ask("Q1", "A1.")
    provider.answer("A2 is stopped in the middle of its text.", hold=threading.Event())
    chat.send("Q2")
    page.get_by_text("A2 is").wait_for()
    stop(chat)
    expect(page.get_by_role("alert")).to_be_empty()
    chat.ask("Q3", "A3.")
    chat.ask("Q4", "A4.")
    page.reload()
    order = [f"{kind}{number}" for number in "1234" for kind in "QA"]
    expect(page.get_by_text(re.compile(r"^[QA]\d"))).to_contain_text(order)
    chat.wait_until_idle()
    chat.ask("Q5", "A5.")
    assert re.findall(r"[QA][1-4]\b", str(provider.fills[-1]["messages"][1:])) == order


def test_buttons_that_are_pressed_during_an_answer_wait_for_it(chat, page, provider):
    page.set_viewport_size({"width": 900, "height": 1600})
    chat.ask(PROMPTS["plans"], sample("plans"))
    chat.ask(PROMPTS["weekend"], sample("weekend"))
    choice = page.locator("iframe").first.content_frame
    provider.answer("The first half, and the second half.", hold=(go := threading.Event()))
    provider.answer("강릉을 추천합니다.")
    chat.send("Slow")
    page.get_by_text("The first").wait_for()
    page.get_by_role("button", name="차트로 보기").click()
    chat.click(choice.get_by_text("바다"))
    chat.click(choice.get_by_role("button", name="추천받기"))
    expect(choice.get_by_text("보내려고 기다리는 중")).to_be_visible()
    expect(choice.get_by_text("보냈습니다")).to_have_count(0)
    go.set()
    expect(page.get_by_text("강릉을 추천합니다.")).to_be_visible()
    assert not provider.dropped.is_set() and "and the second half." in str(provider.fills[-1]["messages"])
    expect(page.locator("iframe")).to_have_count(2)
    expect(choice.get_by_text("보냈습니다")).to_have_count(1)


def test_a_sound_is_refused_in_words_that_go_with_the_next_turn(chat, page):
    page.locator("input[type=file]").set_input_files({"name": "song.mp3", "mimeType": "audio/mpeg", "buffer": b"ID3"})
    page.locator("audio").wait_for(state="attached")
    chat.send("Listen")
    expect(page.get_by_role("alert")).to_contain_text("attach an image or a document")
    chat.wait_until_idle()
    chat.ask("Never mind", "Fine.")
    expect(page.get_by_text("Fine.")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_free_form_widget_is_saved_as_a_file_that_works(chat, page, tmp_path):
    chat.ask("A counter", COUNTER)
    chat.click(chat.free_form.get_by_role("button", name="Add"))
    chat.click(chat.widget.get_by_role("button", name="Save"))
    with page.expect_download() as saved:
        chat.click(chat.widget.get_by_role("button", name="Web page"))
    saved.value.save_as(file := tmp_path / saved.value.suggested_filename)
    opened = page.context.new_page()
    opened.goto(file.as_uri())
    widget = opened.locator("iframe").content_frame
    widget.get_by_role("button", name="Add").click()
    expect(widget.locator("output")).to_have_text("1")


def test_on_a_phone_a_forms_button_is_in_view_and_so_is_the_answer_to_it(chat, page):
    page.set_viewport_size({"width": 360, "height": 700})
    chat.ask(PROMPTS["weekend"], sample("weekend"))
    expect(chat.widget.get_by_role("button", name="추천받기")).to_be_in_viewport(ratio=1)
    chat.ask("Go on", "A long answer.\n\n" * 40)
    chat.provider.answer("강릉을 추천합니다.")
    page.mouse.move(5, 300)
    page.mouse.wheel(0, -3000)
    chat.click(chat.widget.get_by_text("바다"))
    chat.click(chat.widget.get_by_role("button", name="추천받기"))
    expect(page.get_by_text("강릉을 추천합니다.")).to_be_in_viewport()


def test_paced_text_shows_whole_around_a_live_widget(chat):
    text = (ROOT / "tests/samples/answers/bayes.md").read_text()
    chat.ask("Explain Bayes' theorem", f"{text}\n- Test twice.\n- Ask how rare it is.", pause=0.03)
    for words in ('"how likely it is that I am ill"', "false alarms outnumber real cases.", "Ask how rare it is."):
        expect(chat.page.get_by_text(words)).to_be_visible()
    expect(chat.page.locator(".katex")).to_have_count(1)
    chat.widget.get_by_role("slider").first.press("End")
    expect(chat.widget.locator(".sentences")).to_contain_text("so you are probably ill")
    chat.page.locator("iframe").evaluate("frame => frame.scrollIntoView({block: 'center'})")
    expect(chat.widget.get_by_role("button", name="Continue with these values")).to_be_in_viewport(ratio=1)


def test_a_note_is_stored_through_the_app_when_its_button_is_pressed(chat):
    chat.ask("Remember that", "```remember\nMy year starts in April.\n```")
    chat.click(chat.widget.get_by_role("button", name="Remember", exact=True))
    expect(chat.widget.get_by_role("status")).to_have_text("You added this to your notes.")
    headers = {"authorization": "Bearer token", "touchable-user": "example"}
    assert [note["text"] for note in httpx.get(f"{chat.server}/notes", headers=headers).json()] == [
        "My year starts in April."
    ]
