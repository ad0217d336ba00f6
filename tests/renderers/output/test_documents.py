"""Word, PowerPoint and Excel files, read back and compared with what went in."""

import io
import random
import statistics
import subprocess
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

import openpyxl
import pypdfium2
import pytest

from renderers.answer.composer import of_spec
from renderers.answer.moving import as_left
from renderers.answer.parts import Answer, Citation, Prose
from renderers.output.export import OFFICE, export_answer, office
from renderers.output.look import Look
from renderers.widget import Context
from tests.office import read
from tests.recalculating import SOFFICE, needs_office
from tests.renderers.samples import CHARTS, ROOT, SPECS, answer, sample, with_orders

WORDS = [
    "=1+1",
    "@SUM(A1)",
    "서울 지점",
    "a & <b>",
    "007",
    "x\x01y",
    "**bold**",
    "Sheet1!$A$1",
    "nan",
    "😀",
    "</c:ser>",
]
PAPER = ("docx", "pptx")


def saved(made, format, tokens=None):
    return read(export_answer(answer(made) if isinstance(made, str) else made, format, tokens or {})[2], format)


def grid(form, columns, rows, **more):
    return of_spec({"form": form, "title": "T", "columns": columns, "rows": rows} | more, Context())


def generated(rng, count, width):
    numbers = [
        [None if at and rng.random() < 0.1 else rng.randrange(-(10**7), 10**8) / 100 for _ in range(width)]
        for at in range(count)
    ]
    return [[rng.choice(WORDS) + f" {at}" * rng.randrange(2), *row] for at, row in enumerate(numbers)]


def cents(number):
    return "" if number is None else f"{Decimal(str(number)).quantize(Decimal('0.01'), ROUND_HALF_UP):,}"


@pytest.mark.parametrize("seed", range(6))
def test_every_cell_of_a_table_comes_back_however_it_is_cut_into_pages(seed):
    rng = random.Random(seed)
    rows = generated(rng, rng.randint(2, 50), width := rng.choice([1, 3, 14]))
    columns = ["Name", *(f"Cost {at} (USD)" for at in range(width))]
    made = grid("table", columns, rows, totals=columns[1:])
    sums = [sum(Decimal(str(row[at] or 0)) for row in rows) for at in range(1, width + 1)]
    wanted = [[name.replace("\x01", "␁"), *map(cents, numbers)] for name, *numbers in [*rows, ["Total", *sums]]]
    for format in PAPER:
        found = {}
        for headings, *body in saved(made, format).tables:
            for at, heading in enumerate(headings[1:], 1):
                found.setdefault(heading, []).extend((row[0], row[at]) for row in body)
        assert found == {name: [(row[0], row[at]) for row in wanted] for at, name in enumerate(columns) if at}
    cells = list(saved(made, "xlsx").file.worksheets[0].values)[1:-1]
    assert [[name.replace("_x0001_", "\x01"), *rest] for name, *rest in cells] == rows


@pytest.mark.parametrize("kind", ["bar", "stacked", "line", "area", "radar", "dots"])
def test_a_chart_holds_every_value_under_its_own_label(kind):
    rng = random.Random(kind)
    rows, names = generated(rng, rng.randint(3, 25), 3), ["A (USD)", "B (USD)", "C (kg)"]
    for format in OFFICE:
        found = saved(grid("chart", ["Name", *names], rows, type=kind), format)
        assert [len(chart) for chart in found.charts[:2]] == [2, 1]  # no axis has two units
        for at, (name, labels, values) in enumerate([*found.charts[0], *found.charts[1]], 1):
            assert (name, values) == (names[at - 1], [row[at] for row in rows])
            assert [label.replace("_x0001_", "␁") for label in labels] == [row[0].replace("\x01", "␁") for row in rows]


def test_labels_that_look_like_numbers_stay_text_and_a_chart_can_be_edited():
    found = saved(grid("chart", ["Agent", "Cases"], [["007", 1], ["1e3", 2]], type="bar"), "pptx")
    [chart] = [shape.chart for shape in found.file.slides[1].shapes if shape.has_chart]
    assert found.charts == [[("Cases", ["007", "1e3"], [1, 2])]]
    book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    assert list(book.active.values) == [("Agent", "Cases"), ("007", 1), ("1e3", 2)]


