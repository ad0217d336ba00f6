"""Makes a table or a chart of data in the message, or of a source that the message points at."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from flows.keyless.arrange import records, series, words
from flows.keyless.arrange.cells import Grid
from flows.keyless.arrange.question import COUNTER
from flows.keyless.asked import Asked, Declined
from flows.prompting import phrases
from renderers.forms.chart import plottable
from renderers.language import pick
from renderers.quantities import numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import quantities
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Json, Source
from sources.files.pasted import pasted

MAX_PROSE = 6_000
TYPES = {
    "stacked": "stacked, 누적 막대, 쌓",
    "scatter": "scatter, correlat, 산점도, 상관",
    "pie": "pie, donut, doughnut, 원그래프, 원형, 파이, 도넛, 원 차트",
    "area": "area chart, area graph, as an area, 영역",
    "line": "line, 꺾은선, 선 그래프, 선으로, 라인",
    "bar": "bar, column chart, 막대",
}
SHARES = (
    "share, breakdown, proportion, split, divided, where does, where is, makeup, 비중, 비율, 구성, 점유율, "
    "어디에, 어디로"
)
DRAWING = "chart, graph, plot, visuali, pie of, 차트, 그래프, 시각화, 그려"
LAYOUT = f"{DRAWING}, tabulat, in a table, as a table, into a table, make a table, 표로, 표 만들"
COMPARING = "compare, comparison, side by side, 비교"
ASKS_A_NUMBER = (
    "how many, how much, how long, how old, how far, how tall, what year, what is, what's, what was, "
    "what percent, calculate, find, 얼마, 몇"
)
SORTING = (
    "sort, sorted, rank, in order, ascending, descending, highest first, lowest first, biggest first, "
    "cheapest first, 정렬, 순으로, 내림차순, 오름차순"
)
FALLING = "rank, descending, highest, biggest, largest, most, 높은, 큰, 많은, 비싼, 내림차순"
SCALE = re.compile(r"\bin (thousands|millions|billions)\b|단위\s?:?\s?([천만억백]+\s?[원명개건]?)")
WORKING_OUT = (
    "only, just the, top _, bottom _, except, exclud, without, filter, sum, add up, cumulative, running total, "
    "average of, and the average, with the average, an average, a total, and the total, with the total, totals, "
    "per capita, percent change, growth rate, forecast, predict, projection, histogram, "
    "상위, 하위, 제외, 빼고, 평균을, 평균도, 합계, 합산, 누계, 예측, 증가율, 히스토그램"
)
"""These ask for more than a layout."""


def arrange(asked: Asked) -> Json | None:
    question = asked.question
    if tables := list(pasted(question)):
        own = [name for name in asked.sources if re.fullmatch(r"pasted\d+", name)]
        outside = "\n".join(line for line in question.splitlines() if line.strip(" |") and not _is_in(line, tables))
        if own and _has_header(asked.sources[own[-1]]):
            return None if _works_out(outside) else _of_source(own[-1], asked, outside)
    if len(question) > MAX_PROSE:
        return None
    if grid := series.read(question, asked.language) or records.read(question, asked.language):
        return None if _works_out(grid.lead) or _is_a_story(grid, question) else _of_grid(grid, asked)
    name = _source_meant(asked)
    return _of_source(name, asked, question) if name and not _works_out(question) else None


def is_asked_for(request: str) -> bool:
    return phrases.found(f"{LAYOUT}, {COMPARING}", request.casefold())


def form_for(request: str, rows: Source) -> str:
    """A result is drawn only if the request says so, since a table shows its figures in full."""
    wants_picture = phrases.found(",".join([DRAWING, *TYPES.values()]), request.casefold())
    return "chart" if wants_picture and len(rows.columns) > 1 else "table"


def _is_a_story(grid: Grid, question: str) -> bool:
    """A word problem has names and numbers too. Sentences count as data only if a table or a chart is asked for."""
    text = question.casefold()
    if phrases.found(LAYOUT, text):
        return False
    is_short = len(grid.rows) < 4 and len(grid.columns) == 2
    if is_short and not re.search(r"[:\n=%$€£₩(]", text) and not any(one.unit for one in quantities(text)):
        return True  # the numbers of "the iPhone 16 and Pixel 9" are parts of names
    if phrases.found(f"{COMPARING}, {SHARES}" if len(grid.rows) > 3 else COMPARING, text.replace("compared", "")):
        return False
    if _is_a_sum(grid, question):
        return True
    texts = [*grid.columns, *(cell for row in grid.rows for cell in row if isinstance(cell, str))]
    are_money = [figure.kind == "money" for figure in numbers_in_text.read(question)]
    if len(are_money) == len(grid.rows) and len(set(are_money)) == 2 and "?" in text:  # "3 kids get $10. Per year?"
        return True
    return phrases.found(ASKS_A_NUMBER, text) or any(len(one.split()) > 4 for one in texts)


def _is_a_sum(grid: Grid, question: str) -> bool:
    """A list sets like beside like, and asks for nothing at its end. "612 pages, 18 days. Pages a day?" does not."""
    amounts = quantities(question)
    if not amounts:
        return False
    has_more_fields = len(grid.columns) > 2 and not question.rstrip().endswith("?")  # one may follow a comma
    closing = re.split("[.?!]" if has_more_fields else "[,.;?!]", question[amounts[-1].end :], maxsplit=1)[1:]
    asks = not all(map(words.is_request, "".join(closing).split()))
    kinds = {(unit_table.dimension(one.unit).replace("money", ""), one.per) for one in amounts}
    is_unlike = len(grid.rows) == len(amounts) and len(kinds) > max(1, len(amounts) / 2)
    is_unlabelled = grid.columns[0] in series.UNLABELLED
    labels = " ".join(str(row[0]) for row in grid.rows).casefold()
    is_unlike |= bool(re.search(r"\w (?:plus|per|over|each|if|after)\b|\b(?:plus|if) \w", labels))
    return is_unlike or is_unlabelled or asks


def _is_in(line: str, tables: Sequence[str]) -> bool:
    return not line.strip(" |:-") or any(line.strip(" |\r") in table for table in tables)


def _has_header(source: Source) -> bool:
    """Lines of "Basic: $9, 3 seats" have a table's shape too."""
    return not any(
        re.search(r"\s[$€£]?\d|^column\d|^[$€£]?\d[\d.,]*$", heading) and not re.fullmatch(r"\d{4}", heading)
        for heading in source.columns
    )


