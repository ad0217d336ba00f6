import json
import random
import re
from itertools import accumulate, pairwise

import pytest

from renderers.bundles import STATIC
from renderers.check import check, draft_of, markdown
from renderers.geography.sphere import Spot, project
from renderers.output.document import standalone
from renderers.widget import Context, SpecError
from tests.client import sample


def pins(*places, route=False):
    rows = [dict(zip(("name", "lat", "lon"), place, strict=True)) for place in places]
    return check({"form": "map", "route": route, "places": rows}, Context())


def test_the_example_confirms_its_towns_and_reopens_the_same():
    widget = check(sample("coast"), Context())
    assert [pin["name"] for pin in widget.compiled["pins"] if not pin["confirmed"]] == ["Big Sur"]
    assert check(widget.spec, Context()) == widget


def test_markdown_has_the_stops_the_distances_and_the_caveat():
    text = markdown(check(sample("coast"), Context()))
    assert "4. **Big Sur**: Cliffs (36.27, -121.81; 37 km from 3; location not confirmed)" in text
    assert text.endswith("597 km in straight lines. The route is an illustration, not a verified way to drive.")


def test_a_quarter_of_the_way_round_is_a_quarter_of_the_circumference():
    assert pins(("Here", 0, 0), ("There", 0, 90), route=True).compiled["km"] == pytest.approx(10_007.5, abs=0.1)


@pytest.mark.parametrize("route", [True, False])
def test_the_date_line_is_crossed_the_short_way(route):
    suva, apia = pins(("Suva", -18.14, 178.44), ("Apia", -13.83, -171.76), route=route).compiled["pins"]
    assert apia["x"] - suva["x"] == pytest.approx(9.8 / 360)
    assert apia["km"] == pytest.approx(1152, abs=1)


@pytest.mark.parametrize(
    "place",
    [
        ("서울특별시", 37.57, 126.98),
        ("경주", 35.84, 129.21),
        ("東京", 35.68, 139.69),
        ("sao paulo", -23.55, -46.63),
        ("München", 48.14, 11.58),
        ("Paris", 33.66, -95.56),
        ("Portland, Maine", 43.66, -70.26),
        ("New York", 40.71, -74.01),
    ],
)
def test_a_town_is_confirmed_however_it_is_spelled(place):
    assert pins(place).compiled["pins"][0]["confirmed"]


@pytest.mark.parametrize(
    "places",
    [
        [("Seoul", 35.18, 129.08)],
        [("부산", 37.57, 126.98)],
        [("Paris, France", 41.9, 12.5)],
        [("Monterey", 36.6, 121.89)],
        [("Monterey, CA", 10, 10)],
        [("Monterey", 40.0, -100.0), ("San Francisco", 37.77, -122.42)],
    ],
)
def test_a_known_town_in_the_wrong_place_is_caught(places):
    with pytest.raises(SpecError, match=rf"places\[0\]: {places[0][0]} \(\w\w\) is at lat .* km from this pin"):
        pins(*places)


@pytest.mark.parametrize(
    "place",
    [("Alhambra", 37.176, -3.588), ("Mexico", 23.6, -102.5), ("Paris, Las Vegas", 36.11, -115.17), ("?", 0, 0)],
)
def test_a_namesake_or_an_unknown_place_is_only_unconfirmed(place):
    assert not pins(place).compiled["pins"][0]["confirmed"]


@pytest.mark.parametrize("place", [("A", 91, 0), ("A", 0, -181), ("A", "north", 0), ("", 0, 0)])
def test_impossible_places_are_refused(place):
    with pytest.raises(SpecError, match=r"places\[0\]"):
        pins(place)


def test_any_route_on_earth_is_finite_and_within_the_size_budget():
    rng = random.Random(3)
    routes = [[(90, 0), (-90, 0)], [(0, 180), (0, -180)], [(10, 10), (-10, -170)], [(60, -125), (80, -60)]]
    for _ in range(40):
        lat, lon, spread = rng.uniform(-60, 60), rng.uniform(-150, 150), rng.choice([0.01, 3, 12, 29])
        routes.append([(lat + rng.uniform(-spread, spread), lon + rng.uniform(-spread, spread)) for _ in range(5)])
    routes.append([(rng.uniform(-80, 80), rng.uniform(-180, 180)) for _ in range(100)])
    for route in routes:
        widget = pins(*(("Camp 1", *spot) for spot in route), route=True)
        json.dumps(widget.compiled, allow_nan=False)
        assert len(standalone(widget).encode()) <= 700_000


def test_a_draft_has_names_but_no_pins():
    partial = {"places": [{"name": "Lisbon", "lat": 38.7, "lon": -9.1}, {"name": "Por"}, {}]}
    draft = draft_of("map", partial, Context())["draft"]
    assert draft["places"] == [{"name": "Lisbon", "note": ""}, {"name": "Por", "note": ""}]


@pytest.mark.parametrize("zoom", [3, 6])
def test_towns_stand_on_land_and_oceans_are_sea(zoom):
    cells = json.loads((STATIC / f"outlines-{zoom}.json").read_bytes())

    def on_land(x, y):
        (column, x), (row, y) = divmod(x * 2**zoom * 4096, 4096), divmod(y * 2**zoom * 4096, 4096)
        crossings = 0
        for ring in cells.get(f"{column:.0f},{row:.0f}", [""])[0].split("M")[1:]:
            steps = list(map(int, re.findall(r"-?\d+", ring)))
            points = list(zip(accumulate(steps[::2]), accumulate(steps[1::2]), strict=True))
            for (x1, y1), (x2, y2) in pairwise([*points, points[0]]):
                crossings += (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        return crossings % 2

    towns = json.loads((STATIC / "towns.json").read_bytes())[::150]
    assert sum(on_land(x, y) for x, y, *_ in towns) > 0.93 * len(towns)  # the rest are on a shore
    assert all(on_land(*project(Spot(*spot))) for spot in [(36.7, -119.8), (-80, 0), (67, -178), (72, -40)])
    assert not any(on_land(*project(Spot(*spot))) for spot in [(35, -123), (42, 50.5), (0, 179.9), (38, 131.5)])
