"""Checks a pin against the towns of its name. The index is made by scripts/index_towns.py."""

import bisect
import math
import mmap
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from renderers.bundles import STATIC
from renderers.geography.sphere import Spot, kilometres

INDEX = STATIC / "gazetteer.tsv"
"""Sorted lines of a name's key, then a town's lat, lon, population and regions, or a region's code."""

KNOWN = 15_000
FAMOUS = 200_000
SAME_TRIP_KM = 500
REGION_KM = 1500
SUFFIX = re.compile(r"(?<=..)(특별자치시|특별시|광역시|시|군|市|-si|-shi)$")


@dataclass(frozen=True)
class Town:
    spot: Spot
    population: int
    regions: list[str]
    """Its country's code, and in the United States its state's."""

    @property
    def reach(self) -> float:
        """How far from its centre a pin may stand, in kilometres."""
        return 15 + math.sqrt(self.population) / 100


def key_of(name: str) -> str:
    """A name without case, accents, signs, or an ending that only says "city"."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.strip().casefold()))
    return re.sub(r"[\W_]", "", SUFFIX.sub("", unicodedata.normalize("NFC", bare)))


def named(name: str) -> tuple[list[Town], bool]:
    """The towns of that name, and whether a region has it too: "New York" may mean far more than the city."""
    lines = _lines(key_of(name))
    towns = [Town(Spot(float(row[0]), float(row[1])), int(row[2]), row[3:]) for row in lines if len(row) > 1]
    return towns, len(towns) < len(lines)


def locate(name: str, spot: Spot, others: Sequence[Spot]) -> bool | Town:
    """Whether a town of that name confirms the pin; or the town that was meant, if the pin is far from it."""
    head, *rest = re.split(r"[,(（]", name)
    qualifiers = list(map(key_of, rest))
    towns, also_region = named(head)
    distances = [(kilometres(spot, town.spot), town) for town in towns]
    if any(distance <= town.reach for distance, town in distances):
        return True
    if any(distance <= (REGION_KM if also_region else 3 * town.reach) for distance, town in distances):
        return False

    # Names repeat: the Alhambra is not a misplaced Alhambra, California. A pin is wrong only if that town is meant.
    codes = {row[0] for key in qualifiers for row in _lines(key) if len(row) == 1} | {key.upper() for key in qualifiers}
    slips = [Spot(spot.lat, -spot.lon), Spot(-spot.lat, spot.lon), Spot(-spot.lat, -spot.lon), Spot(spot.lon, spot.lat)]
    for town in sorted(towns, key=lambda town: -town.population):
        if town.population >= KNOWN and any(kilometres(slip, town.spot) <= town.reach for slip in slips):
            return town
    for town in sorted(towns, key=lambda town: -town.population):
        if qualifiers:
            meant = not codes.isdisjoint(town.regions)
        else:
            meant = town.population >= FAMOUS or any(kilometres(other, town.spot) < SAME_TRIP_KM for other in others)
        if meant and town.population >= KNOWN:
            return town
    return False


def _lines(key: str) -> list[list[str]]:
    """A binary search in the file itself, so that nothing has to be loaded first."""
    index, prefix = _index(), f"{key}\t".encode()

    def line_at(offset: int) -> bytes:
        return index[index.rfind(b"\n", 0, offset) + 1 : index.find(b"\n", offset)]

    start = bisect.bisect_left(range(len(index)), prefix, key=line_at)
    end = bisect.bisect_left(range(len(index)), prefix + b"\xff", lo=start, key=line_at)
    return [line.split("\t")[1:] for line in index[start:end].decode().splitlines()]


@cache
def _index() -> mmap.mmap:
    with INDEX.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
