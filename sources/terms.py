"""What the reader is told about a file, and what it says back. This module is cheap to import."""

import re
from typing import Literal, NamedTuple, TypedDict

from pydantic import BaseModel, ConfigDict, Field

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".parquet")
WIDE = ["cp949", "cp932", "gb18030", "big5"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *WIDE, "cp874"]
ENCODINGS += [f"cp{page}" for page in range(1250, 1258)]
"""What spreadsheets save in. Left to choose among all, the library takes a short file for a rare one."""
MAX_WIDTH = 2000
MAX_UNPACKED = 500 * 2**20
MAX_TABLES = 100


class Choices(BaseModel):
    """What a person or the config file has settled about a file."""

    model_config = ConfigDict(use_attribute_docstrings=True, frozen=True)

    dates: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year, where the dates themselves do not show it."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where the numbers themselves do not show it."""
    encoding: str | None = Field(None, max_length=30)
    """A text file's encoding, such as `cp1250`. Unset, it is detected."""
    header_row: int | None = Field(None, ge=0, le=1000)
    """The row that has the headings, or 0 for none. Unset, it is found."""
    heading_rows: int = Field(0, ge=0, le=1000)
    """How many rows at the top are known to be headings, if `header_row` is unset."""
    sheet: str | None = Field(None, max_length=100)
    """The one sheet of a workbook to read. Unset, all that are visible."""
    totals: Literal["keep", "drop"] | None = None
    """Whether to keep every row, or to drop also those that only may be totals. Unset, sure totals are dropped."""
    beside: Literal["joined", "apart"] | None = None
    """Whether columns on both sides of an empty one are one table. Unset, their labels show it."""
    coded_dates: bool = True
    """Whether a column of numbers such as 20250130, or of serial days under a date's heading, is read as dates."""


class Unclear(TypedDict):
    """A value that can be read in several ways."""

    key: str
    """The field of `Choices` that settles it."""
    column: str
    value: str
    readings: dict[str, str]
    """What each choice would make of the value."""


class FileError(Exception):
    """A file cannot be read. The message names the cause."""

    def __init__(self, message: str, unclear: Unclear | None = None) -> None:
        super().__init__(message)
        self.unclear = unclear


SENTENCES = {
    "above": "Left out above the table: {text}",
    "below": "Left out below the table: {text}",
    "total": "Left out as totals of other rows (row {where}): {text}",
    "maybe-total": "Kept, but may be totals of other rows, which a sum would count twice (row {where}): {text}",
    "parents": "Some rows add up others, or split one total in several ways, so a sum counts twice. See: {text}",
    "groups": "It is laid out as a pivot table, so each row was given its group's name.",
    "beside": "Tables that stand side by side were read apart.",
    "marks": "In {where}, footnote marks were left off the numbers, as in {text}.",
    "dollar": "In {where}, $ was taken for US dollars. The table does not say whose they are.",
    "decimal": "In {where}, {text} was read with a decimal point. It could also have a thousands mark.",
    "coded": "In {where}, numbers were read as dates: {text}.",
    "section": "Lines of words among the dates in {where} were left out: {text}",
    "sparse": "{where} is mostly blank. A label there may also stand for other rows, but was not copied to them.",
    "repeated": "The headings are repeated {where} times further down, and were left out there.",
    "no-header": "No headings were found, so the columns are numbered. The first row may be headings, and not data.",
    "first-row": "This row was taken for the headings, but it may be data: {text}",
    "headings": "The headings may be incomplete, or over the wrong columns. Check this part of them: {text}",
    "merged": "Merged cells were filled with their value.",
    "sheet": "The sheet {where} is hidden or holds no table, and was left out.",
    "blank": "In {where}, {text} counts as no value.",
    "text": "{where} has numbers or dates, but stays text because of {text}.",
    "dates": "In {where}, dates were read like this: {text}.",
    "utc": "{where} has times of several zones, which are given in UTC.",
    "encoding": "The text was read as {text}.",
    "short": "The last line is incomplete, so the file may have been cut: {text}",
}
WARNINGS = ("maybe-total", "parents", "sparse", "short", "decimal", "total", "headings", "no-header", "first-row")
"""The notes without which a query may be wrong. The model is given these first."""


class Note(NamedTuple):
    """One thing that the reader did. The page has Korean words for each `what`."""

    what: str
    where: str = ""
    text: str = ""

    def __str__(self) -> str:
        return SENTENCES[self.what].format(where=self.where, text=self.text)


def is_prose(text: str) -> bool:
    """Sentences have a space after each comma, and no even count of them."""
    some = [line for line in text[:20_000].replace("\xa0", " ").splitlines() if line.strip()]
    worded = [line for line in some if line.count(" ") >= 3 and not re.search(r"[\t|]|[,;]\S", line)]
    is_even = len({line.count(",") for line in some}) == 1 and "," in some[0] and not some[0].endswith(".")
    return 2 * len(worded) > len(some) and not is_even
