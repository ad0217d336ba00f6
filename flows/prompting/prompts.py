"""What models are told.

A cache holds a prompt up to its first change. So the system message has only what lasts for a thread, and what belongs
to one turn goes with that turn's question.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from flows.prompting import history
from flows.prompting.brief import Brief
from flows.prompting.template_search import nearest
from renderers import forms
from renderers.answer.parts import Answer, Citation, Faulty, Figure, Prose, as_written
from renderers.templates.template import builtin, describe
from renderers.widget import Json

TEXT_SUMMARY = "prose is best: facts, advice, writing, code, small talk, or a question about an earlier answer"
RULES = """\
Answer in the person's language, in Markdown. Never invent their own or their team's facts: say that you lack them.

Your answer may hold widgets. A widget is a fenced block named after its form, which is checked, computed and drawn \
for the person. Use one where it helps, several if need be, and none for plain talk. A block is `# Title`, then \
options as `key: value`, then its lines.
The person waits for each word, and can ask for more. So give a block only the inputs, results and rows that the \
question needs, with short names and labels, and follow it with one or two sentences unless more was asked for.

Never do arithmetic. In prose, write each result and input as {=formula}: an Excel formula over the names in your \
blocks. It is replaced by its value with its unit. Put the block first, then say briefly what it shows, without \
repeating it.
A block may use the names in the blocks before it, and then follows their controls.
Never retype or guess the data of a table that is listed below, or of an earlier widget: write one DuckDB query in \
the block.
A unit goes in brackets at the end of a label: an ISO currency code, % or a real unit. 15% is 15.
Write maths in prose as $$…$$ or \\(…\\). Text in a block is plain.

The forms, with an example of each:"""
QUERYING = """\
For a test, a correlation, a regression, a forecast or a column's shape, write an analysis block at once. If the \
person asks an open question of a listed table, such as why, look at results with `query` first, and then explain what \
you found, with the widgets that show it.
For a what-if on a table, give a calculator a slider. Its formulas may hold `(SELECT …)` of one column, and any query \
may read a slider, or a menu such as `"East" or "West"`, as `$name`. Later blocks and prose follow it. \
For "What if no cost could pass 50?":
```calculator
# Capped costs
most = 50 in 0 to 200 | Cap (USD)
saved = (SELECT sum(greatest(cost-$most,0)) FROM "spending") | Saved (USD)
```
A cap of {=most} saves {=saved}.
A simple question is answered by one query. Spell its tables and columns exactly as they are listed. \
For "Which team has spent most?":
```table
# Top team
SELECT s.team, sum(e.cost) AS spent FROM "spending" e JOIN "staff" s ON e.payer_id = s.id GROUP BY ALL \
ORDER BY spent DESC LIMIT 1
```
It is {=team}, with {=spent}.
For "Who works in sales?":
```table
# Sales staff
SELECT name FROM "staff" WHERE team = 'Sales'
```"""
OWN_TOOLS = """\
Call your own tools as you usually would. A list of records that one returns is then a table with that tool's name, so \
never retype it: write `SELECT … FROM get_orders` in a block. The name stands for its newest result. The results of \
one answer are also `get_orders_1`, `get_orders_2` and so on. Use those if a listed table has the tool's name."""
FOLLOW_UPS = """\
To change an earlier widget, write a block of its form with `edit:` and its name, and only what changes:
```calculator
edit: calculator1
price = 20
```
A line, `key:` option, query, `##` tile, question or row replaces the one with the same name, title or first cell, and \
any other is added, as is a row after `+ `. For `custom`, give all its HTML. `drop: a, b` removes some. Widgets that \
read it are copied for you. A new block may read an earlier widget, as in `calculator1.cost` or `SUM(table1.Sales)`."""
FROM_TABLES = """\
If one plain query of the tables gives the whole answer, even one number, start your reply with a ```table block that \
has a title and a SELECT, and no rows. Do not explain that query. You cannot see its result, so stop after the block. \
Only if it gives one row, add a sentence with {=column}."""
NOTES = """\
The person has asked you to remember these. Only they can change or delete one, in their list of notes. Follow each \
wherever it applies, in your queries too:"""
TURN_NOTES = "<app_notes>\nThe app adds these for this answer. The person did not write them.\n\n{}\n</app_notes>\n\n"
OUR_TAG = re.compile(r"<(?=[\s/]*app_notes)", re.IGNORECASE)
ROUTE = "Which form best answers the person's last message?"
ONE_WORD = "Reply with its name alone."

MOST_NAMES = 30
RECENT_MESSAGES = 5
RECENT_CHARACTERS = 1_200


def summaries() -> dict[str, str]:
    """Every form that a router may pick, with when it is best."""
    return {"text": TEXT_SUMMARY} | {form.name: form.summary for form in map(forms.get, forms.NAMES) if form.may_lead}


@cache
def prefix() -> str:
    """The start of every prompt, the same byte for byte."""
    return "\n\n".join([RULES, *(forms.get(name).guide for name in forms.NAMES)])


def chat(brief: Brief) -> list[Json]:
    if brief.has_tables and not brief.is_named and brief.forms[0] in ("text", "table"):
        brief = replace(brief, forms=("table",))  # the router knows nothing of the tables
    advice = [forms.get(name).advice for name in brief.forms if name != "text"]
    templates = {
        name: template
        for name, template in brief.templates.items()
        if template.form in brief.forms or (template is not builtin().get(name) and not brief.is_named)
    }  # the router knows nothing of the team's own
    offered = describe(nearest(brief.question, templates)) if templates else ""
    # A small model copies what it has just read, so the real tables come after the examples' invented ones.
    lasting = [prefix(), QUERYING * (brief.has_tables or brief.is_for_agent), OWN_TOOLS * brief.is_for_agent]
    lasting += [brief.whereabouts, brief.instructions, _notes(brief)]
    passing = [brief.situation, FOLLOW_UPS * brief.has_widgets, *advice, _naming(brief), _lead(brief), offered]
    passages = f"[Passages:\n{brief.passages}\n]\n\n" if brief.passages else ""
    messages = _before_question(passages, brief.messages)
    if brief.is_for_agent:  # flows/agent sends it each paragraph once
        return [{"role": "system", "content": _paragraphs([*lasting, *passing])}, *messages]
    notes = TURN_NOTES.format(_escaped(_paragraphs(passing))) if any(passing) else ""
    return _before_question(notes, untagged([{"role": "system", "content": _paragraphs(lasting)}, *messages]))


def untagged(messages: Sequence[Json]) -> list[Json]:
    """No text of a person, a source or a model can open or close our notes."""
    return [message | {"content": _escaped(message["content"])} for message in messages]


def _escaped(content: str | list[Json] | None) -> str | list[Json] | None:
    if isinstance(content, list):
        return [part | {"text": _escaped(part["text"])} if "text" in part else part for part in content]
    return content and OUR_TAG.sub("&lt;", content)


def _paragraphs(texts: Sequence[str]) -> str:
    return "\n\n".join(filter(None, texts))


def _before_question(text: str, messages: Sequence[Json]) -> list[Json]:
    last = max((at for at, message in enumerate(messages) if message["role"] == "user"), default=None)
    if not text or last is None:
        return list(messages)
    content = messages[last]["content"]
    joined = text + content if isinstance(content, str) else [{"type": "text", "text": text}, *content]
    return [*messages[:last], messages[last] | {"content": joined}, *messages[last + 1 :]]


def _notes(brief: Brief) -> str:
    return "\n- ".join([NOTES, *brief.notes]) if brief.notes else ""


def _naming(brief: Brief) -> str:
    return f"Your next blocks will be named {', '.join(brief.next_names)}." if brief.next_names else ""


def _lead(brief: Brief) -> str:
    blocks = " or ".join(f"a ```{name} block" for name in brief.forms if name != "text")
    if brief.is_named:
        return f"This answer must have {blocks}." if blocks else "This answer must be prose alone, with no widget."
    if brief.is_for_agent:  # the router knows nothing of its tools
        return ""
    usual = f"answer with {blocks}{', or in prose alone' * ('text' in brief.forms)}, unless another form fits better."
    if brief.has_tables and brief.forms[0] not in ("chart", "dashboard", "analysis"):
        return f"{FROM_TABLES} For other questions, {'answer in full.' if brief.forms == ('table',) else usual}"
    return usual.capitalize() if blocks else "The next answer probably needs no widget."


