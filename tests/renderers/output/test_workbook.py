"""LibreOffice recalculates our workbooks, which tests both the export and the formula engine."""

import io
import itertools
import random

import openpyxl
import pytest

from renderers.check import check
from renderers.forms import calculator as calculators
from renderers.formulas.functions import FUNCTIONS, IN_DRAWINGS
from renderers.formulas.parser import parse
from renderers.formulas.program import Formula, Program
from renderers.formulas.writing import for_excel
from renderers.output.export import export, export_answer
from renderers.widget import Context
from tests.recalculating import needs_office, recalculate
from tests.renderers.samples import SPECS, answer, calculator, example, sample

ANY = ["0", "1", "-1", "2", "3", "7", "0.5", "-2.5", "2.5", "1.005", "0.1", "0.3", "12", "-17.25", "1234.567"]
WHOLE = ["0", "1", "2", "5", "12", "18", "30", "7.9"]
LISTS = ["{3,1,4,1.5,9}", "{2,7,1,8,2.5}", "{-5,0,5,10,20}"]
ARGUMENTS = {
    **dict.fromkeys(["number", "divisor", "value", "then", "else", "otherwise", "x", "y", "z", "mean", "case"], ANY),
    **dict.fromkeys(["radians", "degrees", "multiple", "base"], ANY),
    **dict.fromkeys(["chosen", "successes", "events"], WHOLE),
    **dict.fromkeys(["list", "ys", "xs", "values", "results"], LISTS),
    **dict.fromkeys(["test", "cumulative"], ("TRUE", "FALSE", "1", "0", "2>1")),
    **dict.fromkeys(["probability", "share"], ("0.05", "0.5", "0.975")),
    **dict.fromkeys(["period", "first", "place", "quarter", "count"], ("1", "2", "3")),
    **dict.fromkeys(["periods", "life", "trials"], ("12", "60", "360")),
    **dict.fromkeys(["present", "cost"], ("1000", "42000")),
    **dict.fromkeys(["future", "salvage"], ("0", "500", "90000")),
    **dict.fromkeys(["freedom", "sample"], ("2", "7.9", "30")),
    **dict.fromkeys(["shape", "scale", "lambda"], ("0.5", "1", "2.5", "9")),
    **dict.fromkeys(["actual", "expected"], LISTS[:2]),
    "alpha": ["0.05", "0.3"],
    "low": ["-3", "0"],
    "high": ["1", "20"],
    "time": ["9:30", "11:59:59 pm", "12am", "36:05:07", "0.75", "45000.123", '"9:30 PM"', "MOD(6:00-22:15,1)"],
    "tails": ["1", "2"],
    "power": ["2", "3", "-1", "0.5"],
    "digits": ["0", "1", "2", "-1", "-2"],
    "deviation": ["1", "2.5"],
    "criterion": ['">2"', '"<=1.5"', '"<>1"', "1"],
    "rate": ["0", "0.005", "0.061"],
    "payment": ["-100", "-900"],
    "last": ["3", "12"],
    "type": ["0", "1"],
    "guess": ["0.01"],
    "text": ['"a"', "1.5", "0.1+0.2"],
}
# These need cells, and the workbooks below have them. A drawing is never saved as a workbook.
NOT_ALONE = ("PREV", "TODAY", "MINIFS", "MAXIFS", "SUMIFS", "AVERAGEIFS", "COUNTIFS", *IN_DRAWINGS)
DAYS = ["2024-02-29", "2027-01-31", "2026-12-25", "2031-06-14", "2023-02-28", "2027-01-03"]
SPANS = list(itertools.combinations(sorted(DAYS), 2))
SPECIAL = {
    **{name: [f"{name}({day})" for day in DAYS] for name in ("YEAR", "MONTH", "DAY", "ISOWEEKNUM")},
    **{
        name: [f"{name}({day},{n})+0" for day in DAYS for n in (-13, 0, 1, 3, 12)]
        for name in ("EDATE", "EOMONTH", "WORKDAY")
    },
    "WEEKDAY": [f"WEEKDAY({day},{kind})" for day in DAYS for kind in (1, 2, 3)],
    "DATE": ["DATE(2027,14,0)+0", "DATE(2024,2,30)+0"],
    "DAYS": [f"DAYS({a},{b})" for a, b in SPANS],
    "NETWORKDAYS": [
        f"NETWORKDAYS({a},{b}{free})" for a, b in [*SPANS, SPANS[0][::-1]] for free in ("", ",{46381,46382}")
    ],
    "DATEDIF": [f'DATEDIF({a},{b},"{unit}")' for a, b in SPANS for unit in ("Y", "M", "D", "YM")],
    "YEARFRAC": [f"YEARFRAC({a},{b},{basis})" for a, b in SPANS for basis in (0, 1, 2, 3)],
    "TEXT": [f'TEXT({n},"{shape}")' for n in (0, 0.256, -1234.567) for shape in ("0", "0.0%", "#,##0.00", "$#,##0")][
        :-1
    ]
    + [f'TEXT(2031-06-04,"{shape}")' for shape in ("yyyy-mm-dd", "dddd", "d mmm yy", "mmmm")],
    "IRR": ["IRR({-1000,300,400,500})", "IRR({-5000,100,100,9000},0.2)", "IRR({100,200})"],
    "RATE": [
        "RATE(360,-2545.18,420000)",
        "RATE(48,-200,8000)",
        "RATE(10,0,-1000,2000)",
        "RATE(12,-100,1000,0,1)",
        "RATE(480,-900,200000)",
    ],
    "MATCH": [
        "MATCH(5,{-5,0,5,10},0)",
        "MATCH(7,{0,5,10})",
        "MATCH(7,{10,8,5},-1)",
        "MATCH(-1,{0,5})",
        'MATCH("b",{"A","B"},0)',
    ],
    "LOOKUP": ["LOOKUP(7,{0,5,10},{1,2,3})", "LOOKUP(10,{0,5,10})", "LOOKUP(-1,{0,5},{1,2})"],
    "IFS": ["IFS(1>2,5,TRUE,6)", "IFS(FALSE,1)", "IFS(TRUE,0,TRUE,1/0)"],
    "SWITCH": ["SWITCH(2,1,10,2,20)", "SWITCH(3,1,10,99)", "SWITCH(3,1,10)"],
    "XLOOKUP": ['XLOOKUP("b",{"a","b"},{1,2})', "XLOOKUP(3,{1,2},{1,2})"],
    "COMBIN": ["COMBIN(52,5)", "COMBIN(1000,3)", "COMBIN(7.9,0)", "COMBIN(2,3)", "COMBIN(-1,0)"],
    "PERMUT": ["PERMUT(10,3)", "PERMUT(7,7.9)", "PERMUT(2,3)"],
    "FACT": ["FACT(0)", "FACT(5.9)", "FACT(20)", "FACT(170)", "FACT(171)", "FACT(-1)"],
    "POISSON.DIST": [
        "POISSON.DIST(2,5,FALSE)",
        "POISSON.DIST(7.9,2.5,TRUE)",
        "POISSON.DIST(0,1,TRUE)",
        "POISSON.DIST(1,-1,TRUE)",
    ],
    "T.TEST": [
        f"T.TEST({LISTS[0]},{other},{tails},{kind})" for other in LISTS[1:] for tails in "123" for kind in "123"
    ],
    "HYPGEOM.DIST": [f"HYPGEOM.DIST({count},4,8,20,{way})" for count in (0, 1, 4, 5) for way in "01"],
    "NEGBINOM.DIST": [f"NEGBINOM.DIST({count},5,0.25,{way})" for count in (-1, 0, 10) for way in "01"],
    "TIME": [f"TIME({parts})*1" for parts in ("9,30,0", "25,0,0", "0,750,59", "1,-30,0", "0,0,-1")],
    "TIMEVALUE": [f'TIMEVALUE("{text}")*1' for text in ("9:30", "12:05 AM", "1:02:03 pm", "25:00", "soon")],
    "SUMIF": ['SUMIF({3,1,4},">2",{10,20,30})', 'SUMIF({"a","b","A"},"a",{1,2,4})'],
    "AVERAGEIF": ['AVERAGEIF({3,1,4},"<>1",{10,20,30})', "AVERAGEIF({3,1,4},9,{10,20,30})"],
    # LibreOffice answers where Excel does not: for a rate or a factor of 0, for opposite signs, and for no direction.
    "LOGNORM.DIST": ["LOGNORM.DIST(4,3.5,1.2,TRUE)", "LOGNORM.DIST(4,3.5,1.2,FALSE)", "LOGNORM.DIST(4,0,0,TRUE)"],
    "EXPON.DIST": ["EXPON.DIST(0.2,10,TRUE)", "EXPON.DIST(0.2,10,FALSE)", "EXPON.DIST(0,2,FALSE)", "EXPON.DIST(1,0,1)"],
    "GEOMEAN": ["GEOMEAN(2,8,0.5)", "GEOMEAN(2,-8)"],
    "EFFECT": ["EFFECT(0.061,12)", "EFFECT(0.2,365.9)", "EFFECT(0.05,0)"],
    "MROUND": ["MROUND(10,3)", "MROUND(-10,-3)", "MROUND(1.3,0.2)", "MROUND(7.5,5)", "MROUND(5,0)"],
    "ATAN2": ["ATAN2(1,2)", "ATAN2(-1,0.5)", "ATAN2(0,-3)", "ATAN2(-2,-2)"],
}


