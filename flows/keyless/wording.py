"""What the embedded model says of itself."""

from renderers.language import pick

CAN = {
    "text": (
        "I am the small embedded model, and I am not trusted with facts or advice, so I cannot answer that. I can work "
        "out everyday sums from your numbers, and turn data that you give me into a table or a chart.",
        "저는 작은 내장 모델이라 사실이나 조언은 답할 수 없습니다. 숫자를 주시면 일상적인 계산을 하고, "
        "데이터를 주시면 표나 차트로 만들 수 있습니다.",
    ),
    "calculator": (
        "I cannot answer that: no prebuilt calculator fits the question exactly, and the embedded model writes no "
        "formulas. It may help to give every number with its unit.",
        "질문에 꼭 맞는 계산기가 없어 답할 수 없습니다. 내장 모델은 수식을 직접 쓰지 않습니다. 모든 숫자를 "
        "단위와 함께 적으면 도움이 될 수 있습니다.",
    ),
    "table": (
        "I cannot answer that: the embedded model only lays out data as you give it, and does not look up, filter or "
        "add up. List each item with its values, or paste a table.",
        "내장 모델은 주신 데이터를 그대로 배치만 하고 찾거나 거르거나 합산하지 못해 답할 수 없습니다. 항목과 "
        "값을 나열하거나 표를 붙여 넣어 주세요.",
    ),
    "diagram": (
        "I cannot draw that: the embedded model only draws what you list plainly. Write the steps with arrows, such as "
        "`order -> pay -> ship`, one path a line.",
        "내장 모델은 단순히 나열된 것만 그려서 이 내용은 그릴 수 없습니다. `주문 -> 결제 -> 배송`처럼 한 "
        "줄에 한 경로씩 화살표로 적어 주세요.",
    ),
    "map": (
        "I cannot map that: the embedded model only pins well-known towns that you name, and suggests none.",
        "내장 모델은 직접 적어 주신 잘 알려진 도시만 표시하고 장소를 추천하지 못해 이 지도는 만들 수 없습니다.",
    ),
    "choice": (
        "I cannot answer that: the embedded model only offers options that you list, and recommends nothing.",
        "내장 모델은 직접 적어 주신 선택지만 보여 주고 추천은 하지 못해 답할 수 없습니다.",
    ),
    "scene": (
        "I cannot build that: no prebuilt scene fits, and the embedded model designs none.",
        "맞는 장면이 준비되어 있지 않고 내장 모델은 새로 설계하지 못해 만들 수 없습니다.",
    ),
    "custom": (
        "I cannot build that: the embedded model writes no code.",
        "내장 모델은 코드를 쓰지 못해 만들 수 없습니다.",
    ),
}
CAN["chart"] = CAN["table"]


def refusal(form: str, language: str) -> str:
    en, ko = CAN.get(form, CAN["custom"])
    return pick(
        language,
        en=f"{en} A larger model can: set `OPENAI_API_KEY`, or name one in `TOUCHABLE_MODEL`.",
        ko=f"{ko} 더 큰 모델은 답할 수 있습니다. `OPENAI_API_KEY`를 설정하거나 `TOUCHABLE_MODEL`에 모델을 지정하세요.",
    )


def notice(language: str) -> str:
    return pick(
        language,
        en="*Answered on this machine by the embedded model, which only arranges what you give it.*",
        ko="*이 컴퓨터의 내장 모델이 답했습니다. 주신 내용을 배치하기만 합니다.*",
    )
