"""The messages that are not questions: a greeting, or what one of the rules' own widgets sends."""

import re

from flows.keyless import wording
from flows.keyless.arrange.calculator import Candidate, units_in
from flows.keyless.asked import Asked, Ruled
from renderers.language import pick
from renderers.markup import escape
from renderers.quantities import formatting
from renderers.quantities.amounts_in_text import quantities
from renderers.widget import Json

DID_YOU_MEAN = {"en": "Did you mean…?", "ko": "이 계산이 맞나요?"}
_HELLO = re.compile(
    r"(?:(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there)?|help(?: me)?|who are you|what are you"
    r"|what (?:else )?can (?:you|i) (?:do|ask|help(?: me)? with)|how does this work"
    r"|안녕\w*|하이|반가\w+|도움말|도와\s?줘|(?:너는? )?(?:누구\w*|(?:뭐|뭘|무엇을|어떤 걸) ?할 ?수 ?있\w+)|\W){1,12}"
)
_THANKS = re.compile(r"(?:thanks?(?: you)?|thx|great|cool|nice|ok(?:ay)?|고마\w+|감사\w*|좋아\w*|\W){1,8}")
_YES = re.compile(r"(?:yes|yeah|yep|sure|ok(?:ay)?|please|네|예|응|맞아\w*|맞습니다|\W){1,6}")
_NO = re.compile(r"(?:no|nope|thanks|아니\w*|\W){1,6}")
_CONTINUE = re.compile(r"Continue with these values for “(.+)”:|“(.+)” 계산을 이 값으로 계속해 줘:")
_ON = ("yes", "예")
LONGEST_SMALL_TALK = 60


def small_talk(asked: Asked) -> Ruled | None:
    text = asked.question.strip().casefold()
    if len(text) > LONGEST_SMALL_TALK:
        return None
    if _HELLO.fullmatch(text):
        return Ruled(wording.abilities(asked.language))
    return Ruled(pick(asked.language, en="You are welcome.", ko="천만에요.")) if _THANKS.fullmatch(text) else None


def offer(near: Candidate, language: str) -> Ruled:
    """Asks before it shows any result: the calculator may not be what the person meant."""
    title, inputs = near.widget.spec["title"], near.widget.spec["inputs"]
    given = [f"{one['label']} {_shown(one, language)}" for one in inputs if one["name"] in near.call["values"]]
    say = f"{title}: {', '.join(given)}." if given else f"{title}."
    if missed := wording.in_quotes(near.missed):
        say += pick(language, en=f" It takes no account of {missed}.", ko=f" 반영하지 못하는 말: {missed}.")
    options = [pick(language, en="Yes", ko="네"), pick(language, en="No", ko="아니요")]
    spec = {"form": "choice", "title": pick(language, **DID_YOU_MEAN), "say": say}
    return Ruled(wording.notice(language), spec | {"questions": [{"label": title, "options": options}]}, declined=True)


def verdict(asked: Asked) -> bool | None:
    """Whether the person took the offer, by its button or in words. None if this message is no reply to one."""
    if asked.previous_form != "choice" or (asked.last_spec or {}).get("title") not in DID_YOU_MEAN.values():
        return None
    said = asked.question.rpartition(": ")[2].casefold()[:LONGEST_SMALL_TALK]
    return True if _YES.fullmatch(said) else False if _NO.fullmatch(said) else None


def picks(asked: Asked) -> Ruled | None:
    """The answers to a choice, which the rules can only note."""
    title, *lines = asked.question.strip().splitlines() or [""]
    spec = asked.last_spec or {}
    if spec.get("form") != "choice" or title != spec.get("title") or not lines:
        return None
    listed = "\n".join(f"- {escape(line.removeprefix('- '))}" for line in lines)
    noted = pick(asked.language, en="You picked:", ko="이렇게 고르셨습니다.")
    return Ruled(f"{noted}\n\n{listed}\n\n{wording.way_up(asked.language)}")


def continued(asked: Asked) -> Json | None:
    """The call of the calculator whose "Continue with these values" button sent this message."""
    first, *lines = asked.question.strip().splitlines() or [""]
    if not (named := _CONTINUE.fullmatch(first)):
        return None
    said = dict(line.removeprefix("- ").rpartition(": ")[::2] for line in lines)
    last = asked.last_spec or {}
    for template in sorted(asked.templates.values(), key=lambda one: one.name != last.get("prebuilt")):
        for language in dict.fromkeys([asked.language, "en", "ko"]):
            spec = template.spec({}, language)
            if spec.get("title") == (named[1] or named[2]) and [one["label"] for one in spec["inputs"]] == list(said):
                values = {one["name"]: _value(one, said[one["label"]]) for one in spec["inputs"]}
                if None in values.values():
                    return None
                is_last = template.name == last.get("prebuilt")
                units = units_in(last, template) if is_last else {"currency": _currency(asked.question)}
                return {"form": template.form, "template": template.name, "values": values, **units}
    return None


def _value(entry: Json, written: str) -> float | None:
    if "options" in entry:
        return next((option["value"] for option in entry["options"] if option["label"] == written), None)
    if isinstance(entry["value"], bool):
        return written.casefold() in _ON
    return next((amount.value for amount in quantities(written)), None)


def _currency(text: str) -> str | None:
    return next((amount.currency for amount in quantities(text) if amount.currency), None)


def _shown(entry: Json, language: str) -> str:
    picked = (option["label"] for option in entry.get("options", ()) if option["value"] == entry["value"])
    values = entry["value"] if isinstance(entry["value"], list) else [entry["value"]]
    return next(picked, None) or ", ".join(formatting.show(one, entry.get("unit", ""), language) for one in values)
