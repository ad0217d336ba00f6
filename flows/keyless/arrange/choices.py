"""Offers the options, or the checklist, that the person has listed."""

import re

from flows.keyless.arrange import words
from flows.keyless.asked import Asked
from renderers.language import pick
from renderers.widget import Json

OPTIONS = re.compile(
    r"(?P<lead>[^:\n]*)[:\n]\s*(?P<items>.+)"
    r"|(?P<before>.*?)\b(?:between|among|from|vote on)\s(?P<named>[^.?!]+)[.?!]?.*"
    r"|(?:.*[.?]\s)?(?P<korean>.+?)\s중(?:에서|에)?\s.*",
    re.DOTALL,
)
CHECKLIST = re.compile(r"check\s?list|to-?do|tick off|packing|체크|할 일|준비물", re.IGNORECASE)
MANY = re.compile(r"several|multiple|all that|any of|toppings|여러|복수|중복|모두", re.IGNORECASE)
ABOUT_ME = re.compile(r"^(?:I|We|My|It)\b|(?:[해어아]요?|니다|는데)$")
"""A person who describes their needs has listed no options."""
ASKING = re.compile(
    r"(?i)\b(?:poll|survey|form|choose|pick|select|vote|options?)\b|투표|설문|선택지?|고르게|고를|골라|양식"
)


def arrange(asked: Asked) -> Json | None:
    found = OPTIONS.fullmatch(asked.question.strip())
    if not found or not (ASKING.search(asked.question) or CHECKLIST.search(asked.question)):
        return None
    lead, text = found["lead"] or "", found["items"] or found["named"] or found["korean"]
    if ":" in text and (first := re.match(r"(.*[.?!])\s(.+)", lead)):  # "Make a form. Size: S, M. Milk: oat, soy"
        lead, text = first[1], f"{first[2]}: {text}"
    title = words.capitalised(words.subject(ASKING.sub("", lead)))[:80]
    groups = [group.partition(":") for group in re.split(r"[\n;]|\.\s", text) if group.strip()]
    if not all(colon for _, colon, _ in groups):
        groups = [
            (
                title or pick(asked.language, en="Options", ko="선택지"),
                "",
                re.split(r"[.?!]\s(?=\D)(?<!\d\.\s)", text)[0],
            )
        ]
    questions = []
    for label, _, items in groups:
        options = list(dict.fromkeys(map(words.capitalised, words.listed(items))))
        if found["korean"] and len(options) > 1:  # nothing marks where the sentence ends and its first option begins
            options[0] = " ".join(options[0].split()[-max(len(option.split()) for option in options[1:]) :])
        if len(options) < 2 or any(len(option.split()) > 8 or ABOUT_ME.search(option) for option in options):
            return None
        kind = (
            {"type": "checklist"} if CHECKLIST.search(asked.question) else {"many": bool(MANY.search(asked.question))}
        )
        questions.append({"label": words.capitalised(label.strip()), "options": options, **kind})
    return {
        "title": title or pick(asked.language, en="Your choice", ko="고르기"),
        "questions": questions,
        "say": pick(asked.language, en="These are the items that you listed.", ko="적어 주신 항목입니다."),
    }