def calls(name, rng):
    words = FUNCTIONS[name].signature.partition("(")[2][:-1].replace(" ", "").split(",")
    for _ in range(12):
        given = [word.strip("[]") for word in words[: rng.randint(FUNCTIONS[name].least, len(words))] if word]
        if "..." in given:
            given[-1:] = given[-2:-1] * 3
        yield f"{name}({','.join(rng.choice(ARGUMENTS[word]) for word in given)})"


def expression(rng, depth):
    if depth == 0:
        return rng.choice([*ANY[1:], "15%"])
    a, b, c = (expression(rng, rng.randrange(depth)) for _ in range(3))
    shapes = [f"{a}{sign}{b}" for sign in "+-*/+-*"] + [f"({a}+{b})", f"-({a})", f"-{a}^2", f"({a})^2^-1", f"ABS({a})%"]
    shapes += [
        f"IF({a}{rng.choice(['<', '>=', '=', '<>'])}{b},{c},{a})",
        f"ROUND({a},2)",
        f"MOD({a},7)",
        f"MAX({a},{b})",
        f"INT({a})",
    ]
    return rng.choice(shapes)


def opened(widget, state=None):
    return openpyxl.load_workbook(io.BytesIO(export(widget, "xlsx", state)[2]))


def agree(ours, theirs):
    if isinstance(ours, dict):
        return str(theirs).startswith("#")
    if isinstance(ours, str) or not isinstance(theirs, int | float):
        return ours == ("" if theirs is None else theirs)  # an empty text is read as an empty cell
    return theirs == pytest.approx(ours, rel=1e-7, abs=1e-9)


