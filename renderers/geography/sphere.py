"""Distances on the Earth, and their picture on a Web Mercator map."""

import math
from typing import NamedTuple

RADIUS_KM = 6371.0088
EDGE = 85.05112878
"""The latitude at which the map ends."""

Point = tuple[float, float]
"""On the map: x runs from 0 to 1 round the Earth and then repeats, and y from 0 in the north to 1."""


class Spot(NamedTuple):
    lat: float
    lon: float


def kilometres(a: Spot, b: Spot) -> float:
    return 2 * RADIUS_KM * math.asin(min(1, math.dist(_vector(a), _vector(b)) / 2))


def project(spot: Spot, near: float = 0.5) -> Point:
    """Of the spot's repeats, the one nearest to the x `near`. That is what carries a map across the date line."""
    x = spot.lon / 360 + 0.5
    y = 0.5 - math.asinh(math.tan(math.radians(max(-EDGE, min(EDGE, spot.lat))))) / math.tau
    return round(x + round(near - x), 8), round(y, 8)


def arc(a: Spot, b: Spot, near: float) -> list[Point]:
    """The shortest way from a to b, starting near the x `near`."""
    angle = kilometres(a, b) / RADIUS_KM
    steps = 1 if angle > 3.14 else math.ceil(angle / 0.04)  # between opposite points no way is the shortest
    points = [project(a, near)]
    for step in range(1, steps):
        back, ahead = math.sin(angle * (1 - step / steps)), math.sin(angle * step / steps)
        x, y, z = (back * one + ahead * other for one, other in zip(_vector(a), _vector(b), strict=True))
        spot = Spot(math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x)))
        points.append(project(spot, points[-1][0]))
    return [*points, project(b, points[-1][0])]


def gather(spots: list[Spot]) -> list[Point]:
    """The spots on the narrowest stretch of map that holds them all."""
    xs = sorted(project(spot)[0] for spot in spots)
    gap, west = max((x - before, x) for before, x in zip([xs[-1] - 1, *xs], xs, strict=False))
    return [project(spot, west + (1 - gap) / 2) for spot in spots]


def _vector(spot: Spot) -> tuple[float, float, float]:
    lat, lon = math.radians(spot.lat), math.radians(spot.lon)
    return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)
