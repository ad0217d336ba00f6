"""Tells the words that ask for something from the words that name something."""

import re

REQUEST = frozenset(
    """
    a about again all also an and any are arrange as at bar bars be below break breakdown build by can chart charts
    clean column columns compare comparison convert could create data diagram display do does donut draw each
    figures file flow flowchart following for format from get give glance graph graphs grid have help here here's
    how i i'd i'm in instead into is it it's its just lay let let's like line lines list look looks make map me my
    neat need next nicely now numbers of ok okay on one organise organize other our out over pie please plot put
    rows scatter see show side simple so sortable spreadsheet stacked switch table tabular tabulate than thanks that
    the their them then there these this those tidy to trend turn up us use values versus view visual visualise
    visualize visually vs want was we were what what's with would you your area attached csv above same change
    version
    """.split()  # noqa: SIM905
)
KOREAN_REQUEST = re.compile(
    r"(?:이걸|이거|이것|그걸|그거|그것|방금|위|이|그|저|우리|저희|내|제|좀|다시|한눈에|나란히|깔끔하게|보기"
    r"|좋게|다음|아래|같이|한번|각|전체|모두|전부"
    r"|(?:막대|꺾은선|선|원|원형|파이|누적|영역|도넛|라인|바)?\s?(?:차트|그래프)|막대|꺾은선|파이|누적|도넛"
    r"|산점도|표|도표|테이블|그림|시각화|데이터|자료|숫자|수치"
    r"|내용|파일|첨부한?|추이|추세|흐름|형태|목록|순서도|흐름도|다이어그램|지도)(?:[을를은는이가의도]|으?로|에)?"
    r"|(?:그려|그리|보여|만들|정리|비교|바꿔|바꾸|변환|시각화|나타내|표시|부탁|해|줘|주세|줄래|주라|봐|볼래"
    r"|보고|보자|싶|알려)[가-힣]{0,5}"
)
LINKING = frozenset(
    """
    a about also an and approximately are around at but by came comes cost costs did for from gets gives got had has
    have i in includes including is it just made my of offers on only our reached roughly saw scored sold spend
    spent takes the then to took was we went were while with another gives you like likes prefer prefers chose said
    voted goes go finally
    """.split()  # noqa: SIM905
)
PARTICLE = re.compile(
    r"(?<=[가-힣A-Za-z\d)])(?:에서는|에는|에서|은|는)$|(?<=[가-힣]{2})(?:을|를|에|의)$|(?<=[A-Za-z\d])[이가을를에]$"
)
KOREAN_ENDING = re.compile(
    r"^(?:이?고|이?며|이?야|이?에요|예요|입니다|이?다|이?었?[고어다]요?|였[고어다]요?|이?랑"
    r"|[와과에은는을를이가씩]|인데|정도|나왔\w*|썼\w*|들었\w*|그리고)$"
)
EDGES = " \t\r\n,.;:!?=–—-*•·|/()[]\"'“”"


def is_request(word: str) -> bool:
    word = word.strip(EDGES).casefold().replace("’", "'")
    return not word or word in REQUEST or bool(KOREAN_REQUEST.fullmatch(word))


def subject(text: str) -> str:
    """What a request is about: "monthly sales" of "Please plot our monthly sales"."""
    words = text.split()
    named = [at for at, word in enumerate(words) if not is_request(word)]
    return name(" ".join(words[named[0] : named[-1] + 1])) if named else ""


def name(text: str) -> str:
    """Without the signs, particles and linking words at its ends."""
    if text.strip(EDGES).casefold() in ("cost", "costs", "spend"):
        return text.strip(EDGES)
    words = [word for word in text.strip(EDGES).split() if word.strip(EDGES) or word in "&/"]
    while words and _links(words[0]) and (len(words) > 1 or not words[0].isupper()):
        words.pop(0)
    while words and _links(words[-1]) and not (len(words[-1].strip(EDGES)) == 1 and words[-1].isupper()):
        words.pop()
    trimmed = " ".join(words).strip(EDGES)
    return PARTICLE.sub("", trimmed + ")" * (trimmed.count("(") > trimmed.count(")")))


def capitalised(text: str) -> str:
    return text if text[:2] != text[:2].lower() else text[:1].upper() + text[1:]


def listed(text: str) -> list[str]:
    """The items of "a, b and c", or of a list with one item a line."""
    lines = [re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", line) for line in text.strip().splitlines() if line.strip()]
    between = (
        r"[,;、·]\s*(?:(?:and|or)\s)?|\s/\s"
        if re.search("[,;、·]| / ", text)
        else r"\s(?:and|or)\s|(?<=[가-힣])(?:이랑|랑|와|과|하고)\s"
    )
    items = lines if len(lines) > 1 else re.split(between, "".join(lines))
    if len(lines) == 1 and len(items) > 1:
        items[-1:] = re.split(r"\s(?:and|or|그리고|또는|및)\s", items[-1], maxsplit=1)
    return [item for item in (item.strip(" \t.!?") for item in items) if item]


def _links(word: str) -> bool:
    word = word.strip(EDGES).casefold()
    return word in LINKING or bool(KOREAN_ENDING.match(word) and len(word) > 1)
