"""What the rules say of themselves."""

from collections.abc import Iterable

from renderers.language import pick
from renderers.markup import escape

MOST_QUOTED = 8
CANNOT = {
    "text": (
        "I cannot answer that: no model is set up, and my built-in rules know no facts.",
        "모델이 설정되어 있지 않고 내장 규칙은 사실을 알지 못해 답할 수 없습니다.",
    ),
    "calculator": (
        "I cannot answer that: no prebuilt calculator fits the question. It may help to give each number its unit.",
        "질문에 꼭 맞는 계산기가 없어 답할 수 없습니다. 숫자마다 단위를 적으면 도움이 될 수 있습니다.",
    ),
    "table": (
        "I cannot answer that: my rules lay out data as you give it, and total, count or average one column of a file "
        "by another. They do not look anything up, or filter it.",
        "내장 규칙은 주신 데이터를 배치하고 파일의 열을 항목별로 합계, 개수, 평균을 낼 뿐, 찾거나 거르지는 못해 답할 "
        "수 없습니다.",
    ),
    "diagram": (
        "I cannot draw that: my rules draw only what you list plainly. Write the steps with arrows, such as "
        "`order -> pay -> ship`, one path a line.",
        "내장 규칙은 단순히 나열된 것만 그려서 이 내용은 그릴 수 없습니다. `주문 -> 결제 -> 배송`처럼 한 "
        "줄에 한 경로씩 화살표로 적어 주세요.",
    ),
    "map": (
        "I cannot map that: my rules pin only well-known towns that you name, and suggest none.",
        "내장 규칙은 직접 적어 주신 잘 알려진 도시만 표시하고 장소를 추천하지 못해 이 지도는 만들 수 없습니다.",
    ),
    "choice": (
        "I cannot answer that: my rules offer only options that you list, and recommend nothing.",
        "내장 규칙은 직접 적어 주신 선택지만 보여 주고 추천은 하지 못해 답할 수 없습니다.",
    ),
    "dashboard": (
        "I cannot build a dashboard: there is no table to make it from. Attach a spreadsheet or a CSV file.",
        "대시보드로 만들 표가 없습니다. 스프레드시트나 CSV 파일을 첨부해 주세요.",
    ),
    "scene": ("I cannot build that: no prebuilt scene fits.", "맞는 장면이 준비되어 있지 않아 만들 수 없습니다."),
    "custom": ("I cannot build that: my rules write no code.", "내장 규칙은 코드를 쓰지 못해 만들 수 없습니다."),
}
CANNOT["chart"] = CANNOT["table"]


def refusal(form: str, language: str, cause: str = "") -> str:
    en, ko = CANNOT.get(form, CANNOT["text"])
    if cause:
        en, ko = f"I cannot answer that. {escape(cause)}", f"답할 수 없습니다. {escape(cause)}"
    return f"{pick(language, en=en, ko=ko)} {way_up(language)}"


def in_quotes(words: Iterable[str]) -> str:
    return ", ".join(f"“{word[:40]}”" for word in list(dict.fromkeys(words))[:MOST_QUOTED])


def way_up(language: str) -> str:
    return pick(
        language,
        en="For more, add a model: in the page, with `touchable model choose`, or by setting `OPENAI_API_KEY`.",
        ko="더 많은 답을 원하면 페이지나 `touchable model choose`, `OPENAI_API_KEY` 설정으로 모델을 추가하세요.",
    )


def abilities(language: str) -> str:
    return pick(
        language,
        en="Hello! No model is set up, so built-in rules answer. They can:\n\n"
        "- work out everyday sums: *What is 15% off $80?*\n"
        "- make a table or a chart of your data: *Chart rent 1200, food 450, travel 180*\n"
        "- make a dashboard of a file that you attach, or total, count or average one of its columns by another\n"
        "- draw steps that you list, and pin towns on a map\n\n",
        ko="안녕하세요! 모델이 설정되어 있지 않아 내장 규칙이 답합니다. 이런 일을 할 수 있습니다.\n\n"
        "- 일상적인 계산: *8만 원에서 15% 할인하면 얼마야?*\n"
        "- 데이터를 표나 차트로: *월세 60, 식비 45, 교통 12 차트로 그려 줘*\n"
        "- 첨부한 파일로 대시보드 만들기, 열을 항목별로 합계, 개수, 평균 내기\n"
        "- 나열한 단계를 그리거나 도시를 지도에 표시하기\n\n",
    ) + way_up(language)


def notice(language: str) -> str:
    return pick(
        language,
        en="*Answered by built-in rules, with no model.*",
        ko="*모델 없이 내장 규칙이 답했습니다.*",
    )
