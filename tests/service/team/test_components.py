"""A declared component as a form: what the model is told, what is checked, and what a plain client gets."""

import pytest

from service.team import team_file
from tests import components
from tests.client import Client


@pytest.fixture
def client(serve, tmp_path):
    components.team(tmp_path)
    with Client(serve()) as connected:
        yield connected


def test_it_is_a_form_that_a_plain_client_gets_as_a_table(client, provider):
    provider.answer(components.QUERIED, "table")
    reply = client.ask("Plans for 2 seats?")
    assert "```plan_cards, with the columns name, price: Plans to pick from." in str(provider.fills[0])
    assert [part.get("form") for part in reply.answer["parts"]] == ["calculator", "plan_cards", None]
    assert "| Solo |" in reply.text and "The least is $19.00." in reply.text
    moved = client.post(f"/threads/{client.thread}/recompute", json={"inputs": {"calculator1": {"seats": 10}}})
    part = moved.json()["parts"][1]
    assert (part["form"], part["spec"]["rows"]) == ("plan_cards", [[12000, "Team", 1200]])


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("SELECT plan AS name, fee FROM plans", "has no column 'price'"),
        ("SELECT 'a' AS name, range AS price FROM range(20000)", "give a LIMIT"),
        ("subtotals: All\nname | price\nSolo | 1\nAll |", "plain rows"),
    ],
)
def test_a_block_that_does_not_fit_goes_back(client, provider, lines, reason):
    provider.answer(f"```plan_cards\n{lines}\n```", "table")
    provider.answer("```plan_cards\nSELECT plan AS name, fee AS price FROM plans ORDER BY 2\n```")
    widget = client.ask("Plans?").widget
    assert reason in provider.fills[1]["messages"][-1]["content"]
    assert (widget["form"], widget["spec"]["rows"]) == ("plan_cards", [["Solo", 9.5], ["Team", 1200]])


def test_an_edit_keeps_it_and_the_thread_opens_once_it_is_not_declared(client, provider, serve, tmp_path):
    provider.answer(components.QUERIED, "table")
    client.ask("Plans for 2 seats?")
    components.team(tmp_path, components.TEAM.partition("[components")[0])
    later = Client(serve())
    later.thread = client.thread
    assert "Solo" in str(later.stored()["messages"])
    provider.answer("```calculator\nedit: calculator1\nseats = 10\n```", "calculator")
    copy = later.ask("And for 10?").widgets[1]
    assert (copy["form"], copy["spec"]["rows"]) == ("plan_cards", [[12000, "Team", 1200]])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("plan_cards", "Table", "`Table` clashes with one of Touchable's own"),
        ("[comp", '[components.PlanCards]\ndescription = "A"\ncolumns = ["a"]\n[comp', "clashes with `PlanCards`"),
        ('["name", "price"]', "[]", "components.plan_cards.columns"),
        ("description", "about", "there is no key `about`"),
    ],
)
def test_a_bad_declaration_is_named(tmp_path, old, new, said):
    components.team(tmp_path, components.TEAM.replace(old, new))
    with pytest.raises(team_file.TeamFileError, match=said):
        team_file.read(tmp_path / "touchable.toml")


def test_an_app_that_cannot_be_given_new_rows_gets_a_table_in_the_sliders_frame(client, provider):
    app = {
        "tools": [{"name": "generateSandboxedUi", "description": "", "parameters": {}}],
        "forwardedProps": {"touchable": {"components": ["plan_cards"]}},
    }
    provider.answer(components.QUERIED, "table")
    shown = client.ask("Plans for 2 seats?", **app).of("ACTIVITY_SNAPSHOT")
    assert [event["activityType"] for event in shown] == ["open-generative-ui", "plan_cards", "touchable-withdrawn"]
    assert shown[1]["content"]["rows"][0] == {
        "name": {"value": "Solo", "text": "Solo", "unit": ""},
        "price": {"value": 19, "text": "$19", "unit": "USD"},
    }
