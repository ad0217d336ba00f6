"""A form's runtime as an HTML document: an empty frame, or a file with one widget in it."""

import json
import re
from html import escape

from renderers import forms
from renderers.bundles import bundle
from renderers.check import payload
from renderers.widget import Json, Widget

BODY = '<main id="touchable"></main>'


ANSWER = "answer"
"""The view that shows whole answers, with each widget in a frame of its own."""


def parts(view: str, runtime: str = "") -> tuple[str, str, str]:
    """The style, the HTML and the script of a frame. The script is a closure and declares no names."""
    html = f'<head><meta http-equiv="Content-Security-Policy" content="{policy(view)}"></head><body>{BODY}</body>'
    return bundle(f"{runtime or view}.css"), html, bundle(f"{runtime or view}.js")


def policy(view: str) -> str:
    """An answer's frames inherit its policy, so it must allow all that any of theirs does."""
    return max((forms.get(name).policy for name in (forms.NAMES if view == ANSWER else [view])), key=len)


def runtime_of(shown: Json) -> str:
    """The smallest bundle that can draw this payload."""
    return ANSWER if shown["form"] == ANSWER else forms.get(shown["form"]).runtime(shown["widget"])


def frame(form: str, runtime: str = "") -> str:
    """A document with no data. Its host hands it a payload. With no `runtime`, it can draw any of its form."""
    return _document(form, runtime, "en", "Touchable", "")


def standalone(widget: Widget, state: Json | None = None, following: Json | None = None) -> str:
    """A document that works offline, with its controls as `state` left them. `following` is its own `Graph`."""
    footer = f'<footer id="say">{escape(widget.say)}</footer>' if widget.say else ""
    return showing(payload(widget), state, widget.spec.get("title", ""), footer, following)


def showing(shown: Json, state: Json | None, title: str, footer: str = "", following: Json | None = None) -> str:
    script = f"Touchable.show({script_json(shown)},{script_json(state or {})})"
    script += f";{follow_script(shown['form'], following)}" if following else ""
    tail = f"{footer}<script>{script}</script>"
    return _document(shown["form"], runtime_of(shown), shown["language"], title or "Touchable", tail)


def follow_script(form: str, graph: Json) -> str:
    """Has a frame follow its own graph, where its host does not."""
    return ("" if forms.get(form).has_engine else bundle("live.js")) + f"Touchable.follow({script_json(graph)})"


def script_json(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return re.sub("[<\u2028\u2029\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _document(form: str, runtime: str, language: str, title: str, tail: str) -> str:
    css, _, js = parts(form, runtime)
    return (
        f'<!doctype html><html lang="{escape(language)}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy(form)}">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1"><title>{escape(title)}</title>'
        f"<style>{css}</style></head><body>{BODY}<script>{js}</script>{tail}</body></html>"
    )
