"""Decides each column's type on all of its cells, and reads `9,900원`, `12%` and dates.

A column of a million numbers has few *shapes*, such as `$1,111.11`. DuckDB lists them, and each is judged here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

from duckdb import DuckDBPyConnection

from renderers.quantities.figures_in_cells import Spelling, spelling_of
from renderers.quantities.headings import split_unit, with_unit
from sources.files.reading import dates
from sources.files.reading.cells import is_blank, look_of
from sources.queries.sql import literal
from sources.terms import Choices, FileError, Note, Unclear

SAMPLE_ROWS = 200
MAX_SHAPES = 3000
_SHAPE = "translate(regexp_replace({}, '^([^0-9]*)0', '\\1\x01'), '023456789\x01', '1111111110')"
"""Every digit becomes 1, except a zero that comes first."""
_MONTH = r"(19|20)\d\d\.(0[1-9]|1[0-2])"


@dataclass
class Reading:
    """How one column is read."""

    heading: str
    sql: str
    zone: str | None = None


def readings(
    db: DuckDBPyConnection, rows: str, cells: dict[str, str], mark: str | None, choices: Choices, notes: list[Note]
) -> list[Reading]:
    """`rows` is a FROM clause, and `cells` gives each of its columns a heading. `mark` is the usual decimal mark."""
    sample = db.sql(f"SELECT {', '.join(cells)} {rows} LIMIT {SAMPLE_ROWS}").fetchall()
    found = [
        _Column(db, rows, cell, heading, [row[at] for row in sample])
        for at, (cell, heading) in enumerate(cells.items())
    ]
    # One column may show what another leaves open.
    marks = {mark for one in found if len(one.marks) == 1 for mark in one.marks}
    orders = {one.dates.order for one in found if one.dates and one.dates.order}
    mark = choices.decimal or (marks.pop() if len(marks) == 1 else mark)
    order = choices.dates or (orders.pop() if len(orders) == 1 else None)
    return [one.reading(mark, order, notes) for one in found]


class _Column:
    def __init__(self, db: DuckDBPyConnection, rows: str, cell: str, heading: str, sample: list[str | None]) -> None:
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
        self._value = (
            f"CASE WHEN {cell} NOT IN ({', '.join(map(literal, self._blanks))}) THEN {cell} END"
            if self._blanks
            else cell
        )
        self._spellings = [spelling for one in self._examples.values() if (spelling := spelling_of(one))]
        self.marks = self._marks() if len(self._shapes) <= MAX_SHAPES else frozenset()
        are_dates = self._examples and all(look_of(one) == "date" for one in self._examples.values())
        self.dates = dates.Dates(db, rows, self._value, list(self._examples.values())) if are_dates else None

    def _marks(self) -> frozenset[str]:
        """The decimal marks under which every cell is a number of one unit. None, if they are codes or labels."""
        spellings, units = self._spellings, {one.unit for one in self._spellings if one.digits != "0"}
        if not spellings or len(spellings) < len(self._examples) or len(units - {""}) > 1 or units == {"", "%"}:
            return frozenset()
        is_code = any(one.digits.isdigit() and len(one.digits) > 15 for one in spellings)
        is_phone = all(shape.startswith("+") and shape[1:].isdigit() and len(shape) > 9 for shape in self._examples)
        if (
            is_code
            or is_phone
            or (list(self._examples) == ["1111.11"] and self._all(f"regexp_full_match({self._value}, '{_MONTH}')"))
        ):
            return frozenset()
        return frozenset.intersection(*(one.marks for one in spellings))

    def _all(self, test: str) -> bool:
        return bool(self._db.sql(f"SELECT bool_and({test}) {self._rows}").fetchall()[0][0])

    def reading(self, mark: str | None, order: str | None, notes: list[Note]) -> Reading:
        heading, zone = self._heading, None
        if self.marks:
            unit = next((one.unit for one in self._spellings if one.unit), "")
            sql: str | None = self._number(self._mark(mark, unit))
            if split_unit(heading)[1] != unit and unit not in heading.replace("(", " ").replace(")", " ").split():
                heading = with_unit(heading, unit)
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

    def _say_why(self, notes: list[Note]) -> None:
        """Says so if a few cells keep a column of values text."""
        looks = {shape: (look_of(one), getattr(spelling_of(one), "unit", "")) for shape, one in self._examples.items()}
        usual = next(iter(looks.values()), ("text", ""))
        odd = [self._examples[shape][:40] for shape, look in looks.items() if look != usual]
        if usual[0] != "text" and odd and not all(one.isdecimal() for one in self._examples.values()):
            notes.append(Note("text", self._heading, ", ".join(map(repr, odd[:3]))))

    def _mark(self, usual: str | None, unit: str) -> str:
        if len(self.marks) == 1:
            return next(iter(self.marks))
        unclear = next((one.digits for one in self._spellings if set(one.digits) & {".", ","}), None)
        if usual or not unclear or unit in ("KRW", "USD"):
            return usual or "."
        readings = {mark: unclear.replace(other, "").replace(mark, ".") for mark, other in (".,", ",.")}
        raise FileError(
            f"in the column {self._heading!r}, {unclear} could have a decimal mark or a thousands mark. "
            "Save the numbers without thousands marks.",
            Unclear(key="decimal", column=self._heading, value=unclear, readings=readings),
        )

    def _number(self, mark: str) -> str:
        is_whole = not any(set(one.digits) & {mark, "e", "E"} for one in self._spellings)
        text = _bare(self._value, mark, list(self._examples), self._spellings)
        return (
            f"({text})::{'BIGINT' if is_whole and all(len(one.digits) < 19 for one in self._spellings) else 'DOUBLE'}"
        )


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
