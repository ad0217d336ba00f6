"""Pins the towns that the person has named. The gazetteer gives their coordinates."""

import re

from flows.local.arrange import words
from flows.models.base import Brief
from renderers.geography import gazetteer
from renderers.geography.gazetteer import Town
from renderers.language import pick
from renderers.widget import Json

ROUTE = re.compile(
    r"\b(?:route|trip|tour|drive|driving|itinerary|journey|travel\w*|via|then|from)\b|->|→|경로|코스|동선|루트|여행|순서|거쳐|까지",
    re.IGNORECASE,
)
MAP_WORDS = frozenset(
    """
    back between cities city drive driving far finally first fly flying itinerary journey locate located location
    locations mark offices order pin pins places road route through tour towns travel trip via visiting where going
    """.split()
)
KOREAN_MAP_WORDS = re.compile(
    r"(?:경로|코스|동선|루트|여행|순서|거쳐|들러|들렀|위치|어디|있|찍어|가는|길|도시|지사|출발|도착)\w*"
)
KOREAN_PARTICLE = re.compile(r"(?:에서|부터|까지|이랑|하고|으로|[을를은는이가와과랑로에의])$")
LONGEST_NAME = 4
CLEARLY_LARGER = 3


def arrange(brief: Brief) -> Json | None:
    """Any word that is neither a town nor part of the request may ask for places that only a larger model knows."""
    lead, _, listed = brief.question.rpartition(":")
    places: list[Json] = []
    by_way_of: int | None = None
    for part in re.split(r"[,;\n?!→]|->|\.(?:\s|$)(?<!St\.\s)", listed):
        tokens = part.split()
        while tokens:
            if _is_asking(tokens[0]) and not (len(tokens) > 1 and _town(" ".join(tokens[:2]))):
                by_way_of = (
                    len(places) - 1 if tokens[0].casefold() in ("via", "through") and len(places) > 1 else by_way_of
                )
                tokens.pop(0)
                continue
            for size in range(min(LONGEST_NAME, len(tokens)), 0, -1):
                written = " ".join(tokens[:size])
                if found := _town(written) or _town(KOREAN_PARTICLE.sub("", written)):
                    places.append({"name": found[0], "lat": found[1].spot.lat, "lon": found[1].spot.lon})
                    del tokens[:size]
                    break
            else:
                return None
    if not places:
        return None
    if by_way_of is not None:  # "A to C via B"
        places.append(places.pop(by_way_of))
    is_route = len(places) > 1 and bool(ROUTE.search(brief.question))
    names = [place["name"] for place in places]
    title = words.capitalised(words.subject(lead)) or (
        f"{names[0]} → {names[-1]}" if is_route else ", ".join(names[:4])
    )
    say = pick(
        brief.language,
        en="Each pin is the largest town of that name.",
        ko="이름이 같은 곳 가운데 가장 큰 도시에 표시했습니다.",
    )
    return {"title": title[:80], "route": is_route, "places": places, "say": say}


def _is_asking(word: str) -> bool:
    return words.is_request(word) or word.casefold() in MAP_WORDS or bool(KOREAN_MAP_WORDS.fullmatch(word))


def _town(name: str) -> tuple[str, Town] | None:
    """A well-known town that is clearly the one meant. "Springfield" is not, nor is a country's name."""
    towns, also_region = gazetteer.named(name)
    towns = sorted(towns, key=lambda town: -town.population)
    if not towns or towns[0].population < (
        gazetteer.FAMOUS * 2 if also_region or (name.islower() and name.isascii()) else gazetteer.KNOWN
    ):
        return None
    rivals = [
        town
        for town in towns[1:]
        if abs(town.spot.lat - towns[0].spot.lat) + abs(town.spot.lon - towns[0].spot.lon) > 1
    ]
    return (
        None
        if rivals and rivals[0].population * CLEARLY_LARGER > towns[0].population
        else (words.capitalised(name), towns[0])
    )
