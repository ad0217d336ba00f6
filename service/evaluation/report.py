"""The figures of an evaluation, as a table and as a page that shows every answer."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from pathlib import Path
from statistics import mean, median
from textwrap import shorten

from renderers.answer.stored import from_json
from renderers.language import language_of
from renderers.output.export import export_answer
from service.evaluation.expected import Shown
from service.evaluation.results import Result

HEADINGS = [
    "",
    "Cases",
    "Right form",
    "Valid at once",
    "Valid in the end",
    "Right",
    "Shown wrong",
    "Declined",
    "Failed",
]
HEADINGS += ["Calls", "Tokens in", "Tokens out", "First paint", "Done"]
STYLE = """
body{font:15px/1.5 system-ui,sans-serif;max-width:64rem;margin:2rem auto;padding:0 1rem}
:root{color-scheme:light dark}table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:14px}
td,th{padding:.25rem .6rem;text-align:right;border-bottom:1px solid #8884}
td:first-child{text-align:left;white-space:nowrap}
article{border-top:1px solid #8886;margin-top:2rem}h2{font-size:1rem;white-space:pre-wrap}iframe{width:100%;border:0}
b{padding:.1rem .5rem;border-radius:1rem;color:#fff;background:#666}
.right{background:#17703a}.wrong,.failed{background:#b3261e}
"""
WORST_FIRST = ["wrong", "failed", "declined", "right"]


def figures(results: Sequence[Result]) -> list[list[str]]:
    """A line for each form and language, for each language, and for all. Tokens and times are medians."""
    groups = defaultdict(list)
    for result in results:
        case, language = result.case, language_of(result.case.prompt)
        groups[0, f"{case.form}{f' ({case.kind})' if case.kind else ''}, {language}"].append(result)
        groups[1, f"all, {language}"].append(result)
        groups[2, "all"].append(result)
    return [[name, *_line(groups[level, name])] for level, name in sorted(groups)]


def as_text(results: Sequence[Result]) -> str:
    lines = [HEADINGS, *figures(results)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)


def write_page(results: Sequence[Result], folder: Path) -> Path:
    (folder / "widgets").mkdir(exist_ok=True)
    table = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in line)
        for tag, lines in (("th", [HEADINGS]), ("td", figures(results)))
        for line in lines
    )
    ranked = sorted(enumerate(results), key=lambda entry: WORST_FIRST.index(entry[1].outcome))
    page = folder / "index.html"
    page.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Touchable '
        f"evaluation</title><style>{STYLE}</style>"
        f"<h1>Evaluation</h1><p>{escape(results[0].setup)}<table>{table}</table>"
        + "".join(_article(result, folder, f"widgets/{number}.html") for number, result in ranked),
        encoding="utf-8",
    )
    return page


def _line(results: Sequence[Result]) -> list[str]:
    answered = [result for result in results if result.outcome in ("right", "wrong")]
    counts = [
        sum(result.routed == result.case.form for result in results),
        sum(result.is_valid and not result.repaired for result in results),
        sum(result.is_valid for result in results),
        *(sum(result.outcome == outcome for result in results) for outcome in ("right", "wrong", "declined", "failed")),
    ]
    timed = answered or results
    painted = [result.first_paint for result in timed if result.first_paint is not None]
    return [
        str(len(results)),
        *(f"{count / len(results):.0%}" for count in counts),
        f"{mean(result.calls for result in results):.2f}",
        str(round(median(result.tokens_in for result in timed)) or "-"),
        str(round(median(result.tokens_out for result in timed)) or "-"),
        f"{median(painted):.2f} s" if painted else "-",
        f"{median(result.done for result in timed):.2f} s",
    ]


def _article(result: Result, folder: Path, file: str) -> str:
    case, answer = result.case, result.answer or {}
    expected = case.model_dump_json(
        exclude={"id", "prompt", "after", "attach", "config", "kind"}, exclude_defaults=True
    )
    shown = f"<p>{escape(answer.get('say') or (result.error or {}).get('message', ''))}"
    if answer and (Shown(answer).widgets or answer["citations"]):
        whole = from_json(answer["document"], {part["id"]: part["spec"] for part in answer["parts"] if "spec" in part})
        (folder / file).write_bytes(export_answer(whole, "html", {})[2])
        height = 200 + sum(widget.height + 60 for _, widget in whole.widgets)
        shown = (
            f'<iframe title="{escape(case.id)}" loading="lazy" sandbox="allow-scripts" src="{file}" '
            f'height="{height}"></iframe>'
        )
    return (
        f"<article><h2>{escape(' → '.join([*case.after, case.prompt]))}</h2>"
        f'<p><b class="{result.outcome}">{result.outcome}</b> {escape(case.id)}, {result.done:.2f} s. '
        f"Expected <code>{escape(shorten(expected, 600))}</code></p>{shown}</article>"
    )