def test_a_line_joins_its_points_in_order_and_as_far_apart_as_they_are():
    [[(_, xs, ys)]] = saved(grid("chart", ["x", "y"], [[10, 1], [1, 2], [2, 3]], type="line"), "docx").charts
    assert (xs, ys) == ([1, 2, 10], [2, 3, 1])
    [[(_, xs, ys)]] = saved(grid("chart", ["Month", "y"], [["2026-05", 1], ["2026-01", 2]], type="line"), "docx").charts
    assert (xs, ys) == ([(date(2026, month, 1) - date(1899, 12, 30)).days for month in (1, 5)], [2, 1])


@pytest.mark.parametrize("seed", range(4))
def test_each_bar_of_a_waterfall_spans_its_step_even_across_zero(seed):
    rng = random.Random(seed)
    steps = [rng.choice([-1, 1]) * rng.randint(1, 100) for _ in range(8)]
    made = grid(
        "chart", ["Item", "Amount"], [[f"Step {chr(65 + at)}", step] for at, step in enumerate(steps)], type="waterfall"
    )
    [[(_, _, bases), *parts]] = saved(made, "pptx").charts
    ends = [(sum(steps[:at]), sum(steps[: at + 1])) for at in range(8)] + [(0, sum(steps))]
    for at, (base, span) in enumerate(zip(bases, ends, strict=True)):
        sizes = [values[at] for *_, values in parts if values[at]]
        assert [base + sum(size for size in sizes if size * side > 0) for side in (-1, 1)] == sorted(span)


@pytest.mark.parametrize(
    "cells", [[0, 1, 3, 7], ["2026-01", "2026-02", "2026-04", "2026-08"], [f"2026-03-0{day}" for day in (2, 3, 5, 9)]]
)
def test_a_fitted_line_and_a_band_are_drawn_at_their_values(cells):
    ys = [3, 4, 9, 11]
    rows = [[cell, y, y - 1, y + 2] for cell, y in zip(cells, ys, strict=True)]
    made = grid(
        "chart", ["When", "y", "Low", "High"], rows, type="line", fit=True, band=["Low", "High"], marks=[{"value": 5}]
    )
    slope, intercept = statistics.linear_regression([0, 1, 3, 7], ys)
    wanted = [ys, pytest.approx([intercept + slope * x for x in (0, 1, 3, 7)]), [2, 3, 8, 10], [5, 6, 11, 13], [5] * 4]
    assert [values for *_, values in saved(made, "pptx").charts[0]] == wanted


@pytest.mark.parametrize("state", [{}, {"filters": {"1": "<0"}}])
def test_a_waterfalls_blank_subtotal_is_drawn_at_its_sum(state):
    rows = [["Sales", 10], ["Goods", -4], ["Gross", None], ["Rent", -1]]
    made = grid("chart", ["Item", "Amount"], rows, type="waterfall", subtotals=["Gross"])
    made.blocks[0].id = "w"
    assert saved(as_left(made, {"w": state}, Context()), "docx").charts[0][1][2] == [10, None, 6, None, 5]


def test_a_statement_has_its_subtotals_in_bold_and_its_negatives_in_red():
    rows = [["Sales", 10], ["Goods", -4], ["Gross", None]]
    made = grid("table", ["Item", "Amount"], rows, subtotals=["Gross"], negatives="red")
    [slides] = [shape.table for shape in saved(made, "pptx").file.slides[1].shapes if shape.has_table]
    word = [row.cells[1].paragraphs[0].runs[0] for row in saved(made, "docx").file.tables[0].rows]
    for runs in (word, [row.cells[1].text_frame.paragraphs[0].runs[0] for row in slides.rows]):
        shown = [(run.text, bool(run.font.bold), str(run.font.color.rgb) == "B9291E") for run in runs[1:]]
        assert shown == [("10", False, False), ("-4", False, True), ("6", True, False)]


def test_a_line_over_points_joins_its_ends_and_any_other_breaks_at_a_gap():
    rows = [[1, 2, 1], [2, 5, None], [3, 4, 5]]
    for kind, blanks in (("scatter", "span"), ("line", "gap")):
        [xml] = saved(grid("chart", ["x", "y", "Fit"], rows, type=kind, lines=["Fit"]), "pptx").chart_xml
        assert [node.get("val") for node in xml.iter("{*}dispBlanksAs")] == [blanks]