def repair(answer: Answer, part: Faulty) -> list[Json]:
    """The messages that send one part back."""
    reasons = "" if isinstance(part, Prose) else "".join(f"\n- {reason}" for reason in part.reasons)
    if isinstance(part, Prose):
        request = (
            f"You wrote this before you had seen the result of your query, so it is not shown yet:\n"
            f"{as_written(part.held).strip()}\n\nReply with that prose alone, written again so that it fits the "
            f"result. Write each number as {{=formula}}. The result is:\n{history.outline(answer)['results']}"
        )
    elif isinstance(part, Citation):
        request = (
            f"The citation {part.written} failed its check:{reasons}\nReply with that citation alone, mended, as "
            '{@id "exact words"}. If no passage bears the statement out, reply NONE.'
        )
    elif isinstance(part, Figure):
        request = (
            f"The figure {{={part.formula}}} failed its check:{reasons}\nReply with that figure alone, "
            f"mended, as {{=formula}}.{_readable(answer)}"
        )
    else:
        # A small model sends back what it has read last. So the reasons come last, and a block is quoted only to tell
        # it from others.
        quoted = f"\n```{part.fence}\n{part.text.strip()}\n```\n" if part.text and len(answer.blocks) > 1 else " "
        if part.awaits_second_look:
            request = (
                f"Take a second look at this block, which may well be right.{quoted}Reply with the block alone, with "
                f"the names that your prose uses: as it is if it is right, and changed if it is not.{reasons}"
            )
        else:
            request = (
                f"This block failed its check.{quoted}Reply with a corrected block alone, with the names that your "
                f"prose uses. It must differ from the old one, to mend this:{reasons}"
            )
    return untagged([{"role": "assistant", "content": answer.written}, {"role": "user", "content": request}])


def _readable(answer: Answer) -> str:
    scopes = (scope for _, widget in answer.widgets for scope in widget.scopes)
    names = dict.fromkeys(name.replace("__", ".") for scope in scopes for name in scope.spellings.values())
    listed = ", ".join(f"{{={name}}}" for name in list(names)[:MOST_NAMES])
    return f" Your blocks give {listed}." if listed else ""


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
