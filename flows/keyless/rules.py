"""Answers with no model. The rules only arrange what they are given, and decline all else."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from flows.keyless import replies, wording
from flows.keyless.arrange import calculator, choices, diagrams, grids, overview, places, totals
from flows.keyless.arrange.calculator import Candidate
from flows.keyless.asked import Asked, Declined, Ruled
from flows.routing import classifier
from renderers.check import check
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import checked_against
from renderers.language import language_of
from renderers.widget import Context, Json, SpecError

NAME = "embedded (rules)"
"""What stands in an answer where a model's name would."""
MAX_LISTED = 2_000
PLAUSIBLE = 0.02
ARRANGERS = {"diagram": diagrams.arrange, "map": places.arrange, "choice": choices.arrange}
NEED_A_MODEL = ("analysis", "drawing")
TEMPLATED = ("calculator", "scene")


def answer(asked: Asked) -> Ruled:
    """In the form that the client named, or else in the likeliest form that the rules can fill."""
    if ruled := _reply(asked):
        return ruled
    causes: list[str] = []
    near = None
    with _noting(causes):
        if ruled := _total(asked):
            return ruled
    is_about_columns = bool(causes)
    for form in _forms(asked):
        with _noting(causes):
            if form in TEMPLATED:
                found = _template(asked, form)
                if found and found.is_sure:
                    return _showing(found.call | {"form": form}, asked)
                near = near or found
            elif spec := _arranged(replace(asked, form=form)):
                return _showing(spec, asked)
    if near and not (asked.form or is_about_columns):
        return replies.offer(near, asked.language)
    if asked.has_attachment and not (asked.form or is_about_columns):
        with _noting(causes):
            if spec := overview.arrange(asked):
                return replace(_showing(spec, asked), declined=bool(asked.question.strip()))
    form = asked.form or classifier.classify(asked.question, asked.previous_form)[0][0]
    return Ruled(wording.refusal(form, asked.language, next(iter(causes), "")), declined=True)


@contextmanager
def _noting(causes: list[str]) -> Iterator[None]:
    try:
        yield
    except (Declined, SpecError) as error:
        causes.append(str(error))


def _showing(spec: Json, asked: Asked) -> Ruled:
    return Ruled(wording.notice(asked.language), spec)


def _reply(asked: Asked) -> Ruled | None:
    if (agrees := replies.verdict(asked)) is False:
        return Ruled(wording.refusal("calculator", asked.language), declined=True)
    if agrees:
        earlier = replace(asked, question=asked.earlier_question, language=language_of(asked.earlier_question))
        for form in (form for form in _forms(earlier) if form in TEMPLATED):
            with suppress(SpecError):
                near = _template(earlier, form)
                if near and near.widget.spec["title"] == (asked.last_spec or {})["questions"][0]["label"]:
                    return _showing(near.widget.spec, earlier)
    if call := replies.continued(asked):
        with suppress(SpecError):
            return _showing(check(call, Context(language=asked.language, templates=asked.templates)).spec, asked)
    return replies.picks(asked) or replies.small_talk(asked)


def _total(asked: Asked) -> Ruled | None:
    if asked.form not in (None, "table", "chart") or not (found := totals.arrange(asked)):
        return None
    spec, rows = found
    form = asked.form or grids.form_for(asked.question, rows)
    spec |= {"form": form, "from": "totals", "columns": list(rows.columns)}
    if form == "chart":
        if not (chart := grids.chart(rows, asked.question, asked.language, mentioned_in="")):
            return None
        spec |= chart
    return Ruled(wording.notice(asked.language), spec, sources={"totals": rows})


def _forms(asked: Asked) -> list[str]:
    if asked.form:
        return [asked.form]
    odds = classifier.odds(asked.question, asked.previous_form, without=NEED_A_MODEL)
    likely = [form for form, chance in odds.items() if chance >= PLAUSIBLE]
    likely = [form for form in likely if form != "dashboard" or form == likely[0]]  # it would fit any question
    if likely[0] == "calculator" and not grids.is_asked_for(asked.question):  # a sum's words are no labels
        likely = [form for form in likely if form not in ("table", "chart")]
    # A template that accounts for every word is better evidence than the classifier's guess.
    has_numbers = any(map(str.isdigit, asked.question))
    return list(dict.fromkeys(["calculator"] * has_numbers + likely + ["calculator"] * (likely[0] != "text")))


def _template(asked: Asked, form: str) -> Candidate | None:
    templates = {name: one for name, one in asked.templates.items() if one.form == form}
    return calculator.best(asked.question, templates, asked.language, asked.last_spec)


def _arranged(asked: Asked) -> Json | None:
    """Raises Declined or SpecError."""
    if asked.form == "dashboard":
        return overview.arrange(asked)
    spec = None
    if asked.form in ("table", "chart"):
        spec = grids.arrange(asked)
    elif asked.form in ARRANGERS and len(asked.question) <= MAX_LISTED:
        spec = ARRANGERS[asked.form](asked)
    if spec:
        spec |= {"form": asked.form}
        checked_against(spec, Conversation(asked.question), Context(sources=asked.sources, language=asked.language))
    return spec
