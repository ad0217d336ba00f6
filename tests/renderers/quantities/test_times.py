"""Times of day and lengths of time, from a calculator's lines to its prose and its files."""

import io
import random
from datetime import datetime, time, timedelta

import openpyxl
import pytest

from renderers import forms
from renderers.output.export import export
from tests.renderers.samples import answer, asked, reasons, spec_of, with_orders


def block(*lines):
    return "\n".join(["```calculator", "# T", *lines, "```"])


def said(figures, *lines, context=None):
    return answer(f"{block(*lines)}\n{figures}", context).say.strip()


def clock(moment):
    return f"{moment:%I:%M %p}".lstrip("0")


def test_generated_shifts_agree_with_the_standard_library():
    rng = random.Random(2)
    for _ in range(40):
        start = datetime(2030, 1, 2) + timedelta(minutes=rng.randrange(1440))
        end = start + timedelta(minutes=(minutes := rng.randrange(1, 1440)))
        length = f"{minutes // 60}:{minutes % 60:02}"
        lines = [f"start = {clock(start)} | Start", f"end = {end:%H:%M} | End", f"took = {length} | Took (h:mm)"]
        figures = "{=gap}; {=start+took}; {=end-took}; {=gap*1440}; {=HOUR(start+took)}; {=MINUTE(gap)}"
        found = said(figures, *lines, "gap = MOD(end-start,1) | Gap")
        assert found == f"{length}; {clock(end)}; {clock(start)}; {minutes:,}; {end.hour}; {minutes % 60}"


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["a = 9:30 | A", "b = 17:00 | B", "pay = 20 | Pay (USD)", "x = pay*24*(b-a) | Pay (USD)"], "$150.00"),
        (["a = 11 pm | A", "n = 2.5 | Flight (h)", "x = a+n/24 | Lands"], "1:30 AM"),
        (["a = 17:00 | A", "x = a-9:00 | X"], "8:00"),
        (["a = {8:15, 9:45, 12:00} | Days (h:mm)", "x = SUM(a) | X"], "30:00"),
        (["a = 1:30 | A (hours)", "x = a*3 | X"], "4:30"),
        (["a = Late: 21:45 or Early: 6:30 | A", "x = a+0:30 | X"], "10:15 PM"),
        (["a = 9:30 or 10:45 | A", "x = a+TIME(1,0,0) | X"], "10:30 AM"),
        (["n = 2.25 | Took (h)", "x = n/24 | Took (h:mm)"], "2:15"),
        (["a = 22:00 | A", "b = 6:00 | B", "x = b+(b<a)-a | X"], "8:00"),
        (["a = 22:00 | A", "b = 6:00 | B", "x = MAX(0,IF(b<a,b+1,b)-a) | X"], "8:00"),
        (["a = 22:00 | A", "n = 90 | N (min)", "part = n/60/24", "x = a+part | X"], "11:30 PM"),
        (["a = 22:00 | A", "n = 1 to 2 step 1 | N", "t = PREV(t,a)+n/24 | T", "x = LAST(t) | X"], "1:00 AM"),
        (["a = 21:05 | A", 'x = "at "&a | X'], "at 21:05"),
    ],
)
def test_a_result_is_written_as_what_it_is_and_its_lines_read_back(lines, text):
    assert said("{=x}", *lines) == text
    spec = spec_of(block(*lines))
    written = forms.get("calculator").write(spec)
    assert spec_of(f"```calculator\n{written.text}\n```")["inputs"] == spec["inputs"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (block("a = 9:00", "b = 17:00", "x = b-a | Worked (h)"), "multiply it by 24"),
        (block("a = 9:00", "n = 45 | Trip (min)", "x = a+n | Arrives"), "minutes by 1440"),
        (block("a = 0:50", "n = 10 | Run (km)", "x = n/a | Speed (km/h)"), "multiply it by 24"),
        (block("a = 9:00", "n = 3 | Hours", "x = a+n | Ends"), "divide hours by 24"),
        (block("a = 9:00", "b = 17:00", "x = IF(b-a>8,1,0) | Overtime"), "divide hours by 24"),
        (block("a = 9:00", "b = 17:00", "c = 0:30", "x = (b-a)*24-c | Worked"), "divide hours by 24"),
        (block("a = 5:30 | Pace (min/km)", "x = a*10 | X"), "hours:minutes"),
        ("```table\nadd: x = TIMEVALUE(Out)-TIMEVALUE(In)\nIn | Out\n9:00 | 17:30\n```", "multiply it by 24"),
        ("```table\nadd: late = In>9:00\nWho | In\nAnn | 8:15\n```", "#VALUE!"),
    ],
)
def test_a_share_of_a_day_is_never_taken_for_hours(text, reason):
    assert reason in reasons(text)


def test_a_query_gets_a_time_and_an_interval():
    lines = "a = 23:30", "b = 0:45", "x = (SELECT CAST($a+$b AS text)) | X"
    assert said("{=x}", *lines, context=with_orders()) == "00:15:00"


def test_files_have_times_and_no_shares_of_a_day():
    lines = "a = 22:00 | Start", "n = 1 to 3 step 1 | Lap", "t = a+n*1:15 | At", "x = LAST(t) | End"
    widget = next(answer(block(*lines)).widgets)[1]
    assert export(widget, "csv")[2].decode("utf-8-sig").split() == [
        *("Start,22:00", "End,01:45", "Lap,At", "1,23:15", "2,00:30", "3,01:45")
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(export(widget, "xlsx")[2]), data_only=True).active
    assert sheet["B3"].value == time(22) and sheet["B6"].value.time() == time(1, 45)


def test_a_time_that_was_stated_is_not_marked_as_assumed():
    spec = spec_of(block("a = 21:30 | Start", "b = 0:45 | Break", "c = 7:00 | End", "x = MOD(c-a,1)-b | Worked"))
    widget = asked(spec, "I start at 9:30 pm and get 45 minutes off. How long do I work?")
    assert [entry["assumed"] for entry in widget.compiled["inputs"]] == [False, False, True]
