"""Generated calls with text, patterns, criteria and tails, which LibreOffice must work out as we do."""

import io
import math
import random
import re

import openpyxl
import xlsxwriter

from renderers.formulas.parser import parse
from renderers.formulas.program import Formula, Program
from renderers.formulas.writing import for_excel
from tests.recalculating import recalculate

ROWS = 12
WORDS = [
    "Rent",
    "rent",
    "Rental car",
    "Food",
    "Fuel",
    "a*b",
    "what?",
    "x.y",
    "(a)",
    "Café",
    "월세",
    "월급",
    "02134",
    None,
]
NUMBERS = [0, 1, -1, 0.05, 0.1, 0.15, 0.5, 2.5, 5, 1000, 1200, 1234.5, -300, 46_388, 46_400, None]
WORD_CRITERIA = [
    "Rent",
    "Rent*",
    "*e*",
    "F???",
    "a~*b",
    "what~?",
    "x.y",
    "(a)",
    "월*",
    "*",
    "café",
    "?ent",
    "02134",
    "",
]
NUMBER_CRITERIA = ["10%", "5%", "$5", "1,000", "$1,200.00", "1e3", "0.5", ".5", "-300", "2027-01-01", "(300)"]


def column_of(dice, cells):
    """Its ends are no blanks, since LibreOffice's COUNTIFS reads only from a column's first value to its last."""
    return [cells[1], *(dice.choice(cells) for _ in range(ROWS - 2)), cells[0]]


def amount(dice):
    size = dice.choice([dice.random(), dice.uniform(1, 100), dice.uniform(1e3, 1e7), dice.randrange(2000), 1.125, 2.5])
    return round(size, dice.choice([1, 3, 6])) * dice.choice([1, 1, -1])


def number_pattern(dice):
    def section():
        whole = dice.choice(["0", "#,##0", "000", "#,##0,", "0,,"])
        decimals = dice.choice(["", ".0", ".00", ".0#"])
        digits = whole.rstrip(",") + decimals + "," * (len(whole) - len(whole.rstrip(",")))
        ending = dice.choice(
            ["", "", '""%""', '"" kg""', '""M""', " days", "원", *(["%"] if digits[-1] != "," else [])]
        )
        return dice.choice(["", "", "$", "€", '""about ""']) + digits + ending

    sections = [f"{section()};({section()})", f'+{section()};-{section()};""none""', "0.00E+00"]
    return dice.choice([section(), section(), section(), *sections])


def date_pattern(dice):
    day = dice.choice(
        ["yyyy-mm-dd", "d mmm yy", "dddd, mmmm d", "ddd", "m/d/yyyy", 'yyyy""년"" m""월""', '""day"" d', ""]
    )
    return f"{day} {dice.choice(['h:mm', 'hh:mm:ss', 'h:mm AM/PM', 'mm:ss', '' if day else '[h]:mm'])}".strip()


def pattern_call(dice):
    if dice.random() < 0.6:
        value = amount(dice)
        # Spreadsheets differ in whether a loss that rounds to nothing keeps its sign.
        return f'TEXT({value if value < -1e6 else abs(value)},"{number_pattern(dice)}")'
    pattern = date_pattern(dice)
    days = dice.randrange(9) if "[h]" in pattern else dice.randrange(40_000, 50_000)
    return f'TEXT({days}+{dice.randrange(86_400)}/86400,"{pattern}")'


def criteria_call(dice):
    def pair():
        if dice.random() < 0.5:
            return f'words,"{dice.choice(["", "=", "<>"])}{dice.choice(WORD_CRITERIA)}"'
        sign = dice.choice([">", ">=", "<", "<=", "<>", "="])
        return dice.choice(
            [f'sizes,"{sign}{dice.choice(NUMBER_CRITERIA)}"', f'sizes,"{sign}"&{dice.choice(NUMBERS[:-1])}']
        )

    name = dice.choice(["SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS"])
    calls = [f"COUNTIF({pair()})", f"SUMIF({pair()},costs)", f"COUNTIFS({pair()},{pair()})", f"{name}(costs,{pair()})"]
    return dice.choice([*calls, f'MATCH("{dice.choice(WORD_CRITERIA[:-1])}",words,0)'])


