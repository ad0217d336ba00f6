"""Tables as workbooks, as text in several locales and encodings, as JSON and as Parquet."""

import csv
import datetime as dt
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import duckdb
import xlsxwriter
from babel import dates, numbers
from xlsxwriter.utility import xl_col_to_name

from bench.files import reports
from bench.files.saving import PLACES, Read, Verdict, convert, difference, tables_of
from sources.terms import FileError


class Cell(NamedTuple):
    written: Any
    meant: Any
    pattern: str = ""
    formula: str = ""
    down: int = 0
    """How many more rows it is merged over."""
    mark: str = ""
    """A raised footnote mark."""


class Column(NamedTuple):
    heading: str
    meant: str
    cell: Callable[[Random, int], Cell]
    adds_up: bool = False


def same(value: Any, pattern: str = "") -> Cell:
    return Cell(value, value, pattern)


def day(random: Random) -> dt.date:
    return dt.date(2024, 1, 1) + dt.timedelta(random.randrange(700))


def dated(spell: Callable[[dt.date], Any], pattern: str = "", time: str = "") -> Callable[[Random, int], Cell]:
    return lambda random, _: Cell(spell(date := day(random)), date.isoformat() + time, pattern)


def born(random: Random, row: int) -> Cell:
    """On both sides of 1969, where a year of two digits is commonly cut."""
    date = dt.date(1950 + row % 12 * 4 if row else 1984, random.randint(1, 12), random.randint(13, 28))
    return Cell(f"{date.month}/{date.day}/{date:%y}", date.isoformat())


def money(heading: str, meant: str, pattern: str) -> Column:
    return Column(heading, meant, lambda random, _: same(random.randrange(100, 900_000) / 100, pattern), True)


COUNT = Column("Crates", "Crates", lambda random, _: same(random.randrange(3, 1800)), True)
DATE = Column("Day", "Day", dated(lambda date: date, "yyyy-mm-dd"))
COLUMNS = {
    "percent": Column(
        "Share", "Share (%)", lambda random, _: Cell((n := random.randrange(999)) / 1000, n / 10, "0.0%")
    ),
    "dollars": money("Paid", "Paid (USD)", "[$$-409]#,##0.00"),
    "Canadian dollars": money("Paid", "Paid (CAD)", "[$$-1009]#,##0.00"),
    "dollars under CAD": money("Paid (CAD)", "Paid (CAD)", '"$"#,##0.00'),
    "yuan": money("金额(元)", "金额(元)", '"¥"#,##0.00'),
    "euros": money("Paid", "Paid (EUR)", "#,##0.00 [$€-1]"),
    "dates": DATE,
    "packed dates": Column("Posted", "Posted", dated(lambda date: int(f"{date:%Y%m%d}"))),
    "serial dates": Column("Order date", "Order date", dated(lambda date: (date - dt.date(1899, 12, 30)).days)),
    "UTC": Column("Seen", "Seen", dated(lambda date: f"{date} 08:15:00 UTC", time="T08:15:00+00:00")),
    "Korean dates": Column("Sent", "Sent", dated(lambda date: f"{date:%y}. {date.month}. {date.day}.")),
    "short years": Column("Born", "Born", born),
    "versions": Column("Clause", "Clause", lambda _, row: same(f"1.{(1, 10)[row] if row < 2 else row + 9}")),
    "codes": Column("Zip", "Zip", lambda random, _: Cell(n := random.randrange(9999), f"{n:05}", "00000")),
    "errors": Column("Rate", "Rate", lambda _, row: Cell("#N/A", None, formula="=NA()") if row == 1 else same(row + 7)),
    "durations": Column("Worked", "Worked (h)", lambda _, row: Cell((row * 9 + 6) / 24, row * 9 + 6, "[h]:mm:ss")),
    "raised mark": Column("Rent", "Rent", lambda _, row: Cell(950, 950, mark="1") if row == 1 else same(row + 700)),
}
NOT_IN_TEXT = {"merged", "raised mark", "durations"}


