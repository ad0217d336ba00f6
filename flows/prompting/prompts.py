"""What models are told. The parts that never change come first, where providers cache them."""

from collections.abc import Mapping, Sequence

from pydantic_core import to_json

from flows.prompting.brief import Brief
from flows.prompting.template_search import nearest
from renderers import forms
from renderers.templates.template import Template, describe
from renderers.widget import Json

TEXT_SUMMARY = "prose is best: facts, advice, writing, code, small talk, or a question about an earlier answer"
TEXT = "Answer in the person's language, in Markdown. Never invent their own or their team's facts: say you lack them."
SPEC = "Write JSON, in the person's language."
NO_DATA = "Never invent their own or their team's data: if you lack it, give no rows, and say so."
ROUTE = "Which form best answers the person's last message?"
ONE_WORD = "Reply with its name alone."

RECENT_MESSAGES = 5
RECENT_CHARACTERS = 1_200


def summaries() -> dict[str, str]:
    """Every form that a router may pick, with when it is best."""
    return {"text": TEXT_SUMMARY} | {name: forms.get(name).summary for name in forms.NAMES}


def chat(brief: Brief) -> list[Json]:
    system = [TEXT]
    if brief.form != "text":
        lacking = NO_DATA if brief.form in ("table", "chart") else ""
        system = [
            forms.get(brief.form).prompt,
            SPEC,
            lacking,
            describe(_nearest(brief)),
            to_json(schema(brief)).decode(),
        ]
    messages = [{"role": "system", "content": "\n".join(filter(None, [*system, brief.instructions]))}, *brief.messages]
    if brief.rejected:
        spec, reasons = brief.rejected
        mend = "\n- ".join(["That failed its check. Write it again, whole, with these mended:", *reasons])
        messages += [{"role": "assistant", "content": spec}, {"role": "user", "content": mend}]
    return messages


def schema(brief: Brief) -> Json | None:
    return None if brief.form == "text" else forms.get(brief.form).schema(list(brief.sources), _nearest(brief))


def _nearest(brief: Brief) -> Sequence[Template]:
    if not brief.templates:
        return ()
    return nearest(brief.question, brief.templates)


def routing(brief: Brief, summaries: Mapping[str, str]) -> list[Json]:
    system = "\n".join([ROUTE, *(f"{name}: {summary}" for name, summary in summaries.items()), ONE_WORD])
    return [{"role": "system", "content": system}, *recent(brief)]


def recent(brief: Brief) -> list[Json]:
    """The end of the thread, which is all that routing needs. A request stands before or after its data."""
    messages, half = [], RECENT_CHARACTERS // 2
    for message in brief.messages[-RECENT_MESSAGES:]:
        text = message["content"][0]["text"] if isinstance(message["content"], list) else message["content"]
        if text and message["role"] != "tool":
            short = text if len(text) <= RECENT_CHARACTERS else f"{text[:half]}\n…\n{text[-half:]}"
            messages.append({"role": message["role"], "content": short})
    return messages
