"""Tells the words that only name what a question is about, as "airbnb" does in "airbnb 1470 for 7 friends".

No list could hold every thing, so a name is known by its place. It stands where the question gives its amounts, and
not where it says what it wants. A word that works on amounts (`working_words.toml`) is never a name.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from flows.keyless.arrange.question import Question
from flows.keyless.arrange.vocabulary import ASKING, ENDINGS, WORD, Words, is_korean, plain
from renderers.quantities import unit_table

MOST_NAMES = 4
"""A question with more unknown words is a story, and some of them may matter."""
_LAST_NAME = re.compile(
    r"(?: (?:of|for|on|in|to|at|from)(?: an?| my| the| our)?(?: [a-z]+){1,2}| [a-z]+(?: [a-z]+)?(?=[,.] \w)| [a-z]+)\b"
    r"(?= ?$|[,.?]| (?:and|is|was|at|for|with|if|in|on|to|how|what|whats)\b)"
    r"|[가-힣]*(?: [가-힣]+)??(?: [가-힣]+(?:면|는데|인데|[을를음함됨])|(?<=짜리) [가-힣]+| [가-힣]+(?= 몇))\b"
)
"""What may follow the last amount and still belong to it: "36 g of glucose", "32명 뽑으면"."""
_LEFT_OUT = re.compile(
    r"\b(?:no|without|before|ignore|ignoring|pre)[ -](tax|vat|interest|fee|tip|overtime)(?:e?s)?\b(?! ?_)"
    r"|(?<!_ )(부가세|세금|이자|수수료|주휴)(?:수당)?[은는]? ?(?:빼고|제외|별도|없이)(?! ?_)"
)
_OWNED = re.compile(r"\b(?:my|our|an?|the|this) (?:[a-z]+ )?$")


def names_in(asked: Question, known: Words, results: Words, counts_people: bool = False) -> set[str]:
    """`results` are the words for what is worked out. The "geometric" of "geometric mean" is no name."""
    text = asked.masked
    given = text.rfind("_") + 1
    given = last.end() if given and (last := _LAST_NAME.match(text, given)) else given
    names = set()
    for match in WORD.finditer(text, 0, given):
        word, before, after = match[0], text[: match.start()], text[match.end() :]
        clause = re.split(r"[_,.;:?!]", before)[-1]
        following = WORD.match(after.lstrip(" -"))
        if (
            not word.isalpha()
            or word in known
            or matters(word)
            or unit_table.symbol(word)
            or (ASKING.search(clause) and not _OWNED.search(clause) and not re.match(r" (?:in|from|for|on)\b", after))
            or (following and following[0] in results and following[0] not in plain() and word.isascii())
            or (counts_people and _is_counted(asked, before))
        ):
            continue
        names.add(word)
    if sum(not ENDINGS.fullmatch(name) for name in names) > MOST_NAMES:
        return set()
    stems = Words.of(" ".join(name[:2] if is_korean(name) else name for name in names))
    again = {word for word in WORD.findall(text, given) if re.sub("[률율]$", "", word) in stems}
    return names | {word for word in again if not matters(word)}


def left_out(asked: Question, inputs: Words) -> Iterator[tuple[int, int]]:
    """Where it says to leave out a charge that it gives no amount for, and that is none of these inputs: "no tax"."""
    for match in _LEFT_OUT.finditer(asked.masked):
        charge = match[1] or match[2]
        if asked.masked.count(charge) == 1 and charge not in inputs:
            yield match.span()


def matters(word: str) -> bool:
    """Whether a word works on amounts, as "half", "except" and "왕복" do."""
    english, written = _working()
    return (
        bool(written.search(word))
        or (word.isascii() and word in english)
        or (word.endswith("ly") and word not in plain())
    )


def _is_counted(asked: Question, before: str) -> bool:
    """Three couples are not three people."""
    return before.rstrip().endswith("_") and asked.amounts[before.count("_") - 1].unit == ""


@cache
def _working() -> tuple[Words, re.Pattern[str]]:
    lists = tomllib.loads(Path(__file__).with_name("working_words.toml").read_text("utf-8"))
    whole = "|".join([*lists["en"].pop("grammar").split(), *lists["ko"]["whole"].split()])
    written = "|".join([*lists["ko"]["within"].split(), f"^(?:{whole})[은는이가을를만도에의씩]?$"])
    return Words.of(" ".join(lists["en"].values())), re.compile(written)
