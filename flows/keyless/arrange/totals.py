"""Totals, counts or averages one column of a table by another, if every word of the request is accounted for."""

import re
from collections.abc import Iterator

from flows.keyless import wording
from flows.keyless.arrange import words
from flows.keyless.arrange.vocabulary import Words, plain, words_in
from flows.keyless.asked import Asked, Declined
from renderers.language import pick
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Json, Source, SpecError
from sources.queries.sql import quoted

MAX_QUESTION = 200
MEASURES = {
    "AVG": (r"\b(?:average|avg|mean)\b|평균", "Average", "평균"),
    "COUNT": (r"\b(?:count|how many|number of)\b|개수|건수|몇\s?[개건명]", "Count", "개수"),
    "SUM": (r"\b(?:totals?|sum|add up)\b|합계|총합|합산|총액", "Total", "합계"),
}
"""The words that ask for each, and what its column is called."""
GROUPING = r"(?:\b(?:by|per|each|every) (?:the )?|각 )(§\d+)§|(§\d+)§\s?(?:별|마다)"
ABOUT_TABLES = Words.of("rows records entries sheet spreadsheet grouped group column much 행 파일 시트 내 구해 계산")


def arrange(asked: Asked) -> tuple[Json, Source] | None:
    """The spec's title and sentence, and the rows. Raises Declined if it names a column, and asks something else."""
    if not asked.query or len(asked.question) > MAX_QUESTION:
        return None
    declined = None
    for table in asked.likely_tables:
        try:
            if found := _of_table(asked, table, asked.query(f"FROM {quoted(table)} LIMIT 200")):
                return found[0], asked.query(found[1])
        except SpecError:
            continue
        except Declined as error:
            declined = declined or error
    if declined:
        raise declined
    return None


def _of_table(asked: Asked, table: str, sample: Source) -> tuple[Json, str] | None:
    text = _marked(asked.question.casefold(), sample)
    groups = {int((match[1] or match[2])[1:]) for match in re.finditer(GROUPING, text)}
    text = re.sub(GROUPING, "_", text)
    measured = {int(at) for at in re.findall(r"§(\d+)§", text)}
    text = re.sub(r"§\d+§", "_", text)
    kinds = [kind for kind, (cues, *_) in MEASURES.items() if re.search(cues, text)]
    if "COUNT" in kinds and measured and re.search("how many|몇", text):
        kinds = ["SUM"]  # "how many units"
    kind = kinds[0] if kinds else "SUM"
    for cues, *_ in MEASURES.values():
        text = re.sub(cues, "_", text)
    known = plain("grammar") | ABOUT_TABLES | Words.of(table.replace("_", " "))
    unknown = [word for word in words_in(text) if not (word in known or _is_layout(word))]
    if unknown := [*unknown, *re.findall(r"\d[\d.,-]*\d|\d", text)]:
        if groups or measured:
            raise _declined(asked, table, wording.in_quotes(unknown))
        return None
    numeric = list(_numeric(sample))
    if kind != "COUNT" and not measured and kinds and len(others := set(numeric) - groups) == 1:
        measured = others
    is_whole = not measured if kind == "COUNT" else len(measured) == 1 and measured <= set(numeric) - groups
    if not is_whole or len(groups) > 1 or len(kinds) > 1 or not (groups or kinds):
        if groups or (kinds and measured):
            raise _declined(asked, table)
        return None

    name = pick(asked.language, en=MEASURES[kind][1], ko=MEASURES[kind][2])
    column = sample.columns[measured.pop()] if measured else None
    label, unit = split_unit(column) if column else ("", "")
    title = pick(asked.language, en=f"{name} {label}", ko=f"{label} {name}").strip()
    heading = with_unit(title, unit)
    result = f"{kind}({quoted(column) if column else '*'}) AS {quoted(heading)} FROM {quoted(table)}"
    sql = f"SELECT {result}"
    if groups:
        by = sample.columns[at := groups.pop()]
        in_order = at in numeric or all(re.match(r"\d{4}-\d\d", str(row[at])) for row in sample.rows if row[at])
        sql = f"SELECT {quoted(by)}, {result} GROUP BY 1 ORDER BY {'1' if in_order else '2 DESC, 1'}"
        title = pick(asked.language, en=f"{title} by {by}", ko=f"{by}별 {title}")
    say = pick(asked.language, en="Worked out from every row.", ko="모든 행으로 계산했습니다.")
    return {"title": title[:80], "say": say}, sql


def _declined(asked: Asked, table: str, unknown: str = "") -> Declined:
    en = f"Of {table}, my rules can only make a dashboard, or count rows, or total or average one column of numbers"
    ko = f"내장 규칙은 {table}의 대시보드를 만들거나, 숫자 열 하나의 합계, 평균이나 행 수를 항목별로 낼 뿐입니다."
    en += " by one other column." + (f" They do not know {unknown}." if unknown else "")
    return Declined(pick(asked.language, en=en, ko=ko + (f" 모르는 말: {unknown}." if unknown else "")))


def _marked(text: str, sample: Source) -> str:
    """With §3§ where the text names the column at place 3."""
    labels = {split_unit(heading)[0].casefold().replace("_", " "): at for at, heading in enumerate(sample.columns)}
    spellings = {f"{label}{ending}": at for label, at in labels.items() for ending in ("s", "es") if label.isascii()}
    spellings |= {f"{label[:-1]}ies": at for label, at in labels.items() if label.endswith("y")} | labels
    names = "|".join(map(re.escape, sorted(filter(None, spellings), key=len, reverse=True)))
    text = text.replace("_", " ").replace("§", "")
    return re.sub(rf"(?<!\w)(?:{names})(?![a-z\d])", lambda match: f"§{spellings[match[0]]}§", text)


def _numeric(sample: Source) -> Iterator[int]:
    for at in range(len(sample.columns)):
        if (kinds := {type(row[at]) for row in sample.rows} - {type(None)}) and kinds <= {int, float}:
            yield at


def _is_layout(word: str) -> bool:
    """Of the words that ask for a table or a chart, those that compare or change something ask for more."""
    return words.is_request(word) and word not in ("change", "than", "over", "above", "below", "other", "same", "next")
