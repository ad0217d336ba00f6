"""A new version of an answer from today's data. Each block is an `edit:` that changes no line."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from renderers import markup
from renderers.answer import blocks, differences, edits, moving
from renderers.answer.live import SENTENCE_END
from renderers.answer.parts import Answer, Block, Figure, Prose, as_written, words_around
from renderers.forms import editing
from renderers.formulas.writing import TODAY
from renderers.graph.links import stamps_of, table_key
from renderers.language import pick
from renderers.widget import Context, Json, SpecError, Widget

MOST_LISTED = 10
"""The rows and cells of one table or chart whose values are listed. All are counted."""


def reads_the_team(answer: Answer) -> bool:
    """Only the team's rows have an `as_of`, which they keep in a block that takes them from an earlier widget."""
    widgets = [widget for _, widget in answer.widgets]
    is_dated = any(widget.spec.get("source", {}).get("as_of") for widget in widgets)
    return is_dated or any(stamp.owner == "team" for stamp in stamps_of(widgets).values())


def outside(widget: Widget) -> list[str]:
    """The earlier widgets and the tools' results whose rows it reads."""
    return [key.removeprefix(table_key("")) for key, entry in _held(widget) if not entry]


def _held(widget: Widget) -> Iterator[tuple[str, Json]]:
    return (found for scope in widget.scopes for found in scope.held.items())


def again(answer: Answer, context: Context, name: Callable[[Block], str]) -> Answer:
    """With these new names, and without what an earlier refresh said. Raises SpecError."""
    answer = replace(answer, parts=answer.parts[1:-1] if answer.refresh else answer.parts, refreshed="", refresh=None)
    widgets, names = answer.graph.widgets, {block.name: name(block) for block in answer.blocks}
    earlier = ChainMap(dict.fromkeys(widgets, widgets), context.earlier)  # type: ignore[arg-type]
    made: list[Block] = []
    for old in answer.blocks:
        block = Block(old.form, f"edit: {old.name}\n", is_closed=True, is_lost=old.is_lost, name=names[old.name])
        if old.widget:
            block.widget = _widget(block, old, old.widget, replace(context, earlier=earlier, before=tuple(made)))
        made.append(block)
    figures = [
        replace(figure, formula=re.sub(r"\w+(?=\.)", lambda word: names.get(word[0], word[0]), figure.formula))
        for figure in answer.figures
    ]
    stale = [figure for figure in figures if figure.reads or "TODAY" in figure.formula.upper()]
    new = moving.with_figures(answer.with_blocks(made).with_figures(figures), replace(context, has_passed=True), stale)
    return replace(new, written="\n\n".join(filter(None, map(_written, new.parts))))


def _widget(block: Block, old: Block, widget: Widget, context: Context) -> Widget:
    held = [entry for _, entry in _held(widget)]
    is_linked = any("stamp" in entry or "node" in entry for entry in held)
    has_its_rows = all(table in context.sources for table in outside(widget))
    edit = {"of": old.name, "by_hand": widget.spec.get("edited", {}).get("by_hand", False), "changes": []}
    if is_linked or "today" in widget.spec or (held and has_its_rows):
        with explained(widget.language, widget.spec.get("title") or old.name):
            try:
                widget = blocks.checked(block, context)[1]
            except SpecError:  # a result may rightly be empty today, which a model's new block may not be
                widget = blocks.checked(block, replace(context, has_passed=True))[1]
    return replace(widget, spec=widget.spec | {"edited": edit})


@contextmanager
def explained(language: str, title: str = "") -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        english = "Nothing was refreshed, because a query no longer runs on today's data."
        lead = pick(language, en=english, ko="오늘 데이터로는 쿼리를 실행할 수 없어 새로 고치지 않았습니다.")
        raise SpecError(lead, ": ".join(filter(None, [title, str(error).partition("\n")[0]]))) from None


def _written(part: Prose | Block) -> str:
    if isinstance(part, Prose):
        return as_written(part.segments).strip()
    return f"```{part.form}\n{edits.lines_of(part.widget).strip()}\n```" if part.widget else ""


def kept(answer: Answer, renewed: Sequence[str]) -> list[str]:
    """What it took from other answers and from tools, and still has at its old values."""
    widgets = [widget for _, widget in answer.widgets]
    held = (found for widget in widgets for found in _held(widget))
    values = {key for key, entry in held if "value" in entry and not entry.keys() & {"node", "reads"}} - {TODAY}
    return sorted(values | {table for widget in widgets for table in outside(widget)} - {*renewed})


