import datetime as dt
import io
import itertools
import json
import struct
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import duckdb
import openpyxl
import pytest
import xlsxwriter

from bench.files import sheets
from renderers.check import check
from renderers.widget import Context, SpecError
from sources.catalog import of_files
from sources.files import copying
from sources.files.own import filename_of
from sources.queries.fetching import columns_of
from sources.terms import FileError
from tests.programs import find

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
        ("North,12345 South,23456 East,34567 Country,70368", "North South East Country"),
        ("Hope,100 Grace,200 All_Saints,300", "Hope Grace All_Saints"),
        ("Hope,1250 Grace,2310 Total_Fitness,3560 Zed,5", "Hope Grace Total_Fitness Zed"),
        ("Gym,100 Pool,200 Total_Fitness,300", "Gym Pool Total_Fitness"),
        ("Plan,3 Note_the_risks, Source_parts, #_of_seats,2 Ship,", "Plan Note_the_risks Source_parts #_of_seats Ship"),
    ],
)
def test_a_row_is_a_total_if_it_is_named_so_and_adds_up(rows, kept):
    text = "name,amount\n" + rows.replace(" ", "\n").replace("_", " ")
    assert [row[0].replace(" ", "_") for row in table(text)[1]] == kept.split()


def test_a_row_that_only_adds_up_is_kept_until_the_person_says():
    text = "Area,People\nNorth,12345\nSouth,23456\nCountry,35801\n"
    assert notes(text) == [("maybe-total", "4", "Country | 35801")]
    assert len(table(text, totals="drop")[1]) == 2
    assert len(table(text.replace("Country", "Total"), totals="keep")[1]) == 3


@pytest.mark.parametrize(
    "rows",
    [
        "North,Tea,10|,Jam,20|North Result,,30|South,Tea,7|South Result,,7|Total Result,,37",
        "North,,30|,Tea,10|,Jam,20|South,,7|,Tea,7|Grand Total,,37",
        "North,Tea,10|,Jam,20|North Total,,30|South,Tea,7|South Total,,7|Grand Total,,37",
    ],
)
def test_a_pivot_table_gives_its_rows_with_their_groups(rows):
    assert table("Region,Item,Sum of Sales\n" + rows.replace("|", "\n")) == (
        ["Region", "Item", "Sum of Sales"],
        [["North", "Tea", 10], ["North", "Jam", 20], ["South", "Tea", 7]],
    )


def test_a_compact_pivot_table_of_three_levels():
    rows = "2024,37|North,30|Tea,10|Jam,20|South,7|Tea,7|2025,5|North,5|Jam,5|Grand Total,42"
    found = table("Row Labels,Sum of Sales\n" + rows.replace("|", "\n"))[1]
    assert found[1:] == [[2024, "North", "Jam", 20], [2024, "South", "Tea", 7], [2025, "North", "Jam", 5]]


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        ("Item,Paid (CAD)\nTea,$4\nJam,$5\n", ["Item", "Paid (CAD)"], ["Tea", 4]),
        ("In Canadian dollars\n\nItem,Paid\nTea,$4\nJam,$5\n", ["Item", "Paid ($)"], ["Tea", 4]),
        ("Item,Rent\nLoft,$40¹\nFlat,$55\n", ["Item", "Rent (USD)"], ["Loft", 40]),
        ("Item,Cells\nDish,10⁶\nTube,500\n", ["Item", "Cells"], ["Dish", "10⁶"]),
        ('Item,Count\nTea,"188\n140"\nJam,5\n', ["Item", "Count"], ["Tea", "188\n140"]),
        ("Order no,n\n20250101,1\n20250102,2\n20250103,3\n", ["Order no", "n"], [20250101, 1]),
        ("Date,n\n20250130,1\n20250231,2\n", ["Date", "n"], [20250130, 1]),
        ("Item,Rate\nA,#N/A\nB,4\nC,5\n", ["Item", "Rate"], ["A", None]),
        ("Date,n\n45200.5,1\n45201,2\n", ["Date", "n"], ["2023-10-01 12:00:00", 1]),
        ("At,n\n2025/02/03 08:15 UTC,1\n", ["At", "n"], ["2025-02-03T08:15:00+00:00", 1]),
        ("Day,n\n25. 9. 29.,1\n25. 10. 3.,2\n", ["Day", "n"], ["2025-09-29", 1]),
        ("At,n\n2025. 9. 29. 오후 3:15:00,1\n", ["At", "n"], ["2025-09-29 15:15:00", 1]),
        (
            "Name,Town\nAnn,Oslo,red,tall\nBo,Rome,blue,low\n",
            ["Name", "Town", "column 3", "column 4"],
            ["Ann", "Oslo", "red", "tall"],
        ),
        (
            "Name,Town\nAnn,Oslo,red,4\nBo,Rome,blue,5\n",
            ["Name", "Town", "column 3", "column 4"],
            ["Ann", "Oslo", "red", 4],
        ),
    ],
)
def test_a_sign_or_a_shape_decides_nothing_against_the_file(text, columns, first):
    found, rows = table(text)
    assert (found, rows[0]) == (columns, first)