def _works_out(request: str) -> bool:
    return phrases.found(WORKING_OUT, re.sub(r"\d+|\b(?:three|five|ten)\b", "_", request.casefold()))


def _of_grid(grid: Grid, asked: Asked) -> Json | None:
    title = _title_in(grid.lead, asked.question)
    grid = _sorted(grid)
    if scale := SCALE.search(asked.question):
        headings = [name if name.endswith(")") else f"{name} ({scale[1] or scale[2]})" for name in grid.columns[1:]]
        grid = replace(grid, columns=[grid.columns[0], *headings])
    is_over_time = series.kind_of([row[0] for row in grid.rows], asked.language)
    if is_over_time and grid.columns[1:] in (["Value"], ["값"]) and 0 < len(title.split()) <= 2:
        grid = replace(grid, columns=[grid.columns[0], title])
    if asked.form == "table":
        return _spec(asked, title) | {"columns": grid.columns, "rows": grid.rows}
    drawn = chart(Source(grid.columns, grid.rows), asked.question, asked.language, mentioned_in=grid.lead)
    if drawn is None:
        return None
    places = [grid.columns.index(name) for name in drawn["columns"]]
    return _spec(asked, title) | drawn | {"rows": [[row[at] for at in places] for row in grid.rows]}


def _sorted(grid: Grid) -> Grid:
    """By the column that the request names, or else by the first one of numbers."""
    request = grid.lead.casefold()
    numeric = [at for at in range(1, len(grid.columns)) if all(type(row[at]) in (int, float) for row in grid.rows)]
    if not (numeric and phrases.found(SORTING, request)):
        return grid
    by = next((at for at in numeric if _mentions(request, grid.columns[at])), numeric[0])
    by = 0 if phrases.found("by name, alphabetical, 이름순, 가나다", request) else by
    rows = sorted(grid.rows, key=itemgetter(by), reverse=phrases.found(FALLING, request))
    return replace(grid, rows=rows)


def _title_in(lead: str, question: str) -> str:
    for sentence in re.split(r"[.?!:\n]\s|[:\n]|,\s", f"{lead} "):
        is_question = re.match(r"\s*(?:Where|Who|Which|How (?:is|are|has|have|did))\b", sentence)
        title = (
            f"{sentence.strip()}?" if is_question and f"{sentence.strip()}?" in question else words.subject(sentence)
        )
        title = title if title.endswith("?") else re.split(r"\s(?:for|from|in a|as a)\s(?=[A-Z\dt])", title)[0]
        title = re.sub(r"\s(?:두|세|네|다섯|\d)\s?(?:개|가지)[를을]?$", "", title)
        if 0 < len(title) <= 50 and not title.isdigit():
            return words.capitalised(title)
    return ""


def _of_source(name: str, asked: Asked, request: str) -> Json | None:
    source = asked.sources[name]
    if asked.form == "chart" and phrases.found(SORTING, request.casefold()):
        return None  # a table's reader can sort it, but a chart keeps the order of its source
    if asked.form == "table":
        return _spec(asked, _title_of(name, asked)) | {"from": name, "columns": list(source.columns)}
    drawn = chart(source, request, asked.language, mentioned_in=request)
    if drawn is None:
        return None
    title = ", ".join(split_unit(heading)[0] for heading in drawn["columns"][1:4])
    return _spec(asked, title) | drawn | {"from": name}


def _title_of(name: str, asked: Asked) -> str:
    return (
        "" if re.fullmatch(r"(?:table|chart|pasted|calculator)\d+", name) else words.capitalised(name.replace("_", " "))
    )