def test_a_band_on_dots_is_whiskers():
    made = grid(
        "chart",
        ["Term", "Effect", "Low", "High"],
        [["a", 4, 3, 7], ["b", -2, -6, -1]],
        type="dots",
        band=["Low", "High"],
    )
    [xml] = saved(made, "docx").chart_xml
    assert [[value.text for value in xml.find(f".//{{*}}{side}").iter("{*}v")] for side in ("minus", "plus")] == [
        ["1", "4"],
        ["3", "1"],
    ]


def test_sorted_and_filtered_rows_are_as_on_screen_and_a_chart_keeps_all():
    made = grid("chart", ["Item", "Cost"], [["a", 1], ["b", 7], ["c", 9]], type="bar")
    made.blocks[0].id = "w"
    found = saved(as_left(made, {"w": {"filters": {"1": ">5"}}}, Context()), "docx")
    assert found.charts[0][0][2] == [1, 7, 9] and found.tables == [[["Item", "Cost"], ["b", "7"], ["c", "9"]]]
    assert "Filtered to 2 of 3 rows." in found.text


@pytest.mark.parametrize(("format", "most"), [("docx", 2000), ("pptx", 60)])
def test_a_long_table_says_what_it_leaves_out_and_keeps_its_total(format, most):
    found = saved(grid("table", ["Item", "Cost"], [["a", 2]] * 2001, totals=True), format)
    assert sum(len(table) - 1 for table in found.tables) == most + 1 and found.tables[-1][-1] == ["Total", "4,002"]
    assert f"the first {most:,} of 2,001 rows" in found.text


PROSE = """## Why
It rose **15%**입니다, as 2*3*4 is *so* `a*b`: [see](https://example.com/?a=1&b=2),
[not](file:///x). $x^2 = \\frac{a+b}{2}$

3. three
4. four
   - inner

```python
if a:
    b()
```
| Left | Right |
| --- | ---: |
| =1 | $5 |
"""


@pytest.mark.parametrize("format", OFFICE)
def test_prose_keeps_its_words_its_citations_and_its_doubts(format):
    made = answer(PROSE)
    made.parts.append(Prose(["Leave lapses ", Citation("", "k", "25 days", "[1]", 1, "a.pdf", "a.pdf, page 2"), "(x)"]))
    made.doubts = ["Is *it* 5?"]
    text = saved(made, format).text
    wanted = [
        "It rose 15%입니다, as 2*3*4 is so a*b",
        "x² = (a+b)/2",
        "if a:\n    b()",
        "=1",
        "$5",
        "inner",
        "lapses [1](x)",
    ]
    assert [
        part for part in [*wanted, "[1] a.pdf, page 2: “25 days”", "To check: Is *it* 5?"] if part not in text
    ] == []


def test_word_has_real_headings_emphasis_lists_and_links():
    heading, body, three, _, inner, *_ = saved(PROSE, "docx").file.paragraphs
    assert (heading.style.name, three.text, inner.style.name) == ("Heading 2", "3.\tthree", "List Bullet")
    assert [run.text for run in body.runs if run.bold or run.italic] == ["15%", "so"]
    assert [link.url for link in body.hyperlinks] == ["https://example.com/?a=1&b=2"]


@pytest.mark.parametrize(
    ("accent", "first"),
    [
        ("light-dark(#0b7a55, red)", "0B7A55"),
        ("oklch(0.62796 0.25768 29.234)", "FF0000"),
        ("var(--danger)", "B9291E"),
        ("var(--accent)", "2F5BD9"),
    ],
)
def test_the_first_series_has_the_teams_accent(accent, first):
    assert Look({"accent": accent}).series[0] == first


def test_a_series_like_the_accent_is_used_last_and_a_pale_accent_is_darkened_for_text():
    assert Look({"accent": "#0b7a55"}).series[-1] == "009E73" and Look({"accent": "yellow"}).ink == "787800"


@pytest.mark.parametrize("format", OFFICE)
def test_every_sample_is_saved_with_its_titles(format):
    texts = [*CHARTS, *(path.read_text("utf-8") for path in sorted((ROOT / "tests/samples/answers").glob("*.md")))]
    answers = [answer(text, with_orders()) for text in texts]
    answers += [of_spec(sample(name).spec, Context()) for name in SPECS]
    text = read(office([("", made, "") for made in [*answers, Answer()]], "All", format, {}), format).text
    assert [
        title for made in answers for _, widget in made.widgets if (title := widget.spec.get("title", "")) not in text
    ] == []