@needs_office
def test_every_function_and_random_formulas_agree_with_libreoffice(tmp_path):
    import xlsxwriter

    rng = random.Random(7)
    formulas = [one for name in FUNCTIONS if name not in NOT_ALONE for one in SPECIAL.get(name) or calls(name, rng)]
    formulas = list(dict.fromkeys(formulas + [expression(rng, 4) for _ in range(600)]))
    program = Program({}, {}, [Formula("", formula) for formula in formulas])
    [ours] = program.run([["formula", place] for place in range(len(formulas))])
    with xlsxwriter.Workbook(content := io.BytesIO(), {"use_future_functions": True}) as book:
        sheet = book.add_worksheet()
        for row, formula in enumerate(formulas):
            sheet.write_formula(row, 0, for_excel(parse(formula), lambda node: None))
    [book] = recalculate(tmp_path, openpyxl.load_workbook(content))
    theirs = [row[0].value for row in book.active]
    differing = [case for case in zip(formulas, ours, theirs, strict=True) if not agree(*case[1:])]
    assert not differing, "\n".join(map(str, differing))
    answered = {
        formula.partition("(")[0]
        for formula, result in zip(formulas, ours, strict=True)
        if not isinstance(result, dict)
    }
    assert answered >= FUNCTIONS.keys() - NOT_ALONE


@needs_office
def test_a_workbook_follows_its_inputs_to_our_numbers(tmp_path):
    schedule = {
        "label": "Month",
        "to": "years*12",
        "series": [{"label": "Interest", "formula": "IPMT(rate/1200,x,years*12,-loan)"}],
    }
    loan = opened(sample("mortgage", schedule=schedule))
    loan.active["B5"] = 40  # the term, made longer in the sheet
    listed = check(
        calculator("IRR({-a,b,b,b})*100", 'IF(out0>5,"good","poor")', "STDEV.S(a,b,3)", a=1000, b=400), Context()
    )
    loan, split, flows = recalculate(
        tmp_path, loan, opened(sample("bill-split"), {"inputs": {"people": 5}}), opened(listed)
    )

    inputs = [entry | {"value": 40} if entry["name"] == "years" else entry for entry in SPECS["mortgage"]["inputs"]]
    longer = sample("mortgage", schedule=schedule, inputs=inputs)
    assert [cell.value for cell in loan.active["B"][7:]] == pytest.approx(list(longer.values.values()))
    interest = [row[1] for row in loan["Schedule"].iter_rows(min_row=2, values_only=True) if row[0]]
    assert interest == pytest.approx([row[1] for row in calculators.sweep_rows(longer.compiled, "schedule")[0]])
    assert [cell.value for cell in loan["Plot"][loan["Plot"].max_row]] == pytest.approx([40, 0], abs=1e-5)
    assert [cell.value for cell in split.active["B"][2:]] == [
        128000,
        15,
        5,
        None,
        "값",
        pytest.approx(29440),
        pytest.approx(147200),
    ]
    assert [cell.value for cell in flows.active["B"][6:]] == pytest.approx(list(listed.values.values()))