def changes(old: Answer, new: Answer) -> list[Json]:
    """The figures of the prose, and then each card or tile. `widget` is the place of its block."""
    around = (
        words_around(prose.segments, at)
        for prose in new.prose
        for at, segment in enumerate(prose.segments)
        if isinstance(segment, Figure)
    )
    values = [
        {"key": "", "label": _label(*words) or was.formula, "before": was.text, "after": now.text}
        for was, now, words in zip(old.figures, new.figures, around, strict=True)
        if was.text != now.text
    ]
    found: list[Json] = [{"title": pick(new.language, en="In the text", ko="본문"), "widget": None, "values": values}]
    for at, (before, after) in enumerate(zip(old.blocks, new.blocks, strict=True)):
        if before.widget and after.widget:
            found += (part | {"widget": at} for part in differences.of_widget(before.widget, after.widget, MOST_LISTED))
    return [part for part in found if part["values"] or part.get("is_cut")]


def _label(before: str, after: str) -> str:
    """A figure goes by the few words round it."""
    near = SENTENCE_END.split(before)[-1], re.split(r"[.,;:!?。|\n]", after)[0]
    lead, rest = (re.sub(r"[*`|#]", " ", text).lstrip(" ,;:-").split() for text in near)
    return " ".join([*lead[-6:], "…", *rest[:3]]) if any(map(str.isalpha, "".join(near))) else ""


def told(answer: Answer, refresh: Json, first: str, since: str, now: str) -> Answer:
    """With its mark before it, what changed after it, and a line on each card. The dates are text to show."""
    language, made = answer.language, []
    for at, block in enumerate(answer.blocks):
        parts = [part for part in refresh["changes"] if part["widget"] == at]
        for part in parts:
            part |= {"widget": block.name, "title": part["title"] or block.name}
        if (widget := block.widget) and ((widget.scopes and reads_the_team(Answer([block]))) or parts):
            results = [value for part in parts for value in part["values"] if value["key"]]
            total = {key: sum(part[key] for part in parts) for key in ("added", "removed", "changed")}
            said = [editing.listed(results, language), _counted(total, language)]
            is_known = not (refresh["is_at_first_settings"] or any(part["is_cut"] for part in parts))
            what = "; ".join(filter(None, said)) or pick(language, en="nothing changed", ko="변경 없음")
            note = pick(language, en=f"Refreshed {now}", ko=f"{now} 새로 고침") + (f": {what}" if is_known else "")
            edit = widget.spec["edited"] | {"refreshed": note, "changes": results if is_known else []}
            block = replace(block, widget=replace(widget, spec=widget.spec | {"edited": edit}))
        made.append(block)
    mark = pick(language, en=f"Refreshed {now}.", ko=f"{now}에 새로 고쳤습니다.")
    if answer.say:
        english = f"The text was written for the data of {first}, and only its calculated figures are new."
        korean = f"글은 {first}의 데이터로 쓴 것이며, 계산된 수치만 새 값입니다."
        mark += " " + pick(language, en=english, ko=korean)
    report = Prose([_report(refresh, since, language)])
    return replace(answer, parts=[Prose([f"*{mark}*"]), *answer.with_blocks(made).parts, report], refresh=refresh)


def _counted(part: Json, language: str) -> str:
    korean = {"added": "추가", "removed": "삭제", "changed": "변경"}
    return ", ".join(
        pick(language, en=f"{count:,} {'row' if count == 1 else 'rows'} {how}", ko=f"{count:,}행 {korean[how]}")
        for how in korean
        if (count := part.get(how))
    )


def _report(refresh: Json, since: str, language: str) -> str:
    def say(english: str, korean: str) -> str:
        return pick(language, en=english, ko=korean)

    lines = [say(f"**What changed since {since}**", f"**{since} 이후 바뀐 것**")]
    if not refresh["changes"]:
        lines = [say(f"**Nothing has changed since {since}.**", f"**{since} 이후 바뀐 것이 없습니다.**")]
    if refresh["is_at_first_settings"]:
        english = "The earlier data is not kept, so both dates are compared with the controls as they first stood."
        lines.append(say(english, "이전 데이터는 보관하지 않으므로, 두 날짜 모두 컨트롤의 처음 값에서 비교했습니다."))
    for part in refresh["changes"]:
        remarks = [_counted(part, language)]
        if part.get("has_more"):
            remarks.append(say("only some are listed", "일부만 표시"))
        if part.get("is_cut"):
            remarks.append(say("only the rows that it shows were compared", "표시된 행만 비교"))
        title = ": ".join(filter(None, [part["title"], "; ".join(filter(None, remarks))]))
        lacks = {"before": say("(new row)", "(새 행)"), "after": say("(removed)", "(삭제됨)")}
        rows = [[v["label"], *(lacks[k] if v[k] is None else v[k] or "✓" for k in lacks)] for v in part["values"]]
        headings = [title, say("Before", "이전"), say("After", "이후")]
        lines.append(markup.table(headings, rows, [False, True, True]) if rows else markup.escape(title))
    if names := ", ".join(map(markup.code, refresh["kept"])):
        lines.append(
            say(f"Not refreshed, being from another answer or a tool: {names}.", f"새로 고치지 않은 값: {names}.")
        )
    return "\n\n".join(lines)
