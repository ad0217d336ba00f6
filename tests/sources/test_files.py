import datetime as dt
import io
import itertools
import json
import tempfile
import unicodedata
from pathlib import Path

import duckdb
import openpyxl
import pytest

from renderers.check import check
from renderers.widget import Context, SpecError
from sources.catalog import of_files
from sources.files import copying
from sources.queries.fetching import columns_of
from sources.terms import FileError

COLUMNS = ["날짜", "요금제", "요금", "비중"]
ROWS = [["2024-01-05", "베이직", 9900, 12.5], ["2024-02-23", "프로", 29000, 87.5]]
CLEAN = "날짜,요금제,요금,비중\n2024-01-05,베이직,9900,12.5\n2024-02-23,프로,29000,87.5\n"


SAMPLES = Path(__file__).parents[1] / "samples" / "files"
"""Model-written files, each with one thing that readers get wrong."""


def read(data, name="plans.csv", **choices):
    """Each table that a worker would make of it, with its rows."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "data")).write_bytes(data if isinstance(data, bytes) else data.encode())
        tables = copying.of_file(name, str(path), "plans", choices, folder, 512)["tables"]
        cells = [columns_of(duckdb.read_parquet(one.path), 10**4, [it.zone for it in one.columns]) for one in tables]
    return [(one, [list(row) for row in zip(*some, strict=True)]) for one, some in zip(tables, cells, strict=True)]


def table(data, name="plans.csv", **choices):
    [(found, rows)] = read(data, name, **choices)
    assert (found.name, found.origin) == ("plans", name)
    return [column.name for column in found.columns], rows


def notes(data, name="plans.csv"):
    return [tuple(note) for note in read(data, name)[0][0].notes]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in sheet["D"]:
            cell.number_format = "0.0%"
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp949"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(",", ";").replace(".", ",").replace("9900", "9.900"),
        "요금표, 2024\n\n" + CLEAN.replace("\n", "\n,,,\n") + "합계,,38900,100\n출처: 영업팀\n",
        CLEAN.replace("2024-01-05", "2024년 1월 5일").replace("2024-02-23", "2024. 2. 23."),
        CLEAN.replace("2024-01-05", "05/01/2024").replace("2024-02-23", "23/02/2024"),
        CLEAN.replace("2024-01-05", "05.01.2024").replace("2024-02-23", "23.02.2024"),
        CLEAN.replace("2024-01-05", "1/5/24").replace("2024-02-23", "2/23/24"),
        CLEAN.replace("9900", "９９００"),
        "| 날짜 | 요금제 | 요금 | 비중 |\n|---|---|--:|--:|\n| 2024-01-05 | 베이직 | 9,900 | 12.5 |\n"
        "| 2024-02-23 | 프로 | 29,000 | 87.5 |",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(data):
    assert table(data) == (COLUMNS, ROWS)


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        ("Rent,1450\nFood,520\n", ["column 1", "column 2"], ["Rent", 1450]),
        ("Budget\n\nRent,1450,3\nFood,520,4\n", ["column 1", "column 2", "column 3"], ["Rent", 1450, 3]),
        ("Country,2023,2024\nKorea,51,52\n", ["Country", "2023", "2024"], ["Korea", 51, 52]),
        ("Size,10,20,30\nPrice,4,7,9\n", ["Size", "10", "20", "30"], ["Price", 4, 7, 9]),
    ],
)
def test_a_file_with_no_header_keeps_its_first_row(text, columns, first):
    found, rows = table(text)
    assert (found, rows[0]) == (columns, first)


def test_short_utf_8_in_several_scripts_is_never_taken_for_another_encoding():
    for first, second in itertools.permutations(["서울", "東京", "Größe", "€", "año"], 2):
        assert table(f"name,n\n{first},1\n{second},2\n")[1] == [[first, 1], [second, 2]]


def test_a_unit_in_the_cells_moves_to_the_heading():
    data = 'a,b,c\n"9,900원",12%,"($1,200.50)"\n"29,000원",n/a,$3\n'
    assert table(data) == (["a (KRW)", "b (%)", "c (USD)"], [[9900, 12, -1200.5], [29000, None, 3]])


def test_codes_months_and_mixed_money_stay_text():
    assert table("zip,month,price,phone\n01234,1월,$5,010-1234-5678\n90210,2월,€6,010-2222-3333\n")[1][0] == [
        "01234",
        "1월",
        "$5",
        "010-1234-5678",
    ]


def test_a_stray_value_far_down_is_not_lost():
    assert table("a,b\n" + "x,1\n" * 3000 + "x,many\n")[1][-1] == ["x", "many"]


def test_json_and_parquet(tmp_path):
    records = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
    assert table(json.dumps(records), "plans.json") == (COLUMNS, ROWS)
    assert table(json.dumps({"count": 2, "data": records}), "plans.json") == (COLUMNS, ROWS)
    assert table("\n".join(map(json.dumps, records)), "plans.jsonl") == (COLUMNS, ROWS)
    duckdb.sql("SELECT DATE '2024-01-05' a, 1.50::DECIMAL(4,2) b, 'nan'::DOUBLE c").write_parquet(str(tmp_path / "p"))
    assert table((tmp_path / "p").read_bytes(), "plans.parquet") == (["a", "b", "c"], [["2024-01-05", 1.5, None]])


def test_a_workbook_s_percents_are_points_and_its_notes_are_passed_over():
    rows = [
        ["요금표"],
        [],
        COLUMNS,
        [dt.date(2024, 1, 5), "베이직", 9900, 0.125],
        [dt.date(2024, 2, 23), "프로", 29000, 0.875],
    ]
    assert table(workbook(Notes=[["Read me"], ["first"]], Data=rows), "plans.xlsx") == (
        [*COLUMNS[:3], "비중 (%)"],
        ROWS,
    )


def test_a_spec_s_columns_pick_the_sheet(tmp_path):
    (tmp_path / "plans.xlsx").write_bytes(workbook(A=[["k", "x"], ["a", 1]], B=[["k", "y"], ["b", 2]]))
    sources = of_files({"plans": tmp_path / "plans.xlsx"}).sources
    assert check({"form": "table", "from": "plans", "columns": ["k", "y"]}, Context(sources)).spec["rows"] == [["b", 2]]
    with pytest.raises(SpecError, match="Name one of plans_A, plans_B"):
        check({"form": "table", "from": "plans", "columns": ["k"]}, Context(sources))


def test_names_from_a_file_stay_names_in_sql(tmp_path):
    (tmp_path / "it's.csv").write_text('"x""); --",it\'s,it\'s\n1,2,3\n')
    source = of_files({'a"; b': tmp_path / "it's.csv"}).sources['a"; b']
    assert (source.columns, source.rows) == (['x"); --', "it's", "it's 2"], [[1, 2, 3]])


@pytest.mark.parametrize(("name", "expected"), map(json.loads, (SAMPLES / "expected.jsonl").read_text().splitlines()))
def test_a_file_that_is_easy_to_misread(name, expected):
    if isinstance(expected, str):
        with pytest.raises(FileError, match=expected):
            read((SAMPLES / name).read_bytes(), name)
    else:
        found, rows = read((SAMPLES / name).read_bytes(), name)[0]
        assert {"columns": [column.name for column in found.columns], "rows": rows} == expected


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Shell,300 Total,210 BP,160", "Shell Total BP"),
        ("Shell,300 BP,160 Total,210", "Shell BP Total"),
        ("a,1 b,2 c,3", "a b c"),
        ("Rent,1450 Food,520 Total_expenses,1970", "Rent Food"),
        ("Total,1970 Rent,1450 Food,520", "Rent Food"),
        ("a,10 b,20 Subtotal,30 c,5 d,7 Subtotal,12 Grand_total,42", "a b c d"),
        ("a,10.4 b,20.4 c,30.4 Total,61.3", "a b c"),
        ("North,12345 South,23456 East,34567 Country,70368", "North South East"),
        ("Plan,3 Note_the_risks, Source_parts, #_of_seats,2 Ship,", "Plan Note_the_risks Source_parts #_of_seats Ship"),
    ],
)
def test_a_row_is_a_total_if_it_adds_up(rows, kept):
    text = "name,amount\n" + rows.replace(" ", "\n").replace("_", " ")
    assert [row[0].replace(" ", "_") for row in table(text)[1]] == kept.split()


def test_the_reader_says_what_it_did():
    text = "Sales report\n\nShop,Sales,Staff\nQuay,10,-\nHill,20,4\nTotal,30,4\n\nSource: the tills\n"
    assert notes(text) == [
        ("above", "", "Sales report"),
        ("below", "", "Source: the tills"),
        ("total", "6", "Total | 30 | 4"),
        ("blank", "Staff", "-"),
    ]
    assert notes("a,b\nx,1\ny,2\nz,many\n") == [("text", "b", "'many'")]
    assert notes("a,b,c\nx,1,1\ny,2,5\nz,2,9\nw,7")[0] == ("short", "", "w,7")


def test_rows_that_add_up_their_neighbours_are_pointed_out():
    text = "Area,Men,Women\nNorth,5555,7777\nAlby,1234,3456\nBran,4321,4321\nSouth,9,3\n"
    assert notes(text) == [("parents", "", "North")] and len(table(text)[1]) == 4


def test_a_row_that_only_equals_its_neighbour_is_no_total():
    assert len(table("Series,Count\nAll groups Sydney,284\nAll groups Perth,284\nAll groups Hobart,284\n")[1]) == 3


def test_lines_about_the_columns_or_among_the_dates_are_no_rows():
    about = ",Jobs,Pay\nUnit,Count,Index\nObservations,3,3\nCode,A1,A2\n"
    rows = "2024-01-01,10,1.5\nRevised\n2024-02-01,NaN,2.5\n2024-03-01,30,4.5\n2024-04-01,7,1\n"
    assert table(about + rows)[1][:2] == [["2024-01-01", 10, 1.5], ["2024-02-01", None, 2.5]]


def test_tabs_after_cells_go_and_a_yen_sign_names_no_country():
    assert table('item,paid\nTea\t,¥22.30\t\n"Jam"\t,¥5\t\n') == (["item", "paid (¥)"], [["Tea", 22.3], ["Jam", 5]])


def test_an_account_s_particulars_are_not_the_headings():
    above = "Account:,123,SGD,,\nType:,Savings,,,\n"
    rows = "Date,What,Out,In,Left\n2023-06-30,Interest,0,1,9\n2023-06-16,Cash,8,0,8\n2023-06-14,Cash,3,0,16\n"
    assert table(above + rows) == table(rows)


def test_a_row_of_units_joins_the_headings():
    assert table("item,qty,price\n,-,$\nTea,1,2\nJam,3,5\n") == (
        ["item", "qty", "price (USD)"],
        [["Tea", 1, 2], ["Jam", 3, 5]],
    )


def test_a_type_is_decided_on_the_whole_column():
    assert table("zip,n\n" + "10000,1\n" * 6000 + "00731,3\n")[1][-1] == ["00731", 3]


def test_a_blank_heading_loses_no_other():
    assert table("Name,,City\nAnn,Lee,Oslo\nBo,Kim,Rome\n")[0] == ["Name", "column 2", "City"]


def test_tables_above_and_beside_each_other_stay_apart():
    text = "Room,Seats,,Snack,Price\nOak,12,,Scone,3\nElm,8,,Bun,2\nAsh,20,,,\n\nDay,Guests\nMon,4\nTue,9\n"
    found = {one.name: rows[-1] for one, rows in read(text)}
    assert found == {"plans": ["Ash", 20], "plans_2": ["Tue", 9], "plans_3": ["Bun", 2]}


def test_what_is_ambiguous_can_be_settled():
    months = "month,n\n1/1/2026,4\n2/1/2026,9\n"
    with pytest.raises(FileError) as unclear:
        table(months)
    assert unclear.value.unclear["readings"] == {"dmy": "2026-01-02", "mdy": "2026-02-01"}
    assert table(months, dates="mdy")[1][1] == ["2026-02-01", 9]
    assert table("k;n\na;1.234\nb;5\n", decimal=",")[1][0] == ["a", 1234]
    assert table("Ann,Oslo\nBo,Rome\n", header_row=0)[1][0] == ["Ann", "Oslo"]
    assert table("a,n\nRenée,1\n".encode("mac_roman"), encoding="mac_roman")[1] == [["Renée", 1]]


def test_a_workbook_s_durations_are_hours():
    rows = [["who", "worked"], ["Ann", dt.timedelta(hours=37.5)], ["Bo", dt.timedelta(hours=8)]]
    assert table(workbook(Data=rows), "plans.xlsx") == (["who", "worked (h)"], [["Ann", 37.5], ["Bo", 8]])


def test_summer_time_arrives_as_it_was_written():
    times = ["2025-01-01T00:30:00+01:00", "2025-07-01T00:30:00+02:00"]
    assert table("at,n\n" + "".join(f"{time},1\n" for time in times))[1] == [[time, 1] for time in times]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "d,n\n01/02/2024,1\n03/04/2024,2\n", "01/02/2024 could have the day or the month first"),
        ("a.csv", "k;n\na;1.234\nb;5\n", "1.234 could have a decimal mark or a thousands mark"),
        ("a.csv", "", "a.csv is empty"),
        ("a.txt", "We met on Monday, and then left.\nIt rained, so we sat in, and talked.\n", "sentences"),
        ("a.csv", "a,b\n" + "1,2\n" * 260_000 + "1,2,3\n", "260002. That line has more cells"),
        ("a.xlsx", "a,b", "not an Excel workbook"),
        ("a.parquet", "a,b", "a.parquet cannot be read"),
        ("a.json", '[{"a": 1', "Malformed JSON"),
        ("a.json", "[1, 2]", "holds no table"),
        ("a.pdf", "%PDF", "Save it as .csv"),
    ],
    ids=range(10),
)
def test_a_file_that_is_unclear_or_broken_names_the_cause(name, data, cause):
    with pytest.raises(FileError, match=cause):
        read(data, name)