def text_call(dice):
    word = dice.choice(WORDS[:-1])
    written = dice.choice([*NUMBER_CRITERIA[:-2], " 7 ", "0x10", "Infinity", " ", "1_000", "3 kg"])
    joined = [f'"{word}"&{amount(dice)}', f'CONCATENATE({amount(dice)}/3," a")', f'"{word}"="{word.upper()}"']
    count, place = dice.choice([0, 1, 2, 2.7, 40]), dice.choice([1, 2, 3.5, 40])
    cut = [f'LEN("{word}")', f'LEFT("{word}",{count})', f'RIGHT("{word}",{count})', f'MID("{word}",{place},{count})']
    return dice.choice([*joined, *cut, f'"{written}"+1', f'ROUND("{written}",1)'])


def tail_call(dice):
    z, chance = round(dice.uniform(-37, 9), 2), f"{dice.uniform(1, 9):.3f}e-{dice.choice([1, 2, 5, 12, 20, 80, 300])}"
    trials, mean = dice.choice([10, 200, 5000]), dice.choice([0.5, 30, 900, 5000])
    share, way = dice.choice([0.001, 0.3, 0.5, 0.99]), dice.choice(["TRUE", "FALSE"])
    successes = round(
        min(trials, max(0, trials * share + dice.uniform(-12, 6) * math.sqrt(trials * share * (1 - share))))
    )
    events = round(max(0, mean + dice.uniform(-12, 6) * math.sqrt(mean)))
    normal = [f"NORM.S.DIST({z},{way})", f"NORM.DIST({100 + 15 * z:.2f},100,15,{way})"]
    inverse = [f"NORM.S.INV({chance})", f"NORM.INV({chance},100,15)", f"NORM.S.INV(1-1e-{dice.randint(1, 9)})"]
    return dice.choice(
        [*normal, *inverse, f"BINOM.DIST({successes},{trials},{share},{way})", f"POISSON.DIST({events},{mean},{way})"]
    )


def agree(formula, ours, theirs):
    """Numbers agree in their digits, however small, except where LibreOffice gets a tail by taking a sum from 1."""
    if isinstance(ours, dict):
        return str(theirs).startswith("#")
    if isinstance(ours, str) or not isinstance(theirs, int | float):
        return ours == ("" if theirs is None else theirs)  # an empty text is read as an empty cell
    return math.isclose(ours, theirs, rel_tol=1e-8, abs_tol=1e-13 if re.match("BINOM.*TRUE", formula) else 1e-300)


def differences(seed, count, folder):
    """Each formula on which the two differ, with our result and LibreOffice's."""
    dice = random.Random(seed)
    columns = {
        "words": column_of(dice, WORDS),
        "sizes": column_of(dice, NUMBERS),
        "costs": column_of(dice, NUMBERS[:-1]),
    }
    makers = [pattern_call, criteria_call, text_call, tail_call]
    formulas = list(dict.fromkeys(dice.choice(makers)(dice) for _ in range(count)))
    ours = []
    for start in range(0, len(formulas), 100):
        program = Program(columns, {}, [Formula("", formula) for formula in formulas[start : start + 100]])
        ours += program.run([["formula", place] for place in range(len(program.formulas))])[0]
    ranges = {name: f"{letter}1:{letter}{ROWS}" for name, letter in zip(columns, "BCD", strict=True)}
    with xlsxwriter.Workbook(content := io.BytesIO(), {"use_future_functions": True}) as book:
        sheet = book.add_worksheet()
        for place, cells in enumerate(columns.values(), 1):
            sheet.write_column(0, place, cells)
        for row, formula in enumerate(formulas):
            sheet.write_formula(row, 0, for_excel(parse(formula), lambda node: ranges.get(node.text)))
    [book] = recalculate(folder, openpyxl.load_workbook(content))
    theirs = [row[0].value for row in book.active]
    return [case for case in zip(formulas, ours, theirs, strict=True) if not agree(*case)]
