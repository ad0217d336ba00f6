"""The coasts, borders and towns around a view. The outlines are cut into cells by web/outlines.mjs."""

import json
import math
from collections.abc import Sequence
from functools import cache
from itertools import islice, product
from typing import Any

from typing_extensions import TypedDict

from renderers.bundles import STATIC
from renderers.geography.sphere import Point

ZOOMS = (6, 3)
"""At zoom z the world is 2^z cells wide. Zoom 0, the whole world, is part of the view's own bundle."""
MAX_CELLS = 64
MAX_BYTES = 330_000
MAX_TOWNS = 80
MIN_SPAN = 0.0004


class MapCell(TypedDict):
    x: int
    y: int
    land: str
    borders: str


class MapTown(TypedDict):
    x: float
    y: float
    name: str


class Backdrop(TypedDict):
    zoom: int
    cells: list[MapCell]
    towns: list[MapTown]


def around(points: Sequence[Point], language: str) -> Backdrop:
    """The finest outlines that fit in a widget, for as much as a view of these points shows, and a margin."""
    xs, ys = zip(*points, strict=True)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    half = max(max(xs) - min(xs), (max(ys) - min(ys)) * 1.4, MIN_SPAN) * 0.85
    towns = _towns(x, y, half, language)
    for zoom in ZOOMS:
        count = 2**zoom
        columns = range(math.floor((x - half) * count), math.floor((x + half) * count) + 1)[:count]
        rows = range(max(0, math.floor((y - half) * count)), min(count, math.floor((y + half) * count) + 1))
        if len(columns) * len(rows) > MAX_CELLS:
            continue
        cells = []
        for column, row in product(columns, rows):
            land, borders = _load(f"outlines-{zoom}.json").get(f"{column % count},{row}", ("", ""))
            cells.append(MapCell(x=column % count, y=row, land=land, borders=borders))
        if sum(len(cell["land"]) + len(cell["borders"]) for cell in cells) <= MAX_BYTES:
            return Backdrop(zoom=zoom, cells=cells, towns=towns)
    return Backdrop(zoom=0, cells=[], towns=towns)


def _towns(x: float, y: float, half: float, language: str) -> list[MapTown]:
    """The largest towns in the square, which give the eye its bearings."""
    west, north, south = x - half, y - half, y + half
    inside = (row for row in _load("towns.json") if north < row[1] < south and (row[0] - west) % 1 < 2 * half)
    return [
        MapTown(x=round(west + (left - west) % 1, 6), y=top, name=names[-1 if language.startswith("ko") else 0])
        for left, top, *names in islice(inside, MAX_TOWNS)
    ]


@cache
def _load(name: str) -> Any:
    return json.loads((STATIC / name).read_bytes())
