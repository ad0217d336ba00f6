"""Diagrams, maps and choices of what the person has listed."""

import pytest


@pytest.mark.parametrize(
    ("question", "kind", "edges"),
    [
        ("Draw the steps: wash, then cut, then fry", "flow", [["Wash", "Cut"], ["Cut", "Fry"]]),
        ("주문 → 결제 → 배송 흐름도로 그려 줘", "flow", [["주문", "결제"], ["결제", "배송"]]),
        ("Org chart: Nora manages Sam and Tia", "tree", [["Nora", "Sam"], ["Nora", "Tia"]]),
        ("Diagram: the app sends a token to the server", "sequence", [["App", "Server", "a token"]]),
        (
            "Flowchart: test, then if it passes, ship, otherwise fix",
            "flow",
            [["Test", "It passes?"], ["It passes?", "Ship", "yes"], ["It passes?", "Fix", "no"]],
        ),
    ],
)
def test_a_diagram_has_the_listed_edges(arrange, question, kind, edges):
    spec = arrange("diagram", question)
    assert (spec["type"], spec["edges"]) == (kind, edges)


def test_a_town_is_the_one_near_the_others_and_a_detour_comes_before_the_end(arrange):
    spec = arrange("map", "Route from Munich to Venice via Innsbruck")
    assert [(place["name"], round(place["lon"])) for place in spec["places"]] == [
        ("Munich", 12),
        ("Innsbruck", 11),
        ("Venice", 12),
    ]
    assert spec["route"]


def test_a_choice_has_the_listed_options(arrange):
    assert arrange("choice", "국수, 밥, 빵 중에서 고르게 해 줘")["questions"][0]["options"] == ["국수", "밥", "빵"]
    assert arrange("choice", "먼저 산, 바다 중에서 고르게 해 줘")["questions"][0]["options"] == ["산", "바다"]
    assert arrange("choice", "Checklist: keys and wallet")["questions"][0]["type"] == "checklist"


@pytest.mark.parametrize(
    ("form", "question"),
    [
        ("diagram", "Draw how photosynthesis works"),
        ("diagram", "Draw the architecture: API, cache, database"),
        ("diagram", "Draw the process: review it, and if it fails go back to drafting or cancel, then publish"),
        ("map", "Map a trip from San Francisco to Los Angeles with five stops on the way"),
        ("map", "Where is Springfield?"),
        ("map", "Show Paris, Texas on a map"),
        ("choice", "Help me pick a laptop: I travel a lot, and I edit video"),
        ("custom", "Make a snake game"),
    ],
)
def test_what_needs_knowledge_or_a_guess_is_declined(arrange, form, question):
    assert arrange(form, question) is None
