"""A follow-up's lines laid over a widget's own, and what that changed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from renderers.forms import notation
from renderers.forms.notation import Block
from renderers.language import pick
from renderers.widget import Json, SpecError

OPTIONS = ("edit", "drop")
"""Those that every form takes."""
LONGEST_SHOWN = 40
MOST_NAMED = 6


class Item(NamedTuple):
    """A line, a row, a tile or a query."""

    key: str
    """The name, title or first cell by which an edit means it."""
    text: str
    label: str = ""
    value: str = ""
    """What a card says of it when it changes."""
    parts: Sequence[str] = ()
    """Other names whose dropping takes it away, as a node does a diagram's arrows."""
    aliases: Sequence[str] = ()
    """Shorter names by which `drop:` may mean it, if they mean no other."""


Items = Callable[[Block], list[Item]]
Merge = Callable[[str, str], str]
"""Is given the old text of an item and the new, and keeps what the new one does not give."""


def _added(text: str) -> Item:
    return Item(text.partition("=")[0].strip(), text)


def _mark(text: str) -> Item:
    value, label, *_ = [*notation.cells(text), ""]
    return Item(label or value, text, value=value)


REPEATED: dict[str, Callable[[str], Item]] = {"add": _added, "mark": _mark}
"""Options that may be given several times, each of which has a name."""


def edited(old: Block, new: Block, items: Items, merge: Merge = lambda old, new: new) -> Block:
    """Raises SpecError."""
    gone = dropped(old, new, items)
    options = {key: texts for key, texts in (old.options | new.options).items() if key not in OPTIONS}
    for key in REPEATED.keys() & options.keys():
        before, after = ([REPEATED[key](text) for text in block.options.get(key, ())] for block in (old, new))
        options[key] = _laid_over(before, after, gone, _keeping_label)
    body = _laid_over(items(old), items(new), gone, merge)
    kept = {key: texts for key, texts in options.items() if key in new.options or key not in gone}
    return Block(new.title or old.title, kept, "\n".join(body))


def dropped(old: Block, new: Block, items: Items) -> list[str]:
    return [name for text in new.options.get("drop", ()) for name in _names(text, old, items)]


def keeping_cells(old: str, new: str) -> str:
    """A line keeps the last cells that it does not give, such as a note. An item of several lines is replaced whole."""
    if "\n" in old + new or not (rest := notation.cells(old)[len(notation.cells(new)) :]):
        return new
    return f"{new} | {notation.joined(rest)}"


def changes(old: Block, new: Block, items: Items) -> list[dict[str, str]]:
    """Each item or option that differs, with its value `before` and `after` where that is short."""
    before, after = (_all_items(block, items) for block in (old, new))
    found: dict[str, dict[str, str]] = {}
    for side, own, others in (("after", after, before), ("before", before, after)):
        texts = {(item.key, item.text) for item in others}
        for item in (item for item in own if (item.key, item.text) not in texts):
            change = found.setdefault(item.key, {"key": item.key, "label": item.label or item.key})
            change[side] = item.value if len(item.value) <= LONGEST_SHOWN else ""
    return list(found.values())


def listed(found: Sequence[Json], language: str) -> str:
    def said(change: Json) -> str:
        label, before, after = change["label"], change.get("before"), change.get("after")
        if before is None:
            return pick(language, en=f"added {label}", ko=f"{label} 추가")
        if after is None:
            return pick(language, en=f"removed {label}", ko=f"{label} 삭제")
        return f"{label} {before} → {after}" if before and after and before != after else label

    return "; ".join([*map(said, found[:MOST_NAMED]), *(["…"] if found[MOST_NAMED:] else [])])


def note(edit: Json, language: str) -> str:
    """The changes in a sentence."""
    said, by_hand = listed(edit["changes"], language), pick(language, en="Edited by hand", ko="직접 수정함")
    if refreshed := edit.get("refreshed"):
        return f"{by_hand}. {refreshed}" if edit["by_hand"] else str(refreshed)
    if edit["by_hand"]:
        return by_hand + (f": {said}" if said else "")
    return pick(language, en=f"Changed: {said}", ko=f"변경: {said}") if said else ""


def _all_items(block: Block, items: Items) -> list[Item]:
    options = [
        REPEATED[key](text) if key in REPEATED else Item(key, text, value=text)
        for key, texts in block.options.items()
        for text in texts
    ]
    return [*options, *items(block)]


def _names(text: str, old: Block, items: Items) -> list[str]:
    """What one `drop:` names, as the widget spells it. A name may itself hold a comma."""
    known = _all_items(old, items)
    written = [text] if _matching(known, text) else [name.strip().strip('"') for name in text.split(",")]
    names = []
    for name in filter(None, written):
        also = [item for item in known if name.casefold() in map(str.casefold, item.aliases)]
        if found := _matching(known, name) or also:
            names.append(_only(found, name).key)
        elif holding := [item.key for item in known if name.casefold() in map(str.casefold, item.parts)]:
            names += holding
        else:
            offered = ", ".join(dict.fromkeys(item.key for item in known))[:600]
            raise SpecError(f"drop: it has nothing named {name[:60]!r}. It has: {offered}.")
    return names


def _matching(items: Sequence[Item], key: str) -> list[Item]:
    return [item for item in items if item.key == key] or [
        item for item in items if item.key.casefold() == key.casefold()
    ]


def _only(found: Sequence[Item], key: str) -> Item:
    if len(found) > 1:
        raise SpecError(f"{key[:60]!r} matches {len(found)} lines. Leave out `edit:`, and write the whole block.")
    return found[0]


def _laid_over(old: Sequence[Item], new: Sequence[Item], dropped: Sequence[str], merge: Merge) -> list[str]:
    kept = [item for item in old if item.key not in dropped]
    texts, replaced = [item.text for item in kept], set[int]()
    for item in new:
        found = _matching(kept, item.key)
        if any(other.text == item.text for other in found) and len(found) > 1:
            continue  # it was only repeated
        if found and (at := kept.index(_only(found, item.key))) not in replaced:
            texts[at] = merge(texts[at], item.text)
            replaced.add(at)
        else:
            texts.append(item.text)
    return texts


def _keeping_label(old: str, new: str) -> str:
    return " | ".join([new, *notation.cells(old)[1:][-1:]]) if len(notation.cells(new)) == 1 else new