@needs_office
def test_libreoffice_draws_every_word_within_its_slide(tmp_path):
    words = iter(f"w{at}e" for at in range(10**4))

    def some(count, filler=""):
        return " ".join(next(words) + filler for _ in range(count))

    code = "\n".join(some(3) for _ in range(40))
    prose = (
        f"## {some(25)}\n{some(500)}\n\n- {some(150, ' 한국어입니다')}\n\n```text\n{code}\n```\n{some(90, ' WMWMWM')}"
    )
    table = grid("table", ["A", "B", "C"], [[some(1), some(count), some(2)] for count in (400, 1, 30, *[9] * 20)])
    (tmp_path / "a.pptx").write_bytes(office([(some(20), answer(prose), ""), (some(80), table, "")], "", "pptx", {}))
    command = [SOFFICE, f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "pdf"]
    subprocess.run([*command, "a.pptx"], cwd=tmp_path, check=True, capture_output=True)
    pages = [page.get_textpage() for page in pypdfium2.PdfDocument(tmp_path / "a.pdf")]
    within = " ".join(page.get_text_bounded(40, 10, 920, 530) for page in pages)
    assert [at for at in range(int(next(words)[1:-1])) if f"w{at}e" not in within] == []


def test_a_workbooks_whiskers_are_cells():
    made = grid("chart", ["Term", "Effect", "Low", "High"], [["a", 4, 3, 7]], type="dots", band=["Low", "High"])
    book = saved(made, "xlsx")
    for side, length in (("minus", 1), ("plus", 3)):
        sheet, cells = book.chart_xml[0].find(f".//{{*}}{side}//{{*}}f").text.split("!")
        assert book.file[sheet.strip("'")][cells.replace("$", "")].value == length


def test_every_file_has_a_fitted_lines_equation():
    made = grid("chart", ["x", "y"], [[1, 1], [2, 3.5], [4, 8.5]], type="scatter", fit=True)
    texts = [saved(made, format).text for format in OFFICE] + [export_answer(made, "md", {})[2].decode()]
    assert all("y = 2.5 × x − 1.5 (R² = 1, n = 3)" in text for text in texts)


def test_a_minus_cannot_be_parted_from_its_amount():
    made = answer("It fell to -₩1,610 on a-b, as `-$1` says.")
    word = saved(made, "docx")
    assert "-₩1,610 on a-b, as -$1" in word.text and word.file.element.xml.count("noBreakHyphen") == 1
    assert "\N{NON-BREAKING HYPHEN}₩1,610 on a-b, as -$1" in saved(made, "pptx").text


def test_an_analysis_is_one_slide_a_forecast_lists_what_is_to_come_and_each_slide_names_the_filter():
    tiles = {
        "compare": "category, amount FROM orders",
        "distribution": "amount FROM orders",
        "correlation": "amount, refund FROM orders",
        "forecast": "date_trunc('week',day) AS Week, sum(amount) FROM orders GROUP BY 1 ORDER BY 1",
    }
    lines = "".join(f"## {kind}\ntype: {kind}\nSELECT {query}\n" for kind, query in tiles.items())
    after = "\n## Read\nThere are {=[distribution].n}."
    made = answer(f"```dashboard\n# D\nfilters: orders.region\n{lines}```{after}", with_orders())
    made.blocks[0].id = "w"
    made = as_left(made, {"w": {"narrowed": {"orders.region": {"values": ["East", "West"]}}}}, with_orders())
    deck = saved(made, "pptx")
    slides = list(deck.file.slides)[1:]
    assert [any(shape.has_chart for shape in slide.shapes) for slide in slides[:5]] == [True] * 4 + [False]
    texts = [" ".join(shape.text for shape in slide.shapes if shape.has_text_frame) for slide in slides]
    assert [text.count("Filtered to") for text in texts[:6]] == [1] * 6 and "There are" in texts[5]
    assert "Skew" in slides[1].notes_slide.notes_text_frame.text
    ahead = [row[0] for row in made.graph.widgets["dashboard1"].scopes[3].nodes["#table"].value().rows[-6:]]
    for table in (*deck.tables, saved(made, "docx").tables[-1]):
        assert [row[0] for row in table[1:]] == ahead and all(map(all, table))
