"""Decides each column's type on all of its cells, and reads `9,900원`, `12%` and dates.

A column of a million numbers has few *shapes*, such as `$1,111.11`. DuckDB lists them, and each is judged here.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

from babel import Locale
from duckdb import DuckDBPyConnection

from renderers.quantities import formatting
from renderers.quantities.figures_in_cells import Spelling, spelling_of
from renderers.quantities.headings import split_unit, with_unit
from sources.files.reading import dates
from sources.files.reading.cells import MARK, is_blank, look_of
from sources.files.reading.workbooks import Sheet
from sources.queries.sql import literal
from sources.terms import Choices, FileError, Note, Unclear

SAMPLE_ROWS = 200
MAX_SHAPES = 3000
_SHAPE = "translate(regexp_replace({}, '^([^0-9]*)0', '\\1\x01'), '023456789\x01', '1111111110')"
"""Every digit becomes 1, except a zero that comes first."""
_MONTH = r"(19|20)\d\d\.(0[1-9]|1[0-2])"
_POWER = re.compile(r"(?:^|[^\d.,$€£¥₩])(?:\d|10)[⁰¹²³⁴-⁹]")
_DOLLARS = {code: name for code, name in Locale("en").currencies.items() if re.search(" (Dollar|Peso)$", name)}
_OTHER_DOLLARS = "|".join(rf"\b{code}\b|(?i:{re.escape(name)})" for code, name in _DOLLARS.items() if code != "USD")


@dataclass
class Reading:
    """How one column is read."""

    heading: str
    sql: str
    zone: str | None = None


def readings(
    db: DuckDBPyConnection, rows: str, cells: dict[str, str], sheet: Sheet, choices: Choices, notes: list[Note]
) -> list[Reading]:
    """`rows` is a FROM clause, and `cells` gives each of its columns a heading."""
    sample = db.sql(f"SELECT {', '.join(cells)} {rows} LIMIT {SAMPLE_ROWS}").fetchall()
    found = [
        _Column(db, rows, cell, heading, [row[at] for row in sample], cell in {f"c{at}" for at in sheet.labels})
        for at, (cell, heading) in enumerate(cells.items())
    ]
    # One column may show what another leaves open.
    marks = {mark for column in found if len(column.marks) == 1 for mark in column.marks}
    orders = {column.dates.order for column in found if column.dates and column.dates.order}
    mark = choices.decimal or (marks.pop() if len(marks) == 1 else "." if sheet.is_typed else None)
    order = choices.dates or (orders.pop() if len(orders) == 1 else None)
    around = f"{sheet.title} {notes} {list(cells.values())} {sample}"
    return [column.reading(mark, sheet.mark, order, choices.coded_dates, around, notes) for column in found]


class _Column:
    def __init__(
        self, db: DuckDBPyConnection, rows: str, cell: str, heading: str, sample: list[str | None], are_labels: bool
    ) -> None:
        self._db, self._rows, self._cell, self._heading = db, rows, cell, heading
        self._shapes: dict[str, tuple[str, int]] = {}
        """An example of each, and their count."""
        looks = [look for one in sample if (look := look_of(one))]
        if 2 * looks.count("text") <= len(looks) or {one.lower() for one in sample if one} <= {"true", "false"}:
            self._shapes = {
                shape: (example, count)
                for shape, example, count in db.sql(
                    f"SELECT {_SHAPE.format('text')}, min(text), sum(count) "
                    f"FROM (SELECT {cell} AS text, count(*) AS count "
                    f"{rows} GROUP BY 1) WHERE text IS NOT NULL GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT {MAX_SHAPES + 1}"
                ).fetchall()
            }
        self._blanks = [example for example, _ in self._shapes.values() if is_blank(example)]
        self._examples = {shape: one for shape, (one, _) in self._shapes.items() if one not in self._blanks}
        blanks = ", ".join(map(literal, self._blanks))
        self._value = f"CASE WHEN {cell} NOT IN ({blanks}) THEN {cell} END" if blanks else cell
        self._marked = [text for text in self._examples.values() if re.search(MARK, text)]
        if self._marked and not any(map(_POWER.search, self._marked)):
            self._value = f"regexp_replace({self._value}, {literal(MARK)}, '\\1')"
            self._examples = {shape: re.sub(MARK, r"\1", text) for shape, text in self._examples.items()}
        self._spellings = [spelling for one in self._examples.values() if (spelling := spelling_of(one))]
        self._are_labels = are_labels or self._are_versions()
        self.marks = self._marks() if len(self._shapes) <= MAX_SHAPES and not self._are_labels else frozenset()
        are_dates = self._examples and all(look_of(one) == "date" for one in self._examples.values())
        self.dates = dates.Dates(db, rows, self._value, list(self._examples.values())) if are_dates else None

    def _marks(self) -> frozenset[str]:
        """The decimal marks under which every cell is a number of one unit. None, if they are codes or labels."""
        spellings, units = self._spellings, {one.unit for one in self._spellings if one.digits != "0"}
        if not spellings or len(spellings) < len(self._examples) or len(units - {""}) > 1 or units == {"", "%"}:
            return frozenset()
        is_code = any(one.digits.isdigit() and len(one.digits) > 15 for one in spellings)
        is_phone = all(shape.startswith("+") and shape[1:].isdigit() and len(shape) > 9 for shape in self._examples)
        months = f"SELECT bool_and(regexp_full_match({self._value}, '{_MONTH}')) {self._rows}"
        is_month = list(self._examples) == ["1111.11"] and self._db.sql(months).fetchall()[0][0]
        if is_code or is_phone or is_month:
            return frozenset()
        return frozenset.intersection(*(one.marks for one in spellings))

    def _are_versions(self) -> bool:
        """Whether they count 1.8, 1.9, 1.10, as no number does."""
        if not all(re.fullmatch(r"[01]+\.[01]+", shape) for shape in self._examples) or len(self._examples) < 2:
            return False
        texts = self._db.sql(f"SELECT {self._value} {self._rows} LIMIT 5000").fetchall()
        pairs = [tuple(map(int, text.split("."))) for (text,) in texts if text]
        return pairs == sorted(pairs) and any(
            {(major, 1), (major, 9)} & {*pairs} for major, minor in pairs if minor == 10
        )

    def reading(
        self, mark: str | None, usual: str | None, order: str | None, coded_dates: bool, around: str, notes: list[Note]
    ) -> Reading:
        """`mark` and `order` are what is known, `usual` is this kind of file's mark, and `around` the text nearby."""
        heading, zone = self._heading, None
        sql: str | None
        if self.marks:
            unit = next((one.unit for one in self._spellings if one.unit), "")
            sql = self._number(self._mark(mark, usual, unit, notes))
            if coded_dates and not unit:
                sql = dates.coded(self._db, self._rows, sql, heading, list(self._examples.values()), notes) or sql
            heading = self._with_unit(unit, sql, around, notes)
            notes += [Note("marks", heading, self._marked[0])] if self._marked else []
        elif self.dates:
            sql, zone = self.dates.reading(heading, order, notes)
        else:
            is_yes_or_no = self._examples and {one.lower() for one in self._examples.values()} <= {"true", "false"}
            sql = f"({self._value})::BOOLEAN" if is_yes_or_no else None
        if sql is None:
            self._say_why(notes)
        elif self._blanks:
            notes.append(Note("blank", heading, " ".join(self._blanks)))
        return Reading(heading, sql or self._cell, zone)

    def _with_unit(self, unit: str, sql: str, around: str, notes: list[Note]) -> str:
        """Many countries write $, and two ¥, so those signs give way to any currency that the heading names."""
        heading, words = self._heading, re.split(r"[\s()_]+", self._heading)
        is_dollar = unit == "USD" and not re.search("US", " ".join([*self._examples.values(), *words]))
        named = [word for word in (split_unit(heading)[1], *words) if formatting.currency_of(word)]
        if unit in (split_unit(heading)[1], *words) or (named and (is_dollar or unit == "¥")):
            return heading
        if unit == "¥" and sql.endswith("DOUBLE"):  # under a heading in ¥, figures would be rounded to whole yen
            return with_unit(heading, "￥")
        if is_dollar and re.search(_OTHER_DOLLARS, around):
            return with_unit(heading, "$")
        notes += [Note("dollar", heading)] if is_dollar and "USD" not in around else []
        return with_unit(heading, unit)

    def _say_why(self, notes: list[Note]) -> None:
        """Says so if a few cells keep a column of values text."""
        looks = {shape: (look_of(one), getattr(spelling_of(one), "unit", "")) for shape, one in self._examples.items()}
        usual = next(iter(looks.values()), ("text", ""))
        odd = [self._examples[shape][:40] for shape, look in looks.items() if look != usual]
        if not odd and usual[0] == "number" and (self._are_labels or len({it.marks for it in self._spellings}) > 1):
            odd = list(self._examples.values())  # such as both decimal marks
        if usual[0] != "text" and odd and not all(one.isdecimal() for one in self._examples.values()):
            notes.append(Note("text", self._heading, ", ".join(map(repr, odd[:3]))))

    def _mark(self, known: str | None, usual: str | None, unit: str, notes: list[Note]) -> str:
        if len(self.marks) == 1:
            return next(iter(self.marks))
        unclear = next((one.digits for one in self._spellings if set(one.digits) & {".", ","}), None)
        if known or not unclear or unit == "KRW":
            return known or "."
        if usual:
            notes += [Note("decimal", self._heading, unclear)] if "." in unclear else []
            return usual
        readings = {mark: unclear.replace(other, "").replace(mark, ".") for mark, other in (".,", ",.")}
        raise FileError(
            f"in the column {self._heading!r}, {unclear} could have a decimal mark or a thousands mark. "
            "Save the numbers without thousands marks.",
            Unclear(key="decimal", column=self._heading, value=unclear, readings=readings),
        )

    def _number(self, mark: str) -> str:
        is_whole = not any(set(one.digits) & {mark, "e", "E"} for one in self._spellings)
        text = _bare(self._value, mark, list(self._examples), self._spellings)
        fits = all(len(spelling.digits) < 19 for spelling in self._spellings)
        return f"({text})::{'BIGINT' if is_whole and fits else 'DOUBLE'}"


