"""A doubted block goes back once, and a widget is shown whatever comes of that."""

import pytest

from tests.provider import Reply

PAGE = {"forwardedProps": {"touchable": {"page": True}}}
QUESTION = "Chart rent 1450, food 520"
RIGHT = "```chart\n# Costs\nItem | Amount\nRent | 1450\nFood | 520\n```"
WRONG = RIGHT.replace("1450", "1540")
TOTAL = "\nIn all, {=SUM(Amount)}."
DOUBT = "“Rent” is 1540 here, but the question has 1450."


def ask(client, provider, *replies, **more):
    for reply in replies:
        provider.answer(reply)
    return client.ask(QUESTION, **more)


def test_what_the_model_then_sends_is_shown_and_the_first_block_never_is(client, provider):
    events = ask(client, provider, WRONG + TOTAL, RIGHT, **PAGE)
    shown = [event["content"] for event in events.of("ACTIVITY_SNAPSHOT") if "widget" in event["content"]]
    assert [content["widget"]["rows"][0] for content in shown] == [["Rent", 1450]]
    assert (events.answer["say"], events.answer["doubts"]) == ("In all, 1,970.", [])
    request = provider.fills[1]["messages"][-1]["content"]
    assert "may well be right" in request and "1450" in request and "failed" not in request


@pytest.mark.parametrize(
    "second",
    [
        WRONG,
        "It is right.\nI have checked it.",
        "```chart\nItem | Amount\nRent | 1450 | 3\n```",
        "",
        Reply(status=400),
        Reply.saying(RIGHT[:-8], finish="length"),
    ],
)
def test_otherwise_the_first_block_is_shown_with_its_doubt(client, provider, second):
    events = ask(client, provider, WRONG + TOTAL, second)
    assert events.widget["spec"]["rows"][0] == ["Rent", 1540]
    assert (events.answer["say"], events.answer["doubts"], len(provider.fills)) == ("In all, 2,060.", [DOUBT], 2)
    assert DOUBT in events.text


def test_a_block_that_reads_the_doubted_one_waits_for_it(client, provider):
    events = ask(client, provider, f"{WRONG}\n```table\nfrom: chart1\n```", RIGHT)
    assert [widget["spec"]["rows"][0] for widget in events.widgets] == [["Rent", 1450]] * 2
    assert len(provider.fills) == 2


def test_a_repaired_block_may_still_get_its_second_look(client, provider):
    events = ask(client, provider, WRONG.replace("520", "520 | 1"), WRONG, RIGHT)
    assert (events.widget["spec"]["rows"][0], events.answer["doubts"]) == (["Rent", 1450], [])
    provider.answer("Yes.")
    client.ask("Sure?")
    assert provider.fills[-1]["messages"][2]["content"] == RIGHT


def test_a_doubt_that_is_not_strong_costs_no_call(client, provider):
    provider.answer("```calculator\ntemplate: bill-split\nbill = 90\npeople = 3\n```")
    events = client.ask("Split a bill of $90 among 3 people, but Ann pays double")
    assert "“double”" in events.answer["doubts"][0] and events.widget and len(provider.fills) == 1


def test_an_amount_that_an_earlier_block_holds_is_not_missed_in_the_next(client, provider):
    loan = "```calculator\nloan = 9000 | Loan (USD)\nrate = 6.9 | Rate (%)\ncost = loan*rate/100 | Cost (USD)\n```"
    later = "```calculator\ndiscount = 5 | Discount rate (%)\nworth = cost/(1+discount/100) | Worth today (USD)\n```"
    provider.answer(f"{loan}\n{later}")
    events = client.ask("A $9,000 loan at a rate of 6.9%: what is a year's interest worth today?")
    assert len(provider.fills) == 1 and events.answer["doubts"] == []
