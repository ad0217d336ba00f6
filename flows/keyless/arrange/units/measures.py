"""Reads what each amount of a question measures, and what its answer is to be measured in.

A unit here is a symbol of the unit table, `money`, or a thing that is counted, such as `#page` or `#개`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from flows.keyless.arrange.naming import matters
from flows.keyless.arrange.question import NOT_THINGS, Question
from flows.keyless.arrange.vocabulary import ASKING, ENDINGS, WORD, plain
from renderers.quantities import numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import PERIOD, Quantity

MONEY, EACH, PEOPLE, TIMES, ITEM = "money", "each", "#person", "#time", "#item"
_COUNTERS = (
    "개|장|번|회|잔|권|병|대|건|인분|걸음|보|마리|롤|문제|포기|박스|상자|봉지|봉|쪽|페이지|알|정|판|캔|"
    "팩|통|벌|그릇|줄|칸|바퀴|세트|조각|편|곡|단어|자|끼|명|사람|인|박|포대|묶음|송이|그루|자루|팀|화|"
    "강|점|구|매|입"
)
_SAME = dict.fromkeys(["people", "head", "명", "사람", "인"], PEOPLE) | dict.fromkeys(["번", "회"], TIMES)
_SAME |= {"night": "day", "박": "day", "workday": "#workday", "며칠": "day", "하루": "day", "하나": "#개"}
_THING = re.compile(rf"[ -]?([a-z]+)|\s?({_COUNTERS})(?![가-힣]{{4}})")
_PER = re.compile(
    r"(?: (?:of |on )?(?!(?:for|in|on|at|with|to|of|from|and|is|as|over)\b)[a-z]+)??"
    r"(?: ?/ ?| (?:per|an?|every|each|for each|for every) )"
)
_KOREAN_PER = re.compile(r"(?<![\d.])(?:[1한]\s?([a-z가-힣]+?)\s?[에당]|([a-z가-힣]+?)\s?당|(하나)에)(?![가-힣])")
_EACH = re.compile(r"(?: [a-z]+)? (?:each|apiece|ea)\b|\s?[가-힣]{0,2}(?:씩|짜리)")
_ASKS = re.compile(r"\b(?:how many|number of)\b ?|몇\s?|(?=며칠)")
_PER_ASKED = re.compile(
    r"\b(?:per|an?|each|every) |/|\beach\b|\bapiece\b|씩|(?:[1한]\s?)?(?P<thing>[a-z가-힣]+?)\s?당(?![가-힣])"
)
_PERIOD_ASKED = re.compile(PERIOD.pattern.replace(r"|\bsalary\b", "") + r"|(?P<month_>한\s?달)|(?P<year_>[1일]\s?년)")
_DATE = re.compile(r"\b(?:this|last) (?:week|wk|month|year|yr)\b|(?:이번|지난|저번) ?[달주]|'s\b")
"""These look like units, and ask for none."""
_KINDS = {
    "length": r"\bhow far\b|\bdistance\b|\brange\b|거리",
    "mass": r"\bweight\??$|무게",
    "time": r"\bhow long\b|얼마나 (?:걸|가|버)",
    MONEY: r"\b(?:cost|price|pay|spend|bill)\b|얼마(?!나)|가격|비용|금액",
}


@dataclass(frozen=True)
class Measure:
    amount: Quantity
    unit: str
    per: str = ""
    """A unit, or `each` where the question does not say of what."""
    every: Quantity | None = None
    """The 10 cm of "22 stitches per 10 cm"."""


@dataclass(frozen=True)
class Wanted:
    """Each part is empty where the question does not say."""

    unit: str = ""
    per: str = ""
    kind: str = ""
    """A dimension, where no unit is named: "how far"."""


class Measured:
    """A question's measures, what it wants, and `spans`: the parts of its text that said so."""

    def __init__(self, asked: Question) -> None:
        self.text = asked.text.lower()
        self.spans = [(amount.start, amount.end) for amount in asked.amounts]
        self.measures = list(self._joined([self._measure(amount, asked) for amount in asked.amounts]))
        self.wanted = self._wanted()

    def words_around(self, measure: Measure) -> str:
        """The rest of its clause, as far as the next amount on either side."""
        edge = r"[,.;?!](?:\s|$)|\d|\bhow\b.*"
        before, after = self.text[: measure.amount.start], self.text[measure.amount.end :]
        before = "" if re.search(r"\d[^,.;]*$", before) else re.split(edge, before)[-1]
        return f"{before} {re.split(edge, after)[0]}"

    def _measure(self, amount: Quantity, asked: Question) -> Measure:
        text, end = self.text, amount.end
        unit, per = amount.unit, amount.per
        if unit == "people":
            unit = PEOPLE
        elif per == EACH and (noun := re.search(r"(?:/|per )(\w+)$", text[:end])):
            per = _counted(noun[1])
        elif not unit and (thing := self.unit_at(end + (text[end : end + 1] in (" ", "-")))):
            is_repeated = text.replace("wpm", "word").count(thing[0][1:]) > 1
            if (
                not thing[0].startswith("#")
                or is_repeated
                or asked.counts_things(replace(amount, per=""), "")
                or text[end] != " "
            ):
                unit, end = thing
        if unit == "#wpm":
            unit, per = "#word", "min"
        start = max((one.end for one in asked.amounts if one.end <= amount.start), default=0)
        korean = [*_KOREAN_PER.finditer(text, start, amount.start)][-1:]
        if (link := _PER.match(text, end)) and (named := self.unit_at(link.end())) and per in ("", EACH, named[0]):
            per, end = named
        elif korean and (named := self.unit_at(korean[0].start(korean[0].lastindex or 0))):
            per = named[0]
            self.spans.append(korean[0].span())
        elif per and (period := [*PERIOD.finditer(text[: amount.start] + "0", start)][-1:]):
            self.spans.append(period[0].span())
        if each := _EACH.match(text, end):
            is_doubled = per not in ("", EACH) and each[0].isascii()  # "$900 a month each" is for several people
            per, end = "unclear" if is_doubled else per or EACH, each.end()
        if (
            not per
            and start
            and re.search(r"(?:\bat|@|s of) ?$" if unit in ("", MONEY) else "s of $", text[: amount.start])
        ):
            per = EACH
        self.spans.append((amount.start, end))
        return Measure(amount, unit or MONEY, per)

    def unit_at(self, at: int) -> tuple[str, int] | None:
        """The unit or the counted thing whose name starts there, and where it ends."""
        if same := re.match("며칠|하루|하나|night", self.text[at:]):
            return _SAME[same[0]], at + same.end()
        if numbers_in_text.unit_of(self.text[at:])[0] == MONEY:
            return MONEY, at + len(re.split(r"[^\w]", self.text[at:])[0])
        if named := unit_table.name_at(self.text, at):
            return named
        thing = _THING.match(self.text, at)
        if not thing or thing.start(thing.lastindex or 0) != at:
            return None
        word = thing[1] or thing[2]
        is_no_thing = (
            word in NOT_THINGS or (word in plain("grammar") and word != "cans") or (matters(word) and word not in _SAME)
        )
        return None if thing[1] and is_no_thing else (_counted(word), thing.end())

    def _joined(self, measures: list[Measure]) -> Iterator[Measure]:
        """Reads "22 stitches per 10 cm", "600g에 5400원" and "5 ml 3 times a day", each of which has two amounts."""
        while measures:
            one = measures.pop(0)
            if not measures or one.per not in ("", EACH):
                yield one
                continue
            other, gap = measures[0], self.text[one.amount.end : measures[0].amount.start]
            is_rate = not other.per and other.unit != one.unit and one.unit != "%" != other.unit
            is_said_first = re.fullmatch(r" ?[가-힣]{0,2}[에당] (?:\w+ )?", gap) or (
                re.fullmatch(r" ?[가-힣]{0,2} ", gap) and (one.amount.value == 1 or other.unit == MONEY)
            )
            if is_rate and re.fullmatch(r"(?: [a-z]+){0,2} (?:per|every|for every) | ?/ ?", gap):
                self.spans.append((one.amount.end, other.amount.start))
                yield replace(one, per=other.unit, every=measures.pop(0).amount)
            elif is_rate and is_said_first and one.unit != MONEY and _is_alike(one, measures[1:]):
                yield replace(measures.pop(0), per=one.unit, every=one.amount)
            elif (
                re.fullmatch(r"(?: each)? ?[x×*] ?", gap) and not other.amount.unit and (one.amount.unit or one.per)
            ):  # "400 W x 14 panels"
                self.spans.append((one.amount.end, other.amount.start))
                measures[0] = replace(other, unit=ITEM) if other.unit == MONEY else other
                yield replace(one, per=measures[0].unit)
            else:
                yield replace(one, per=TIMES) if other.unit == TIMES and len(gap.split()) <= 1 else one

    def _free(self, pattern: re.Pattern[str], start: int = 0) -> Iterator[re.Match[str]]:
        """The matches that start in nothing that has been read."""
        return (
            one for one in pattern.finditer(self.text, start) if not any(a <= one.start() < b for a, b in self.spans)
        )

    def _wanted(self) -> Wanted:
        """Any unit that belongs to no amount is one that is asked for."""
        last = max(end for _, end in self.spans)
        used = {part for one in self.measures for part in (one.unit, one.per)}
        above, below = [], []
        self.spans += [date.span() for date in _DATE.finditer(self.text)]
        start, end = self.measures[0].amount.end, self.measures[-1].amount.start
        for period in self._free(_PERIOD_ASKED):
            if start <= period.start() < end and not ASKING.search(self.text, 0, end):  # it is some amount's
                return Wanted(kind="unclear")
            below.append((period.lastgroup or "").rstrip("_"))
            self.spans.append(period.span())
        for link in self._free(_PER_ASKED):
            if start <= link.start() < end and link[0] == "per " and not ASKING.search(self.text, 0, end):
                return Wanted(kind="unclear")
            named = self.unit_at(link.start("thing") if link["thing"] else link.end())
            if link[0] == "per " and not named and (noun := WORD.match(self.text, link.end())):  # "per can"
                named = f"#{noun[0]}", noun.end()
            if named and (link[0] not in ("a ", "an ") or (link.start() >= last and named[0] in used)):
                below.append(named[0])
                self.spans.append((link.start(), max(link.end(), named[1])))
            elif link[0].strip() in ("each", "apiece", "씩") and (link.start() >= last or ASKING.search(self.text)):
                below.append(EACH)
        for asks in self._free(_ASKS):
            named = self.unit_at(asks.end())
            is_verb = (
                named and named[0].startswith("#") and re.match(r"[a-z]*[a-rt-z]\b(?<!people)", self.text[asks.end() :])
            )
            above.append(named[0] if named and not is_verb else ITEM)
            self.spans.append((asks.start(), named[1] if named else asks.end()))
        for word in self._free(WORD):
            if named := self.unit_at(word.start()):
                is_thing = named[0].startswith("#")
                is_plural = word.start() >= last and self.text[: named[1]].endswith("s")
                is_asked = is_plural and (named[0] in used or below) and not above
                if (
                    is_asked
                    if is_thing
                    else ENDINGS.fullmatch(self.text[named[1] : word.end()] or "요") and named[0] != "in"
                ):
                    above.append(named[0])
                    self.spans.append((word.start(), named[1]))
        kinds = [kind for kind, cues in _KINDS.items() if re.search(cues, self.text[last if kind == MONEY else 0 :])]
        unit, _, per = "".join(above[:1]).partition("/")
        pers = {per, *below} - {""}
        pers = pers - {EACH} or pers
        if len(set(above)) > 1 or len(pers) > 1:
            return Wanted(kind="unclear")
        return Wanted(unit, "".join(pers), "" if unit or not kinds else kinds[0])


def _is_alike(one: Measure, others: list[Measure]) -> bool:
    return any(unit_table.dimension(other.unit) == unit_table.dimension(one.unit) for other in others)


def _counted(word: str) -> str:
    singular = re.sub(r"(?<=[sxh])es$|(?<!s)s$", "", re.sub("ies$", "y", word))
    return _SAME.get(word) or _SAME.get(singular) or (PEOPLE if word in plain("people") else f"#{singular}")
