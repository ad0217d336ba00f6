"""Checks a spec and compiles it into a widget."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from pydantic_core import PydanticSerializationError, to_json

from renderers import forms, sentence
from renderers.forms import component, editing
from renderers.forms.compiling import compiled, without_nulls
from renderers.language import SCRIPTS, TAG, language_of, pick
from renderers.markup import escape
from renderers.templates import template
from renderers.widget import Context, Json, Source, SpecError, Widget

NOTE_HEIGHT = 30
OURS = (
    "prebuilt",
    "source",
    "computed",
    "today",
    "held",
    "edited",
    "recipe",
    "is_arranged",
    "shown",
    "fitted",
    "report",
    "component",
)
"""Fields in which a checked spec vouches for itself. A model that copies them from an earlier spec gains nothing."""


class _Alone(NamedTuple):
    """A widget as the block that its own sentence follows."""

    widget: Widget
    name: str = ""
    is_lost: bool = False


def check(spec: Json, context: Context) -> Widget:
    """Raises SpecError with every reason found, up to a few."""
    if not isinstance(spec, dict):
        raise SpecError("A spec must be a JSON object.")
    spec = without_nulls(spec)
    try:
        to_json(spec)
    except PydanticSerializationError:
        raise SpecError("The spec holds text that is not valid Unicode, or rows that are nested.") from None
    stated = spec.pop("language", None) or _language(context, _text(spec))
    tag = TAG.match(str(stated).replace("_", "-"))
    language = tag[0] if tag else "en"
    context = replace(context, language=language)
    if "template" in spec:
        spec = template.expand(spec, context)

    widget = compiled(spec, context)
    checked = widget.spec
    say = checked.get("say", "")
    if "say" in checked:
        checked["say"] = checked.pop("say")
    # The figures of a sentence cannot be worked out again from rows that were cut, or counted into bins.
    is_partial = any(scope.is_partial for scope in widget.scopes) or spec.get("summed")
    seen = replace(context, before=[*context.before, _Alone(widget)])
    today = date.fromisoformat(checked["today"]) if "today" in checked else context.today
    say = "" if is_partial and "{=" in say else sentence.complete(say, replace(seen, today=today))
    if language != language_of(_text(checked)):
        checked["language"] = language
    return replace(widget, say=say)


def unvouched(spec: Any) -> Any:
    """A spec as a model may write it. A heading such as 2026 becomes text."""
    if not isinstance(spec, dict):
        return spec
    if isinstance(headings := spec.get("columns"), list):
        spec = spec | {"columns": [str(one) if type(one) in (int, float) else one for one in headings]}
    return {key: value for key, value in spec.items() if key not in OURS}


def draft_of(form: str, partial: Json, context: Context) -> Json:
    """The payload for a spec that is still streaming."""
    shown: Json = {}
    title, height = "", 360
    # Half a spec can have any shape, and the check will name what is wrong with the whole.
    with suppress(SpecError, AttributeError, LookupError, TypeError, ValueError):
        partial = template.preview(partial, context)
        title = partial["title"] if isinstance(partial.get("title"), str) else ""
        shown, height = forms.get(form).sketch(partial, context)
    language = _language(context, title)
    return {"form": form, "language": language, "height": height, "draft": {"title": title, **shown}}


def source_of(spec: Json) -> Source | None:
    """The rows that a later `from` gets from an earlier widget's checked spec."""
    return forms.get(spec.get("form")).source(spec)


def payload(widget: Widget) -> Json:
    shown: Json = {"form": widget.form, "language": widget.language, "height": widget.height, "widget": widget.compiled}
    if "component" in widget.spec:
        shown["component"] = component.layout(widget)
    if defined := definitions(widget):
        shown |= {"height": widget.height + NOTE_HEIGHT, "definitions": defined}
    if not (note := edit_note(widget)):
        return shown
    keys = [change["key"] for change in widget.spec["edited"]["changes"]]
    return shown | {"height": shown["height"] + NOTE_HEIGHT, "edited": {"note": note, "keys": keys}}


def definitions(widget: Widget) -> dict[str, str]:
    """Which of the team's measures and query sources its numbers rest on."""
    held = (entry for scope in widget.scopes for entry in scope.held.values())
    return {name: sql for entry in held for name, sql in (entry.get("definitions") or {}).items()}


def definitions_note(widget: Widget) -> str:
    listed = "; ".join(f"{name} = {sql}" for name, sql in definitions(widget).items())
    return listed and f"{pick(widget.language, en='Definitions', ko='정의')}: {listed}"


def edit_note(widget: Widget) -> str:
    """What a widget says of the earlier one that it is a changed copy of."""
    edit = widget.spec.get("edited")
    return editing.note(edit, widget.language) if edit else ""


def edit_mark(widget: Widget) -> str:
    """The heading under which a spreadsheet has that note, if no model saw the widget as it now is."""
    edit = widget.spec.get("edited", {})
    if edit.get("by_hand"):
        return pick(widget.language, en="Edited by hand", ko="직접 수정함")
    return pick(widget.language, en="Refreshed", ko="새로 고침") if edit.get("refreshed") else ""


def markdown(widget: Widget) -> str:
    """The whole answer, less the sentence."""
    title = escape(widget.spec.get("title", "")).strip()
    note = escape(edit_note(widget))
    body, defined = forms.get(widget.form).markdown(widget), escape(definitions_note(widget))
    return "\n\n".join(filter(None, [title and f"**{title}**", note and f"*{note}*", body, defined]))


def _language(context: Context, text: str) -> str:
    """A question in Latin letters may ask for an answer in another script, which then decides."""
    asked, written = context.language or "en", language_of(text)
    if context.language and written in SCRIPTS and len(SCRIPTS[written].findall(text)) <= 5:  # a unit or a name
        return asked
    return asked if written == "en" or asked.partition("-")[0] in SCRIPTS else written


def _text(spec: Json) -> str:
    """The words of a spec that show its language. Cells may be in any."""
    return to_json(
        {
            key: value
            for key, value in spec.items()
            if key not in ("rows", "source", "held", "recipe", "shown", "edited", "report")
        }
    ).decode()