@dataclass
class Sheet:
    columns: list[Column]
    rows: list[list[Cell]]
    traits: list[str]
    extra: dict[int, list[Cell]] = field(default_factory=dict)
    """Rows that are no records, by the place of the record that they precede."""
    beside: list[list[Any]] = field(default_factory=list)
    headed: int = 99
    title: bool = False

    def grid(self) -> list[list[Cell]]:
        lines = [[same(column.heading) for column in self.columns[: self.headed]]]
        for place, row in enumerate([*self.rows, None]):
            lines += [line for line in (self.extra.get(place), row) if line]
        lines += [[] for _ in self.beside[len(lines) :]]
        for place, cells in enumerate(self.beside):
            lines[place] = lines[place] + [same(None)] * (len(self.columns) + 1 - len(lines[place]))
            lines[place] += map(same, cells)
        return [[same("Depot report")], [], *lines] if self.title else lines

    def summed(self, label: str, start: int, end: int, formula: bool = False) -> list[Cell]:
        cells = [same(label)]
        for place, column in list(enumerate(self.columns))[1:]:
            total = round(sum(row[place].meant for row in self.rows[start:end]), 2) if column.adds_up else None
            letter, top = xl_col_to_name(place), 2 + 2 * self.title
            summing = f"=SUM({letter}{top + start}:{letter}{top + end - 1})" if formula and total else ""
            cells.append(Cell(total, total, self.rows[0][place].pattern, summing))
        return cells


def total_of_values(sheet: Sheet, random: Random) -> None:
    sheet.extra[len(sheet.rows)] = sheet.summed(random.choice(["Total", "Grand total", "합계"]), 0, len(sheet.rows))


def total_of_formulas(sheet: Sheet, random: Random) -> None:
    label = random.choice(["Whole firm", "Yhteensä", "Total"])
    sheet.extra[len(sheet.rows)] = sheet.summed(label, 0, len(sheet.rows), formula=True)


def record_that_equals_the_sum(sheet: Sheet, random: Random) -> None:
    sums = sheet.summed(random.choice(["All Saints", "Payout", "Sum Hing", "Overall Cleaning"]), 0, -1)
    sheet.rows[-1] = [total if total.meant else own for total, own in zip(sums, sheet.rows[-1], strict=True)]


def pivot_with_subtotals_below(sheet: Sheet, random: Random) -> None:
    count = len(sheet.rows)
    sheet.extra = {2: sheet.summed("North Total", 0, 2), count: sheet.summed("South Total", 2, count)}


def compact_pivot(sheet: Sheet, random: Random) -> None:
    count = len(sheet.rows)
    sheet.columns, sheet.rows = sheet.columns[:2], [row[:2] for row in sheet.rows]
    sheet.extra = {0: sheet.summed("North", 0, 2), 2: sheet.summed("South", 2, count)}
    sheet.extra[count] = sheet.summed("Grand Total", 0, count)


def merged(sheet: Sheet, random: Random) -> None:
    first, second = sheet.rows[:2]
    first[0], second[0] = first[0]._replace(down=1), Cell(None, first[0].meant)
    first[1], second[1] = same(random.choice([900, 2000]))._replace(down=1), same(None)


def side_by_side(sheet: Sheet, random: Random) -> None:
    count = random.choice([2, len(sheet.rows), len(sheet.rows) + 3])
    sheet.beside = [["Band", "Price"], *([f"Band {chr(65 + row)}", random.randrange(90)] for row in range(count))]


def short_heading_row(sheet: Sheet, random: Random) -> None:
    for number in range(len(sheet.columns) + 1, random.randint(5, 9)):
        sheet.columns.append(Column("", f"column {number}", COUNT.cell))
        for row in sheet.rows:
            row.append(COUNT.cell(random, 0))


def long_list(sheet: Sheet, random: Random) -> None:
    sheet.columns = [*sheet.columns[:2], Column("Amount", "Amount", COUNT.cell)]
    counts = [random.randint(1, 30) for _ in range(2000)]
    sheet.rows = [[same(random.choice(PLACES)), same(count), same(round(count * 123.47, 2))] for count in counts]


def plain(sheet: Sheet, random: Random) -> None:
    """The table alone."""