def test_what_could_be_read_otherwise_is_said():
    assert [note[:2] for note in notes('Item,Paid\nTea,9.5\nJam,"4,75"\nBun,3\n')] == [("text", "Paid")]
    assert notes("Ort,Umsatz\nBonn,1.250\nUlm,980\n") == [("decimal", "Umsatz", "1.250")]
    assert notes("Item,Paid\nTea,$4\nJam,$5\n") == [("dollar", "Paid", "")]
    assert table("Date,n\n45200,1\n45201,2\n", coded_dates=False)[1][0] == [45200, 1]


def test_one_sheet_can_be_named():
    book = workbook(A=[["k", "x"], ["a", 1]], B=[["k", "y"], ["b", 2]])
    assert table(book, "plans.xlsx", sheet="B") == (["k", "y"], [["b", 2]])
    with pytest.raises(FileError, match=r"no sheet 'C'\. Its sheets are: Sheet, A, B"):
        read(book, "plans.xlsx", sheet="C")


def test_a_binary_workbook_s_percents_are_points():
    """LibreOffice cannot write .xlsb, so its records are spelled out."""

    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def links(*pairs):
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        each = "".join(f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in pairs)
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{each}</Relationships>'

    cells = [record(6, bytes(8) + text("Share")), *(record(5, struct.pack("<IId", 0, 1, n)) for n in (0.12, 0.5))]
    rows = b"".join(record(0, struct.pack("<I", at) + bytes(13)) + cell for at, cell in enumerate(cells))
    styles = record(615, struct.pack("<I", 1)) + record(44, struct.pack("<H", 164) + text("0.0%")) + record(616)
    styles += record(617, struct.pack("<I", 2)) + record(47, bytes(16)) + record(47, struct.pack("<HH12x", 0, 164))
    parts = {
        "_rels/.rels": links(("officeDocument", "xl/workbook.bin")),
        "xl/_rels/workbook.bin.rels": links(("worksheet", "worksheets/sheet1.bin"), ("styles", "styles.bin")),
        "xl/workbook.bin": record(156, bytes(8) + text("worksheet") + text("Data")) + record(144) + record(132),
        "xl/styles.bin": styles + record(618),
        "xl/worksheets/sheet1.bin": record(148, struct.pack("<4I", 0, 2, 0, 0))
        + record(145)
        + rows
        + record(146)
        + record(130),
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as package:
        for name, part in parts.items():
            package.writestr(name, part)
    assert table(content.getvalue(), "plans.xlsb") == (["Share (%)"], [[12], [50]])


def test_a_name_that_macos_spells_in_parts_is_found_as_typed():
    assert filename_of(unicodedata.normalize("NFD", "매출 été.csv"), "") == "매출 été.csv"


def test_known_tables_come_back_from_every_format(tmp_path):
    find("soffice")
    assert [
        verdict for verdict in sheets.verdicts(1, len(sheets.COLUMNS), tmp_path) if verdict.outcome == "wrong"
    ] == []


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


def test_a_closing_median_is_asked_about_and_a_closing_total_among_dates_is_no_row():
    assert notes("Shop,Sales\nQuay,10\nHill,30\nElm,90\nMedian,30\n") == [("maybe-total", "5", "Median | 30")]
    assert len(table("Day,Left\n2025-01-01,10\n2025-01-02,30\nTotal,7\n")[1]) == 2


def test_headings_that_are_in_doubt_are_said_and_can_be_settled():
    assert notes("Ann,Oslo\nBo,Rome\n") == [("first-row", "", "Ann | Oslo")]
    assert table("Table 1,By state\nTable 2,By town\n")[1] == [["Table 1", "By state"], ["Table 2", "By town"]]
    text = "Depot,Small,Large\nCode,250,400\nElm,31,12\nOak,18,40\n"
    assert table(text, heading_rows=2) == (["Depot Code", "Small 250", "Large 400"], [["Elm", 31, 12], ["Oak", 18, 40]])


def test_a_parquet_file_s_nested_fields_are_columns(tmp_path):
    duckdb.sql("SELECT 1 id, {'room': {'floor': 2}, 'nights': 3} stay").write_parquet(str(tmp_path / "p"))
    assert table((tmp_path / "p").read_bytes(), "plans.parquet") == (
        ["id", "stay.room.floor", "stay.nights"],
        [[1, 2, 3]],
    )


def test_equal_figures_in_every_row_are_no_pivot_table():
    assert len(table("Shop,Code\n" + "".join(f"{shop},123456789\n" for shop in "ABCD"))[1]) == 4


def test_a_row_that_only_equals_its_neighbour_is_no_total():
    assert len(table("Series,Count\nAll groups Sydney,284\nAll groups Perth,284\nAll groups Hobart,284\n")[1]) == 3


def test_lines_about_the_columns_or_among_the_dates_are_no_rows():
    about = ",Jobs,Pay\nUnit,Count,Index\nObservations,3,3\nCode,A1,A2\n"
    rows = "2024-01-01,10,1.5\nRevised\n2024-02-01,NaN,2.5\n2024-03-01,30,4.5\n2024-04-01,7,1\n"
    assert table(about + rows)[1][:2] == [["2024-01-01", 10, 1.5], ["2024-02-01", None, 2.5]]


def test_tabs_after_cells_go_and_a_yen_sign_names_no_country():
    assert table('item,paid\nTea\t,¥22.30\t\n"Jam"\t,¥5\t\n') == (["item", "paid (￥)"], [["Tea", 22.3], ["Jam", 5]])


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


def test_a_year_of_two_digits_gets_the_century_of_its_neighbours_or_stays_text():
    def days(*texts):
        return [day for day, _ in table("day,n\n" + "".join(f"{text},1\n" for text in texts))[1]]

    assert days("24-Oct-60", "1-Feb-79", "1-Feb-09") == ["1960-10-24", "1979-02-01", "2009-02-01"]
    assert days("1/24/20", "2/24/55") == ["2020-01-24", "2055-02-24"]
    assert days("1/24/60", "2/24/68") == ["1/24/60", "2/24/68"]
    assert notes("day,n\n1/24/20,1\n2/3/21,5\n") == [("dates", "day", "2/3/21 = 2021-02-03")]


def test_a_dated_record_with_words_for_its_figures_is_no_heading():
    rows = "Elm,2023-06-03,Not held,Not held,Not held\n" + "Oak,2023-06-04,1,2,3\nAsh,2023-06-05,7,5,9\n"
    assert table("Town,Sent,In,Out,Left\n" + rows)[0] == ["Town", "Sent", "In", "Out", "Left"]


def test_a_row_whose_formula_takes_its_column_s_median_is_left_out():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        page = book.add_worksheet()
        for place, row in enumerate([["Shop", "Sales"], ["Quay", 10], ["Hill", 30], ["Elm", 90], ["Typical"]]):
            page.write_row(place, 0, row)
        page.write_formula("B3", "=MAX(B2+20,0)", None, 30)
        page.write_formula("B5", "=MEDIAN(B2:B4)", None, 30)
    assert table(file.getvalue(), "plans.xlsx")[1] == [["Quay", 10], ["Hill", 30], ["Elm", 90]]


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
        ("a.json", '{"id": [], "tags": []}', "a.json holds no table"),
        ("a.parquet", "a,b", "a.parquet cannot be read"),
        ("a.json", '[{"a": 1', "Malformed JSON"),
        ("a.json", "[1, 2]", "holds no table"),
        ("a.pdf", "%PDF", "Save it as .csv"),
    ],
    ids=range(11),
)
def test_a_file_that_is_unclear_or_broken_names_the_cause(name, data, cause):
    with pytest.raises(FileError, match=cause):
        read(data, name)
