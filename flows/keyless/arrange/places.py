"""Pins the towns that the person has named. The gazetteer gives their coordinates."""

import re

from flows.keyless.arrange import words
from flows.keyless.asked import Asked, Declined
from renderers.geography import gazetteer
from renderers.geography.gazetteer import Town
from renderers.geography.sphere import kilometres
from renderers.language import pick
from renderers.widget import Json

ROUTE = re.compile(
    r"\b(?:route|trip|tour|drive|driving|itinerary|journey|travel\w*|via|then|from)\b|->|→|경로|코스|동선|루트"
    r"|여행|순서|거쳐|까지",
    re.IGNORECASE,
)
MAP_WORDS = frozenset(
    """
    back between cities city drive driving far finally first fly flying itinerary journey locate located location
    locations mark offices order pin pins places road route through tour towns travel trip via visiting where going
    """.split()  # noqa: SIM905
)
KOREAN_MAP_WORDS = re.compile(
    r"(?:경로|코스|동선|루트|여행|순서|거쳐|들러|들렀|위치|어디|있|찍어|가는|길|도시|지사|출발|도착)\w*"
)
KOREAN_PARTICLE = re.compile(r"(?:에서|부터|까지|이랑|하고|으로|[을를은는이가와과랑로에의])$")
LONGEST_NAME = 4
METROPOLIS, CITY = 1_000_000, 200_000
"""The larger a town, the likelier it is to be the one that is meant."""
SAME_TRIP_KM = 1_000


def arrange(asked: Asked) -> Json | None:
    lead, _, listed = asked.question.rpartition(":")
    named = _named(listed)
    if not named:
        return None
    plain = [towns[0] for _, towns in named if len(towns) == 1]
    places = []
    for name, towns in named:
        near = [town for town in towns if any(kilometres(town.spot, other.spot) < SAME_TRIP_KM for other in plain)]
        if len(near) != 1:
            en = f"Several towns are called {name}." if len(towns) > 1 else f"It is unclear where {name} is."
            raise Declined(pick(asked.language, en=en, ko=f"어느 도시인지 알 수 없습니다: {name}."))
        places.append({"name": words.capitalised(name), "lat": near[0].spot.lat, "lon": near[0].spot.lon})
    is_route = len(places) > 1 and bool(ROUTE.search(asked.question))
    names = [str(place["name"]) for place in places]
    title = words.subject(lead) or (f"{names[0]} → {names[-1]}" if is_route else ", ".join(names[:4]))
    say = pick(asked.language, en="These are the towns that you named.", ko="적어 주신 도시를 표시했습니다.")
    return {"title": words.capitalised(title)[:80], "route": is_route, "places": places, "say": say}


def _named(text: str) -> list[tuple[str, list[Town]]] | None:
    """Any word that is neither a town nor part of the request may ask for places that only a larger model knows."""
    named: list[tuple[str, list[Town]]] = []
    last_stop = None
    for part in re.split(r"[,;\n?!→]|->|\.(?:\s|$)(?<!St\.\s)", text):
        tokens = part.split()
        while tokens:
            if _is_asking(tokens[0]) and not (len(tokens) > 1 and _towns(" ".join(tokens[:2]))):
                if (
                    tokens.pop(0).casefold() in ("via", "through")
                    and len(named) > 1
                    and re.search(r"\bto\b.*\b(?:via|through)\b", text)
                ):
                    last_stop = named.pop()  # "from A to C via B"
                continue
            runs = [(size, " ".join(tokens[:size])) for size in range(min(LONGEST_NAME, len(tokens)), 0, -1)]
            spellings = [(size, name) for size, run in runs for name in (run, KOREAN_PARTICLE.sub("", run))]
            size, name = next(((size, name) for size, name in spellings if _towns(name)), (0, ""))
            if not size:
                return None
            named.append((name, _towns(name)))
            del tokens[:size]
    return [*named, last_stop] if last_stop else named


def _is_asking(word: str) -> bool:
    return words.is_request(word) or word.casefold() in MAP_WORDS or bool(KOREAN_MAP_WORDS.fullmatch(word))


def _towns(name: str) -> list[Town]:
    """The largest well-known town of that name, and any other that might be meant."""
    towns, also_region = gazetteer.named(name)
    may_be_no_town = also_region or (name.isascii() and name.islower())
    least = 2 * gazetteer.FAMOUS if may_be_no_town else gazetteer.KNOWN
    towns = sorted(towns, key=lambda town: -town.population)
    if not towns or towns[0].population < least:
        return []
    first = towns[0]
    rival = first.population / (2 if first.population > METROPOLIS else 5 if first.population > CITY else 20)
    return [first, *(town for town in towns if town.population > rival and kilometres(town.spot, first.spot) > 100)]
