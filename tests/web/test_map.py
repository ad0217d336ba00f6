import re

import pytest
from playwright.sync_api import expect

from tests.client import sample
from tests.web.chat import PIXEL, Chat, alone, swipe, violations

PICTURE_HOSTS = re.compile(r"^https://")
COLOUR_AT = (
    "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x * canvas.width, y * canvas.height, 1, 1).data]"
)
LAND, SEA = [246, 245, 240, 255], [213, 230, 243, 255]


def intercept(page, **metadata):
    """Answers for OpenStreetMap and Wikimedia inside the browser, and returns the requests that they would have got."""
    requests = []

    def answer(route):
        requests.append(route.request)
        credit = {"Artist": {"value": "<a href='/u'>A. Painter</a>"}, "LicenseShortName": {"value": "CC BY-SA 4.0"}}
        info = {"thumburl": "https://thumb.wikimedia.org/a.png", "descriptionurl": "https://commons.wikimedia.org/a"}
        article = {"pageimage": "A.png", "imageinfo": [info | {"extmetadata": credit | metadata}]}
        body = {"json": {"query": {"pages": [article]}}} if "api.php" in route.request.url else {"body": PIXEL}
        route.fulfill(headers={"access-control-allow-origin": "*"}, **body)

    page.route(PICTURE_HOSTS, answer)
    return requests


def test_it_draws_the_coast_with_no_network_and_says_what_is_uncertain(chat):
    requests = intercept(chat.page)
    widget = chat.show(sample("coast"))
    expect(widget.locator(".pin")).to_have_count(7)
    assert [widget.locator("canvas").evaluate(COLOUR_AT, spot) for spot in ([0.05, 0.8], [0.95, 0.2])] == [SEA, LAND]
    expect(widget.locator(".stop:has(.badge) b")).to_have_text(["Big Sur"])
    expect(widget.locator("footer")).to_contain_text("an illustration, not a verified way to drive")
    assert violations(widget) == [] and requests == []


def test_the_player_plays_pauses_seeks_and_replays_and_the_list_follows(page):
    widget = alone(page, sample("coast"))
    current = widget.locator(".stop[aria-current=true] b")
    widget.get_by_role("button", name="Play", exact=True).click()
    expect(current).to_have_text("Santa Cruz")
    widget.get_by_role("button", name="Pause").click()
    widget.get_by_role("slider").press("End")
    expect(widget.locator(".player p")).to_have_text("597 / 597 km")
    widget.get_by_role("slider").press("ArrowLeft")
    expect(current).to_have_text("Santa Barbara")
    widget.locator(".pin .place", has_text="Monterey").click()
    expect(current).to_have_text("Monterey")
    widget.get_by_role("button", name="Replay").click()
    expect(current).to_have_text("San Francisco")


def test_pins_across_the_date_line_are_side_by_side_and_the_keys_move_them(page):
    places = [{"name": "Suva", "lat": -18.14, "lon": 178.44}, {"name": "Apia", "lat": -13.83, "lon": -171.76}]
    widget = alone(page, {"form": "map", "title": "Pacific", "route": True, "places": places})

    def xs():
        return widget.locator(".pin circle").evaluate_all("pins => pins.map(pin => pin.cx.baseVal.value)")

    west, east = xs()
    assert 0 < west < east < widget.locator("canvas").bounding_box()["width"]
    widget.get_by_role("application").press("+")
    assert round((xs()[1] - xs()[0]) / (east - west), 2) == 1.5


def test_streets_and_photos_load_on_a_click_and_are_credited(chat):
    requests = intercept(chat.page)
    widget = chat.show(sample("coast"))
    with chat.page.expect_request_finished(lambda request: "tile.openstreetmap.org" in request.url):
        widget.get_by_role("button", name="Streets").click()
    expect(widget.locator(".attribution")).to_have_text("© OpenStreetMap contributors")
    widget.get_by_role("button", name="Photos").click()
    expect(widget.locator("figcaption")).to_have_text("A. Painter, CC BY-SA 4.0 · Wikimedia")
    assert widget.locator("canvas").evaluate(COLOUR_AT, [0.05, 0.8]) != SEA
    assert {request.headers["referer"] for request in requests} == {f"{chat.url}/"}
    assert violations(widget) == []


def test_the_operator_can_have_streets_load_unasked_and_a_failure_is_said(page, serve, provider):
    page.route(PICTURE_HOSTS, lambda route: route.abort())
    widget = Chat(page, serve(TOUCHABLE_MAP_TILES="true"), provider).show(sample("coast"))
    expect(widget.get_by_role("status")).to_have_text("The street map could not be loaded.")
    expect(widget.locator(".missing")).to_have_text("The photo could not be loaded")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"batchcomplete": True}, "No photo found"),
        ({"query": {"pages": [{"pageimage": "A.png", "missing": True}]}}, "No photo found"),
        ({"error": {"code": "ratelimited", "info": "Wait."}}, "The photo could not be loaded"),
    ],
)
def test_an_empty_reply_from_wikipedia_is_told_from_an_error(chat, reply, said):
    chat.page.route(PICTURE_HOSTS, lambda route: route.fulfill(json=reply))
    widget = chat.show(sample("coast"))
    widget.get_by_role("button", name="Photos").click()
    expect(widget.locator(".missing")).to_have_text(said)


def test_a_photo_is_credited_in_its_authors_own_words(chat):
    requests = intercept(chat.page, Attribution={"value": "© Studio<span style='display: none;'>Studio</span>"})
    widget = chat.show(sample("coast"))
    widget.get_by_role("button", name="Photos").click()
    expect(widget.locator("figcaption")).to_have_text("© Studio, CC BY-SA 4.0 · Wikimedia")
    assert requests[0].headers["api-user-agent"] == f"Touchable ({chat.url})"


def test_two_fingers_zoom_the_map(browser):
    with browser.new_context(has_touch=True, viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        scale = alone(page, sample("coast")).locator(".scale text")
        expect(scale).to_have_text("100 km")
        swipe(page, [(160 - step, 250) for step in range(0, 80, 20)], [(200 + step, 250) for step in range(0, 80, 20)])
        expect(scale).to_have_text("20 km")
