"""The server and Chromium write a value alike, and what they write is that value."""

import json
import random
import re
import subprocess
from fractions import Fraction

import pytest
from babel import numbers
from playwright.sync_api import expect

from renderers.check import check
from renderers.quantities import formatting, times
from renderers.widget import Context
from tests import servers
from tests.renderers.samples import answer, with_orders
from tests.web.hosts import heard, in_page, saved

LANGUAGES = ["en", "en-GB", "en-IN", "ko", "ja", "zh", "de", "fr", "es", "pt-BR", "nl", "it", "sv", "pl", "ru", "hi"]
UNITS = ["", "", "%", "years", "kg", "명", "°", "$000", "£m", "$ millions", "'000", "USD/kWh", "ESP"]
UNITS += ["USD", "EUR", "GBP", "KRW", "JPY", "INR", "CHF", "KWD"]


@pytest.fixture
def in_browser(page):
    """Calls a function of format.ts with each list of arguments."""
    source = 'export * from "./src/runtime/format"; export { session } from "./src/runtime/session";'
    bundler = [servers.ROOT / "web/node_modules/.bin/esbuild", "--bundle", "--global-name=rule"]
    built = subprocess.run(bundler, input=source, cwd=servers.ROOT / "web", capture_output=True, text=True, check=True)
    page.add_script_tag(content=built.stdout)
    script = """([name, calls, language]) => {
      rule.session.language = language;
      return JSON.parse(calls).map((call) => rule[name](...call) ?? null);
    }"""
    return lambda name, calls, language="en": page.evaluate(script, [name, json.dumps(calls), language])


def number(rng):
    """Many lie on a half, or just beside a value at which the rule changes."""
    kinds = [
        rng.randrange(10 ** rng.randint(1, 15)),
        rng.random() * 10.0 ** rng.randint(-30, 30),
        rng.random() * 10.0 ** rng.randint(-7, 9),
        float(f"{rng.randrange(10 ** rng.randint(1, 8))}5e-{rng.randint(1, 6)}"),
        rng.randrange(1, 10 ** rng.randint(1, 15)) / 2 ** rng.randint(1, 12),
        rng.choice([0, 1e-6, 0.05, 1, 10, 100, 1e4, 1e21]) * (1 + rng.randint(-9, 9) * 10.0 ** -rng.randint(1, 16)),
    ]
    return rng.choice(kinds) * rng.choice([1, 1, -1])


def read_back(text, language):
    """The number in a bare text, and the size of its last digit."""
    mantissa, _, exponent = text.partition("E")
    whole, _, fraction = mantissa.partition(numbers.get_decimal_symbol(language.replace("-", "_")))
    step = Fraction(10) ** (int(exponent or 0) - len(fraction))
    return int(re.sub(r"\D", "", whole) + fraction) * step * (1 if whole[0].isdigit() else -1), step


def test_both_sides_write_a_time_alike(in_browser):
    rng = random.Random(4)
    for language in ("en", "en-GB", "ko"):
        calls = [(rng.randint(-3000, 5000) / rng.choice([24, 1440, 1777]), rng.choice(times.UNITS)) for _ in range(500)]
        assert in_browser("format", calls, language) == [formatting.show(*call, language) for call in calls]


def test_both_sides_write_the_same_text_which_reads_back_as_the_value(in_browser):
    rng = random.Random(4)
    for language in LANGUAGES:
        calls = [
            (number(rng), rng.choice(UNITS), rng.choice([None, None, rng.randint(0, 12)]), rng.random() < 0.2)
            for _ in range(1000)
        ]
        for (value, unit, digits, bare), text in zip(calls, in_browser("format", calls, language), strict=True):
            assert formatting.show(value, unit, language, digits, bare=bare) == text, (value, unit, digits, language)
            alone = formatting.show(value, unit, language, digits, bare=True)
            read, step = read_back(alone, language)
            assert alone.lstrip("-−") in text
            assert abs(read - Fraction(value)) <= step / 2 + abs(Fraction(value)) / 10**14, (value, text)
            assert read or digits is not None or formatting.currency_of(unit) or not value


def test_a_given_number_is_never_rounded(in_browser):
    rng = random.Random(5)
    calls = [(float(f"{number(rng):.15g}"), rng.choice(UNITS), True) for _ in range(2000)]
    for (value, unit, _), text in zip(calls, in_browser("exact", calls), strict=True):
        assert formatting.show(value, unit, "en", formatting.as_given(value, unit), bare=True) == text
        assert float(text.replace(",", "")) == value


def test_dates_are_written_alike(in_browser):
    rng = random.Random(6)
    for language in LANGUAGES:
        calls = [(serial, unit) for serial in [1e9, *rng.sample(range(80_000), 30)] for unit in ("date", "date:month")]
        assert in_browser("format", calls, language) == [formatting.show(*call, language) for call in calls]


def test_a_schedules_column_has_the_same_decimals(in_browser):
    rng = random.Random(7)
    starts = [(number(rng), rng.choice([0.001, 0.25, 100, rng.random()]), rng.choice(UNITS)) for _ in range(2000)]
    calls = [([None, *(start + step * row for row in range(4))], unit) for start, step, unit in starts]
    assert in_browser("scheduleDecimals", calls) == [formatting.schedule_decimals(*call) for call in calls]


def test_both_sides_know_the_same_currencies(in_browser):
    calls = [(1.23456, code, None, True) for code in sorted(numbers.list_currencies())]
    assert in_browser("currencyOf", [[code] for _, code, *_ in calls]) == [
        formatting.currency_of(code) for _, code, *_ in calls
    ]
    assert in_browser("format", calls) == [formatting.show(value, code, "en", bare=True) for value, code, *_ in calls]


def test_a_year_is_sent_as_it_was_typed(page):
    asked = {"form": "choice", "questions": [{"label": "Born", "type": "number"}]}
    frame = in_page(page, check(asked, Context()))
    frame.get_by_role("textbox", name="Born").fill("1985")
    frame.get_by_role("button", name="Send").click()
    assert [message["text"] for message in heard(page, "m.type === 'prompt'")] == ["- Born: 1985"]


def test_a_key_figure_that_barely_moved_says_so(page, tmp_path):
    rows = "SELECT * FROM (VALUES (2025, 35800), (2026, 35790)) AS t(Year, Sales) ORDER BY 1"
    [(_, widget)] = answer(f"```dashboard\n# Shop\n## By year\ntype: metrics\n{rows}\n```", with_orders()).widgets
    expect(saved(page, tmp_path, widget).locator(".change b")).to_have_text("▼ <0.1%")


def test_both_sides_give_a_column_the_same_decimals(in_browser):
    rng = random.Random(3)
    kinds = [number, lambda rng: round(rng.uniform(0, 500), rng.randint(0, 6))]
    columns = [
        ([kind(rng) for _ in range(rng.randint(0, 5))], rng.choice(["", "%", "USD", "KRW"])) for kind in kinds * 1000
    ]
    assert in_browser("columnDecimals", columns) == [formatting.column_decimals(*column) for column in columns]
    amounts_and_prices = ([526.896875, 90.5], [2.5346877, 0.1975616], [0.1234, 2], [1.08345, 1.1])
    assert [formatting.column_decimals(values, "USD") for values in amounts_and_prices] == [2, 2, 4, 5]