def _spec(asked: Asked, title: str) -> Json:
    if asked.form == "table":
        usual, say = ("Table", "표"), ("Here it is as a table.", "표로 정리했습니다.")
    else:
        usual, say = ("Chart", "차트"), ("Here it is as a chart.", "차트로 그렸습니다.")
    return {
        "title": title or pick(asked.language, en=usual[0], ko=usual[1]),
        "say": pick(asked.language, en=say[0], ko=say[1]),
    }


def chart(source: Source, request: str, language: str, mentioned_in: str) -> Json | None:
    """Its type and its columns: those that the request names, or else those that any chart would take."""
    request = request.casefold()
    cells = dict(zip(source.columns, zip(*source.rows, strict=True), strict=False))
    kind = next((kind for kind, cues in TYPES.items() if phrases.found(cues, request)), None)
    kind = kind or ("scatter" if list(cells) == ["x", "y"] else None)
    usual = [source.columns[at] for at in plottable(source, "scatter" if kind == "scatter" else None)]
    if not (cells and usual):
        raise Declined(pick(language, en="The table has no numbers to draw.", ko="표에 그릴 숫자가 없습니다."))
    mentioned = [name for name in cells if _mentions(mentioned_in.casefold(), name)]
    numbers = [name for name in mentioned if _is_numeric(cells[name])]
    if kind == "scatter":
        labels = [name for name in usual[:1] if not _is_numeric(cells[name])]
        axes = numbers if len(numbers) == 2 else usual[len(labels) :][:2]
        return {"type": kind, "columns": [*labels, *axes]} if len(axes) == 2 else None
    x = next((name for name in mentioned if name not in numbers), usual[0])
    plotted = [name for name in numbers if name != x] or usual[1:]
    if len(set(cells[x])) < len(cells[x]):
        label, series_name = split_unit(x)[0], split_unit(plotted[0])[0]
        en = f"Several rows have the same {label}. Say what to draw, as in “total {series_name} by {label}”."
        ko = f"{label} 값이 같은 행이 여럿입니다. “{label}별 {series_name} 합계”처럼 적어 주세요."
        raise Declined(pick(language, en=en, ko=ko))
    values = [cell for cell in cells[plotted[0]] if isinstance(cell, int | float)]
    is_whole = len(plotted) == 1 and min(values) >= 0
    if kind == "pie" and not is_whole:
        kind = "bar"
    if kind is None:
        is_shares = phrases.found(SHARES, request) or (plotted[0].endswith("(%)") and abs(sum(values) - 100) < 1)
        in_order = len(cells[x]) > 2 and (_is_numeric(cells[x]) or series.kind_of(list(cells[x]), language))
        kind = "line" if in_order else "pie" if is_whole and is_shares and len(values) <= 12 else "bar"
    return {"type": kind, "columns": [x, *plotted]}


def _is_numeric(column: Sequence[Cell]) -> bool:
    return all(type(cell) in (int, float) or cell is None for cell in column) and any(
        cell is not None for cell in column
    )


def _mentions(text: str, heading: str) -> bool:
    label = split_unit(heading)[0].casefold().replace("_", " ").replace(",", " ")
    return len(label) > 1 and phrases.found(label.removesuffix("s"), text)


def _source_meant(asked: Asked) -> str | None:
    """The source that accounts for every word of the request. "Chart the GDP of France" points at none."""
    named = [word for word in re.split(r"[\s,]+", _without_counts(asked.question)) if not words.is_request(word)]
    stems = [_stem(word) for word in named if words.name(word)]
    widgets = [name for name in asked.sources if re.fullmatch(r"(?:table|chart|calculator|pasted)\d+", name)]
    own = list(asked.files)
    shown = [name for name in widgets if not name.startswith("pasted")]
    pointed_at = (own[-1:] if asked.has_attachment else []) or shown[-1:] or widgets[-1:] or own[-1:]
    others = [name for name in asked.tables if stems and name not in pointed_at]
    for name in [*pointed_at, *reversed(shown[-4:-1] if stems else []), *others]:
        vocabulary = " ".join([name, *asked.sources[name].columns, asked.tables.get(name, "")]).casefold()
        if all(stem in vocabulary for stem in stems):
            counts = [
                figure.value
                for figure in numbers_in_text.read(asked.question)
                if figure.kind != "name" and figure.value != 1
            ]
            if all(count == len(asked.sources[name].rows) for count in counts):
                return name
    return None


def _without_counts(text: str) -> str:
    for figure in reversed(numbers_in_text.read(text)):
        if figure.kind != "name":
            counter = COUNTER.match(text, figure.end)
            text = f"{text[: figure.start]} {text[counter.end() if counter else figure.end :]}"
    return text


def _stem(word: str) -> str:
    word = words.name(word).casefold()
    return (
        word[:5].removesuffix("s")
        if word.isascii()
        else re.sub(r"(?<=..)(?:들|별|만|별로|으로|로|이|가|와|과|도)$", "", word)
    )
