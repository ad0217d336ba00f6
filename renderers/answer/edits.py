"""A follow-up that says only what changes. It makes a new widget from an earlier one, as the person left that."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from renderers import forms
from renderers.answer.parts import Block
from renderers.check import OURS, check
from renderers.forms import editing, notation
from renderers.formulas import sql_text
from renderers.formulas.writing import TODAY
from renderers.graph.graph import Graph
from renderers.graph.links import stamps_of, table_key
from renderers.graph.names import NotYet
from renderers.language import pick
from renderers.widget import ROWS, Context, Json, Placed, SpecError, Stamp, Widget


def lines_of(widget: Widget) -> str:
    """What a person is shown, and may change and run."""
    return forms.get(widget.form).write(widget.spec).text


def spec_of(form_name: str, lines: notation.Block, name: str, context: Context, *, is_whole: bool) -> Json:
    """The lines are laid over those of the widget of that name, unless they are a `whole` copy of them."""
    old, form = home_of(name, context)[name], forms.get(form_name)
    if form_name != old.form and not form.sheets == forms.get(old.form).sheets == "rows":
        raise SpecError(f"edit: {name} is a {old.form}. Edit it in a ```{old.form} block.")
    if not is_whole:
        before = forms.get(old.form).write(old.spec)
        before.options = {key: texts for key, texts in before.options.items() if key in form.options}
        lines = form.edited(before, lines)
    lines = _following(lines, name, context)
    replaced = {before: after for before, after in _replaced(context.before).items() if before != name}
    held = _inherited(old, replaced, following={block.name for block in context.before} - context.earlier.keys())
    return {"form": form_name, "title": lines.title or None, "held": held} | form.read(lines, context)


def marked(widget: Widget, name: str, context: Context, *, by_hand: bool) -> Widget:
    """With what its lines could not say of the old widget, and with what has changed."""
    old, form = home_of(name, context)[name], forms.get(widget.form)
    before = _following(forms.get(old.form).write(old.spec), name, context)
    changes = editing.changes(before, form.write(widget.spec), form.items)
    names = _replaced(context.before) | {name: name}
    follow = _follower(old, names, context)
    followed = {
        key: part if key in (*OURS, "rows", "title") else _mapped(part, follow) for key, part in old.spec.items()
    }
    if old.form == widget.form and (spec := form.inheriting(followed, widget.spec, [c["key"] for c in changes])):
        widget = check(spec, context)
    changes = [*_newer_data(old, widget), *changes]
    by_hand = by_hand or old.spec.get("edited", {}).get("by_hand", False)
    return replace(widget, spec=widget.spec | {"edited": {"of": name, "by_hand": by_hand, "changes": changes}})


def _newer_data(old: Widget, new: Widget) -> Iterator[dict[str, str]]:
    """An edit runs its queries again, so lines that it leaves alone may give other numbers."""
    before = stamps_of([old])
    for key, now in stamps_of([new]).items():
        if key in before and now.version and before[key].version not in (None, now.version):
            label = pick(new.language, en=f"now reads the newer {now.origin}", ko=f"새 {now.origin} 사용")
            yield {"key": key, "label": label, "before": "", "after": ""}


def copies(blocks: Sequence[Block], context: Context) -> Iterator[Block]:
    """A block for each widget that depended on one that these edit, and that they do not edit themselves."""
    replaced = _replaced(blocks)
    for name in list(replaced):
        home = context.earlier.get(name, {})
        graph = Graph(home)
        for other in home:
            if other not in replaced and name in graph.blocks_read_by(other):
                replaced[other] = ""
                newest = _newest(other, name, context)
                if newest == other or newest not in replaced:
                    yield Block(context.earlier[newest][newest].form, f"edit: {newest}\n", is_closed=True)


def _newest(reader: str, read: str, context: Context) -> str:
    """The reader as it was last edited, short of a copy that was made to follow another version of what it read."""
    while (copy := context.edits.get(reader)) and not any(
        widget.spec.get("edited", {}).get("of") == read for widget in context.earlier[copy].values()
    ):
        reader = copy
    return reader


def home_of(name: str, context: Context) -> Mapping[str, Widget]:
    """The widgets of the answer that has this one. Raises SpecError or NotYet."""
    if name in context.earlier:
        return context.earlier[name]
    if any(block.name == name and not (block.widget or block.is_lost) for block in context.before):
        raise NotYet
    if name not in (own := {block.name: block.widget for block in context.before if block.widget}):
        known = ", ".join([*context.earlier, *own][-20:])
        cure = f"These are: {known}." if known else "Leave `edit:` out, and write the whole block."
        raise SpecError(f"edit: there is no earlier widget named {name[:60]!r}. {cure}")
    return own


def _replaced(blocks: Sequence[Placed]) -> dict[str, str]:
    """The new name of each widget that these blocks have edited."""
    edited = ((block.widget.spec.get("edited"), block.name) for block in blocks if block.widget)
    return {edit["of"]: name for edit, name in edited if edit}


def _following(lines: notation.Block, name: str, context: Context) -> notation.Block:
    """The lines of the widget of that name, with the new names of the others that this answer has edited."""
    old = home_of(name, context)[name]
    follow = _follower(old, _replaced(context.before) | {name: name}, context)
    options, body = _mapped(lines.options, follow), _mapped(lines.body, follow)
    if (data := context.data) and (stamps := _of_tools(old)):
        for key in options.keys() & ({"from", "filters"} if body != lines.body else {"from"}):
            options[key] = [data.keeping(f"FROM {text}", stamps).removeprefix("FROM ") for text in options[key]]
    return notation.Block(lines.title, options, body)


def _of_tools(widget: Widget) -> dict[str, Stamp]:
    stamps = stamps_of([widget]).items()
    return {key.removeprefix(table_key("")): stamp for key, stamp in stamps if stamp.owner == "tool"}


def _follower(old: Widget, names: Mapping[str, str], context: Context) -> Callable[[str], str]:
    """Gives a text with these new names, in which the widget's own queries keep the rows that a tool gave them."""
    kept: dict[str, str] = {}
    if (data := context.data) and (stamps := _of_tools(old)):
        texts = [key for scope in old.scopes for key, entry in scope.held.items() if "reads" in entry]
        _mapped({key: part for key, part in old.spec.items() if key != "rows"}, texts.append)
        for sql in (text for text in texts if sql_text.is_query(text) or data.is_query(text)):
            lines = zip(sql.splitlines(), data.keeping(sql, stamps).splitlines(), strict=True)
            kept |= {was.strip(): now.strip() for was, now in lines if was != now}

    def follow(text: str) -> str:
        for was in sorted(kept, key=len, reverse=True):
            text = re.sub(rf"(?<![\w\"]){re.escape(was)}(?!\w)", kept[was].replace("\\", "\\\\"), text)
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    return follow


def _mapped(part: Any, change: Callable[[str], object]) -> Any:
    if isinstance(part, dict):
        return {key: _mapped(inner, change) for key, inner in part.items()}
    if isinstance(part, list):
        return [_mapped(inner, change) for inner in part]
    return change(part) if isinstance(part, str) else part


def _inherited(old: Widget, replaced: Mapping[str, str], following: set[str]) -> Json:
    """Its names mean what they meant. One of an edited widget follows the new one, and any other stays as it was."""
    held: Json = {}
    for name, entry in (found for scope in old.scopes for found in scope.held.items()):
        block, part, node = entry.get("node") or entry.get("was") or ("", 0, "")
        if node == ROWS or "value" not in entry or "reads" in entry or name == TODAY:
            continue
        if block in replaced or block in following:
            held[name] = {"node": [replaced.get(block, block), part, node]}
        else:
            held[name] = {key: value for key, value in entry.items() if key != "node"}
            held[name] |= {"was": [block, part, node]} if block else {}
    return held
