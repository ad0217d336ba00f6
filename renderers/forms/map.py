"""The `map` form: numbered places, checked against a gazetteer, and the straight lines between them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import notation, value_lines
from renderers.forms.base import Built, Form, Label, Part, Spec
from renderers.forms.notation import Block
from renderers.geography import backdrop, gazetteer, sphere
from renderers.geography.backdrop import Backdrop
from renderers.geography.sphere import Spot
from renderers.language import pick
from renderers.quantities import formatting, literals
from renderers.widget import Context, Json, SpecError, Widget

MAX_PLACES = 100
HEIGHT = 529
ROUTE_HEIGHT = 575


class Place(Part):
    """One pin."""

    name: Label
    """A town's name is looked up in a gazetteer. Add a region after a comma where the name is ambiguous."""
    lat: Annotated[float, Field(ge=-90, le=90, strict=True)]
    """Degrees north; south is negative."""
    lon: Annotated[float, Field(ge=-180, le=180, strict=True)]
    """Degrees east; west is negative."""
    note: Annotated[str, Field(max_length=500)] = ""
    """A few words under its name."""


class Map(Spec):
    """Places on a map."""

    route: bool = False
    """Joins the places in their order, and adds a trip player."""
    places: Annotated[list[Place], Field(min_length=1, max_length=MAX_PLACES)]
    """The pins, numbered from 1."""


class MapPin(TypedDict):
    name: str
    note: str
    lat: float
    lon: float
    x: float
    y: float
    confirmed: bool
    km: float
    """From the stop before it on a route, and otherwise from the first place."""


class MapView(TypedDict):
    title: str
    pins: list[MapPin]
    legs: list[list[list[float]]]
    km: float
    backdrop: Backdrop


class MapForm(Form[Map]):
    name = "map"
    summary = "Where places are, or a trip or itinerary with stops, as pins on a map."
    guide = """\
```map
# Two days
route: yes
Lisbon | 38.72 | -9.14 | Day 1
Porto | 41.15 | -8.61 | Day 2
```
Each line is name | lat | lon | note. `route: yes` joins them in order, and distances are computed."""
    advice = (
        "Give a place's usual name alone, with 2 decimals for a town and 4 within one. You cannot see live conditions."
    )
    options = ("route",)
    model = Map
    view = MapView

    def read(self, block: Block, context: Context) -> Json:
        places = []
        for at, row in enumerate(notation.rows(block.lines)):
            spot = [literals.read(cell.rstrip("°")) for cell in row[1:3]]
            if len(row) in (3, 4) and spot[0] and spot[1]:
                place = {"name": row[0], "lat": spot[0].value, "lon": spot[1].value}
                places.append(place | ({"note": row[3]} if row[3:] else {}))
            elif at or len(row) < 3 or any(map(str.isdigit, "".join(row[1:3]))):  # the first may be headings
                raise notation.fault(" | ".join(row), "write `name | lat | lon | note`, with south and west negative.")
        return {"route": block.flag("route"), "places": places}

    def write(self, spec: Json) -> Block:
        rows = (
            [
                place["name"],
                *(value_lines.number(place[key]) for key in ("lat", "lon")),
                *filter(None, [place.get("note")]),
            ]
            for place in spec["places"]
        )
        return Block.of(spec, map(notation.joined, rows), route=spec.get("route"))

    def build(self, spec: Map, context: Context) -> Built:
        spots = [Spot(place.lat, place.lon) for place in spec.places]
        pins, legs = _lay_out(spec.places, spec.route)
        reasons = []
        for index, pin in enumerate(pins):
            found = gazetteer.locate(pin["name"], spots[index], spots[:index] + spots[index + 1 :])
            pin["confirmed"] = found is True
            pin["km"] = round(sphere.kilometres(spots[max(0, index - 1) if legs else 0], spots[index]), 3)
            if isinstance(found, gazetteer.Town):
                reasons.append(
                    f"places[{index}]: {pin['name']} ({found.regions[0]}) is at lat {found.spot.lat}, lon "
                    f"{found.spot.lon}, {sphere.kilometres(found.spot, spots[index]):,.0f} km from this pin. Correct "
                    "it; or, for another place of that name, add its region after a comma."
                )
        if reasons:
            raise SpecError(*reasons[:8])
        points = [(x, y) for leg in legs for x, y in leg] or [(pin["x"], pin["y"]) for pin in pins]
        total = round(sum(pin["km"] for pin in pins), 3) if legs else 0
        around = backdrop.around(points, context.language or "en")
        view = MapView(title=spec.title, pins=pins, legs=legs, km=total, backdrop=around)
        return Built(view, ROUTE_HEIGHT if legs else HEIGHT)

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        """Names alone: a pin is a claim, and waits for the check."""
        written = [place for place in (partial.get("places") or [])[:MAX_PLACES] if place.get("name")]
        places = [{"name": str(place["name"]), "note": str(place.get("note") or "")} for place in written]
        return {"places": places}, ROUTE_HEIGHT if partial.get("route") else HEIGHT

    def markdown(self, widget: Widget) -> str:
        view, language = widget.compiled, widget.language
        lines = []
        for number, pin in enumerate(view["pins"], 1):
            facts = [f"{pin['lat']:g}, {pin['lon']:g}"]
            if number > 1:
                km, start = _km(pin["km"], language), number - 1 if view["legs"] else 1
                facts.append(pick(language, en=f"{km} from {start}", ko=f"{start}번에서 {km}"))
            if not pin["confirmed"]:
                facts.append(pick(language, en="location not confirmed", ko="위치 미확인"))
            note = f": {markup.escape(pin['note'])}" if pin["note"].strip() else ""
            lines.append(f"{number}. **{markup.escape(pin['name'])}**{note} ({'; '.join(facts)})")
        if view["legs"]:
            total = _km(view["km"], language)
            english = f"{total} in straight lines. The route is an illustration, not a verified way to drive."
            lines += [
                "",
                pick(language, en=english, ko=f"직선거리 합계 {total}. 경로는 예시이며, 검증된 운전 경로가 아닙니다."),
            ]
        elif len(view["pins"]) > 1:
            lines += ["", pick(language, en="Distances are straight lines.", ko="거리는 직선거리입니다.")]
        return "\n".join(lines)


def _lay_out(places: Sequence[Place], route: bool) -> tuple[list[MapPin], list[list[list[float]]]]:
    spots = [Spot(place.lat, place.lon) for place in places]
    points, legs = sphere.gather(spots), []
    for index in range(1, len(spots) if route else 0):
        leg = sphere.arc(spots[index - 1], spots[index], points[index - 1][0])
        points[index] = leg[-1]
        legs.append([list(point) for point in leg])
    pins = [
        MapPin(name=place.name, note=place.note, lat=place.lat, lon=place.lon, x=x, y=y, confirmed=False, km=0)
        for place, (x, y) in zip(places, points, strict=True)
    ]
    return pins, legs


def _km(distance: float, language: str) -> str:
    return formatting.show(distance, "km", language, 1 if distance < 10 else 0)


FORM = MapForm()