LAYOUTS = [total_of_values, total_of_formulas, record_that_equals_the_sum, pivot_with_subtotals_below, compact_pivot]
LAYOUTS += [merged, side_by_side, short_heading_row, long_list, plain, plain]


def known(random: Random, number: int) -> Sheet:
    """Kinds of column and layouts take turns, so that a short run has them all."""
    kind, layout = list(COLUMNS)[number % len(COLUMNS)], LAYOUTS[number % len(LAYOUTS)]
    names = random.sample(PLACES, random.randint(4, 12))
    columns = [Column("Depot", "Depot", lambda _, row: same(names[row])), COUNT, COLUMNS[kind]]
    rows = [[column.cell(random, row) for column in columns] for row in range(len(names))]
    sheet = Sheet(columns, rows, [kind, layout.__name__], title=random.random() < 0.3)
    layout(sheet, random)
    return sheet


def write_workbook(sheet: Sheet, path: Path) -> Path:
    with xlsxwriter.Workbook(path) as book:
        page, raised = book.add_worksheet(), book.add_format({"font_script": 1})
        page.set_column(0, 12, 24)
        for row, cells in enumerate(sheet.grid()):
            for column, cell in enumerate(cells):
                style = book.add_format({"num_format": cell.pattern}) if cell.pattern else None
                if cell.down:
                    page.merge_range(row, column, row + cell.down, column, "")
                if cell.mark:
                    page.write_rich_string(row, column, str(cell.written), raised, cell.mark)
                elif cell.formula:
                    page.write_formula(row, column, cell.formula, style, cell.written)
                elif cell.written is not None:
                    page.write(row, column, cell.written, style)
    return path


def judged(path: Path, sheet: Sheet, **settled: str) -> Verdict:
    """A question is answered as the file's writer would, and the file must then be right."""
    choices: dict[str, object] = {}
    for _ in range(3):
        try:
            tables = tables_of(path, **choices)
        except FileError as error:
            if not error.unclear:
                return Verdict(path.name, sheet.traits, "wrong", str(error))
            choices[error.unclear["key"]] = ({"dates": "ymd", "decimal": "."} | settled)[error.unclear["key"]]
            continue
        said = {note.what for note in tables[0].notes}
        if not (why := _fault(tables, sheet, said, path)):
            return Verdict(path.name, sheet.traits, "told" if choices else "right")
        if "maybe-total" in said and sheet.extra:
            choices["totals"] = "drop"
        elif "encoding" in said and not any(char >= "⺀" for char in set(why) - set(str(sheet.grid()))):
            choices["encoding"] = settled["encoding"]  # alphabets share bytes, so the preview offers the others
    return Verdict(path.name, sheet.traits, "wrong", why)


def _fault(tables: list[Read], sheet: Sheet, said: set[str], path: Path) -> str:
    headings, rows = [column.meant for column in sheet.columns], [[cell.meant for cell in row] for row in sheet.rows]
    if "compact_pivot" in sheet.traits:
        headings = ["group", *headings]
        rows = [["North" if place < 2 else "South", *row] for place, row in enumerate(rows)]
    if path.suffix == ".csv" and "dollar" in said:  # text has only the sign, and the reader says how it took it
        headings = [heading.replace("CAD", "USD") for heading in headings]
    if len(tables) != 1 + bool(sheet.beside):
        return f"{len(tables)} tables, the first with {tables[0].headings}"
    if "errors" in sheet.traits and "Rate" in headings and "blank" not in said:
        return "#N/A became blank with no note"
    if "long_list" in sheet.traits and said - {"above"}:
        return f"a plain list has the notes {said}"
    beside = difference(tables[1], sheet.beside[0], sheet.beside[1:]) if sheet.beside else ""
    return difference(tables[0], headings, rows) or beside


