import datetime as dt
import io
import itertools
import json
import unicodedata

import duckdb
import openpyxl
import pytest

from flows.sources.reading import files
from renderers.check import check
from renderers.widget import Context, SpecError

COLUMNS = ["날짜", "요금제", "요금", "비중"]
ROWS = [["2024-01-05", "베이직", 9900, 12.5], ["2024-02-23", "프로", 29000, 87.5]]
CLEAN = "날짜,요금제,요금,비중\n2024-01-05,베이직,9900,12.5\n2024-02-23,프로,29000,87.5\n"


def table(data, name="plans.csv"):
    [(stem, source)] = files.read(name, data if isinstance(data, bytes) else data.encode()).items()
    assert (stem, source.origin) == ("plans", name)
    return source.columns, source.rows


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
        CLEAN.replace("2024-01-05", "1/5/24").replace("2024-02-23", "2/23/24"),
        CLEAN.replace("2024-01-05", "45296").replace("2024-02-23", "45345").replace("9900", "９９００"),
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


def test_a_spec_s_columns_pick_the_sheet():
    sources = files.read("plans.xlsx", workbook(A=[["k", "x"], ["a", 1]], B=[["k", "y"], ["b", 2]]))
    assert check({"form": "table", "from": "plans", "columns": ["k", "y"]}, Context(sources)).spec["rows"] == [["b", 2]]
    with pytest.raises(SpecError, match="Name one of plans_A, plans_B"):
        check({"form": "table", "from": "plans", "columns": ["k"]}, Context(sources))


def test_names_from_a_file_stay_names_in_sql():
    connection = duckdb.connect()
    assert files.load(connection, 'a"; b.csv', b'"x""); --",it\'s,it\'s\n1,2,3\n') == ['a"; b']
    assert connection.sql('FROM "a""; b"').columns == ['x"); --', "it's", "it's 3"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "d,n\n01/02/2024,1\n03/04/2024,2\n", "01/02/2024 could have the day or the month first"),
        ("a.csv", "k;n\na;1.234\nb;5\n", "1.234 could have a decimal mark or a thousands mark"),
        ("a.csv", "", "a.csv is empty"),
        ("a.csv", "n\n" + "1\n" * 100_001, "more than 100,000 rows"),
        ("a.csv", "a,b\n" + "1,2\n" * 20_000 + "1,2,3\n", "20002. That line has more cells"),
        ("a.xlsx", "a,b", "not an Excel workbook"),
        ("a.parquet", "a,b", "a.parquet cannot be read"),
        ("a.json", '[{"a": 1', "Malformed JSON"),
        ("a.json", "[1, 2]", "holds no table"),
        ("a.pdf", "%PDF", "Save it as .csv"),
    ],
    ids=range(10),
)
def test_a_file_that_is_unclear_or_broken_names_the_cause(name, data, cause):
    with pytest.raises(files.FileError, match=cause):
        files.read(name, data.encode())