def cells_of(book):
    cells = (cell for sheet in book for row in sheet.iter_rows(values_only=True) for cell in row)
    return [round(cell, 5) if isinstance(cell, float) else cell for cell in cells if cell not in (None, "")]


LISTED = """```calculator
cash = {-900,300,400,500} | Cash (USD)
start = 2030-01-31 | Start
n = 1 to ROWS(cash) step 1 | Month
day = EDATE(start,n) | Due
sum = PREV(sum,0)+INDEX(cash,n) | So far (USD)
low = MINIFS(sum,n,">1") | Lowest later (USD)
high = MAXIFS(sum,sum,"<0") | Highest in debt (USD)
middle = SUMIFS(sum,n,">1",sum,"<0")+AVERAGEIFS(sum,n,"<>2")*COUNTIFS(n,">1",n,"<4") | Of some rows
verdict = IF(LAST(sum)>0,"It pays","It loses") | Verdict
even = XLOOKUP(TRUE,sum>0,n) | Month of profit
```"""


@needs_office
def test_schedules_scenarios_dates_lists_and_added_columns_recalculate_to_our_values(tmp_path):
    texts = [*map(example, ["retirement", "two-loans", "wedding", "offers"]), LISTED]
    widgets = [next(answer(text).widgets)[1] for text in texts]
    widgets += [check({"template": name}, Context()) for name in ("refinance", "tax-brackets", "days-between")]
    ours = [openpyxl.load_workbook(io.BytesIO(export(one, "xlsx")[2]), data_only=True) for one in widgets]
    for widget, cached, theirs in zip(widgets, ours, recalculate(tmp_path, *map(opened, widgets)), strict=True):
        assert any(cell.data_type == "f" for sheet in opened(widget) for row in sheet for cell in row)
        pairs = zip(cells_of(cached), cells_of(theirs), strict=True)
        assert [pair for pair in pairs if not agree(*pair)] == [], widget.spec.get("title")


SAVING = """```calculator
# Saving
years = 2 | Years
month = 1 to years*12 step 1 | Month
paid = 100 | Paid (USD)
put = paid+0*month | Put aside (USD)
total = SUM(put) | Total (USD)
share = total/(years-1) | Share (USD)
```
"""


@needs_office
def test_a_longer_term_is_summed_whole_or_not_at_all(tmp_path):
    books = [opened(next(answer(SAVING).widgets)[1]) for _ in range(2)]
    for book, years in zip(books, (80, 101), strict=True):
        book.active["B3"] = years
    totals = [{row[0]: row[1] for row in book.active.values}["Total"] for book in recalculate(tmp_path, *books)]
    assert totals[0] == 96_000 and totals[1].startswith("#")


def test_a_result_with_no_value_is_saved_as_none():
    [(_, widget)] = answer(SAVING).widgets
    state = {"inputs": {"years": 1}}
    assert "Share: **–**" in export(widget, "md", state)[2].decode()
    assert opened(widget, state).active["B3"].value == 1


def test_an_answers_spreadsheet_holds_each_of_its_widgets():
    made = answer(SAVING + SAVING + "```table\n# Pantry: jams\nItem | Count\nPlum | 3\n```")
    book = openpyxl.load_workbook(io.BytesIO(export_answer(made, "xlsx", {})[2]))
    assert book.sheetnames[:6] == ["1 Saving", "1. Schedule", "2 Saving", "2. Schedule", "3 Pantry jams", "Summary"]
    assert "'2. Schedule'!" in " ".join(str(row[1]) for row in book["2 Saving"].values)
    assert export_answer(made, "csv", {})[2].decode().endswith("Pantry: jams\r\nItem,Count\r\nPlum,3\r\n")


def test_results_are_formulas_and_percents_stay_points():
    sheet = opened(sample("bill-split")).active
    assert [sheet["B4"].value, sheet["B8"].value, sheet["B9"].value] == [15, "=$B$9/$B$5", "=$B$3*(1+$B$4/100)"]


def test_text_that_looks_like_a_formula_or_a_link_stays_text():
    texts = ["=1+1", "{=A1}", "https://example.com", "+82 10"]
    sheet = opened(sample("plans", columns=["=SUM(A2)"], rows=[[text] for text in texts])).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=SUM(A2)", *texts]
    ]


def test_a_time_and_an_endless_fraction_are_shown_as_on_screen():
    lines = "start = 21:30 | Start\nend = start+8:00 | End\nshare = 200/13 | Share (%)"
    sheet = opened(next(answer(f"```calculator\n{lines}\n```").widgets)[1]).active
    shown = {label.value: value.number_format for label, value, _ in sheet.rows}
    assert [shown["Start"], shown["End"], shown["Share"]] == ["hh:mm", "hh:mm", '#,##0.00"%"']