LOCALES = [
    ("de_DE", "cp1252", ";", ["Müller", "Köln", "Straße"]),
    ("fr_FR", "cp1252", ";", ["Renée", "Hélène", "Besançon"]),
    ("en_US", "cp1252", ",", ["José", "Renée", "Peña"]),
    ("en_GB", "cp1252", ",", ["Zoë", "Café Noir", "Søren"]),
    ("pt_BR", "utf-8-sig", ";", ["São Paulo", "Belém", "Maceió"]),
    ("cs_CZ", "cp1250", ";", ["Třebíč", "Přerov", "Děčín"]),
    ("ru_RU", "cp1251", ";", ["Москва", "Казань", "Самара"]),
    ("ko_KR", "cp949", ",", ["서울특별시", "부산", "대전"]),
    ("ja_JP", "cp932", ",", ["東京都", "さいたま", "ヨコハマ"]),
    ("zh_CN", "gb18030", ",", ["北京市", "上海", "广州"]),
    ("zh_TW", "big5", ",", ["臺北市", "高雄", "新竹"]),
    ("en_IN", "utf-16", "\t", ["Pune", "Kochi", "Agra"]),
]


def as_text(random: Random, number: int, folder: Path) -> Verdict:
    """Numbers and dates are spelled by Unicode's data for the locale."""
    locale, encoding, delimiter, names = LOCALES[number % len(LOCALES)]
    names = random.sample(names, random.randint(1 + (names[0][0] > "ɏ"), 3)) + PLACES[:3]
    columns = [Column("Name", "Name", lambda _, row: same(names[row])), DATE, money("Paid", "Paid", "")]
    rows = [[column.cell(random, row) for column in columns] for row in range(len(names))]
    with (path := folder / f"{number}-{locale}.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(column.heading for column in columns)
        for name, date, paid in rows:
            amount = numbers.format_decimal(paid.written, locale=locale).replace("\u202f", "\xa0")
            writer.writerow([name.written, dates.format_date(date.written, "short", locale), amount])
    order = "".join(dict.fromkeys(filter(str.isalpha, dates.get_date_format("short", locale).pattern.lower())))
    settled = {"dates": order, "decimal": numbers.get_decimal_symbol(locale), "encoding": encoding}
    return judged(path, Sheet(columns, rows, [locale, encoding]), **settled)


def as_data(random: Random, number: int, folder: Path) -> Verdict:
    """The shapes that pandas writes, and Parquet."""
    columns = [Column("Depot", "Depot", lambda _, row: same(PLACES[row])), COUNT, money("Paid", "Paid", "")]
    columns = columns[random.randrange(2) :]
    cells = [[column.cell(random, row) for column in columns] for row in range(random.randint(2, 9))]
    names, rows = [column.heading for column in columns], [[cell.meant for cell in row] for row in cells]
    records = [dict(zip(names, row, strict=True)) for row in rows]
    shapes = {
        "columns": {name: {place: record[name] for place, record in enumerate(records)} for name in names},
        "records": records,
        "split": {"columns": names, "index": list(range(len(rows))), "data": rows},
        "lists": {name: [record[name] for record in records] for name in names},
        "parquet": records,
    }
    shape = list(shapes)[number % len(shapes)]
    (path := folder / f"{number}.json").write_text(json.dumps(shapes[shape]))
    if shape == "parquet":
        duckdb.read_json(str(path)).write_parquet(str(path := path.with_suffix(".parquet")))
    return judged(path, Sheet(columns, cells, [shape]))


def verdicts(seed: int, count: int, folder: Path) -> Iterator[Verdict]:
    sheets = [known(Random(f"{seed} {number}"), number) for number in range(count)]
    paths = [write_workbook(sheet, folder / f"{number}.xlsx") for number, sheet in enumerate(sheets)]
    yield from map(judged, paths, sheets)
    for to in ("xlsx", "xls", "ods", "csv:Text - txt - csv (StarCalc):44,34,76"):
        for path, sheet in zip(convert(paths, to, folder), sheets, strict=True):
            if path.suffix != ".csv" or not NOT_IN_TEXT & set(sheet.traits):
                yield judged(path, sheet)
    for number in range(count):
        yield as_text(Random(f"{seed} {number}"), number, folder)
        yield as_data(Random(f"{seed} {number}"), number, folder)
    for number in range(max(count, len(reports.KINDS))):
        yield reports.verdict(Random(f"{seed} {number}"), number, folder)