def loose_number(cell: str, sample: Sequence[str]) -> str:
    """SQL for a column's numbers, as far as a sample shows their spelling. Any other cell gives NULL."""
    numbers = {one: spelling for one in sample if (spelling := spelling_of(one))}
    mark = max(".,", key=lambda mark: sum(mark in one.marks for one in numbers.values()))
    number = f"try_cast({_bare(cell, mark, [*numbers, ',' if mark == '.' else '.'], list(numbers.values()))} AS DOUBLE)"
    return f"coalesce(try_cast({cell} AS DOUBLE), {number})" if mark == "." else number  # the first way is faster


def _bare(cell: str, mark: str, examples: Sequence[str], spellings: Sequence[Spelling]) -> str:
    """SQL for a number's text with no unit or thousands mark, and with its minus in front."""
    has_exponent = any(set(one.digits) & {"e", "E"} for one in spellings)
    seen = set("".join(examples)) - set("0123456789-" + ("+" if has_exponent else ""))
    if seen <= {mark} == {"."} and not any(one.endswith("-") for one in examples):
        return cell
    if has_exponent:  # the E of EUR is no exponent
        cell = f"regexp_replace({cell}, '(\\d)[eE]([+-]?\\d)', '\\1\x01\\2')"
    same = {mark: ".", "(": "-", "−": "-", "–": "-", "\x01": "e"} | {digit: digit for digit in "0123456789-"}
    swaps = {sign: same[plain] for sign in [*sorted(seen), mark, "\x01"] if (plain := normalize("NFKC", sign)) in same}
    dropped = "".join(sorted(seen - swaps.keys()))
    bare = f"translate({cell}, {literal(''.join(swaps) + dropped)}, {literal(''.join(swaps.values()))})"
    return f"regexp_replace({bare}, '^-*([^-]+)-$|^--+(.*)', '-\\1\\2')"
