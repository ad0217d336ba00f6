"""Fuzzes the parsers of answers, formulas and numbers, and the spec check. Anything but a SpecError is a finding.

python -m bench spec_fuzz
"""

import copy
import itertools
import json
import random
import re
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bench.replies import EXAMPLES, HERE
from renderers import forms
from renderers.answer.composer import Composer
from renderers.check import check, draft_of, markdown, payload, source_of, unvouched
from renderers.formulas.functions import FUNCTIONS
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import checked_against
from renderers.output.export import FORMATS, export
from renderers.templates.template import builtin
from renderers.widget import Context, SpecError
from tests.renderers.samples import ROOT, SOURCES, SPECS, answer, calculator, with_orders

ATOMS = [
    "a",
    "b",
    "x",
    "out0",
    "0",
    "1",
    "-1",
    ".5",
    "1e308",
    "1e-320",
    "170",
    "1e9",
    "TRUE",
    '""',
    '"a"',
    '">1"',
    "{1,2}",
    "{a,b,3}",
]
SIGNS = [*'+-*/^&%=<>(),;{}[]" ', "<>", "\0", "\u2028", "é", "٣", "²"]
WORDS = [
    "$",
    "₩",
    "1",
    "0",
    "12",
    "1,000",
    "2024",
    "999999999999",
    ".",
    ",",
    "/",
    "-",
    ":",
    " ",
    " ",
    "%",
    "k",
    "e9",
    "만",
    "억",
    "천",
    "원",
]
WORDS += [
    "네",
    "명",
    "반",
    "half a ",
    "two ",
    "hundred ",
    "and ",
    "years",
    " per ",
    "month",
    "ft",
    "mpg",
    "½",
    "٣",
    "１",
    "ſix",
    "İ",
    "시간",
]
VALUES = [
    None,
    True,
    0,
    -1,
    0.5,
    1e308,
    -1e308,
    5e-324,
    10**400,
    2**63,
    float("nan"),
    float("inf"),
    "",
    " ",
    "\0",
    "\ud800",
]
VALUES += [
    "x" * 5000,
    "USD",
    "%",
    "{",
    "{=a}",
    "{=SUM(Web)}",
    "</script>",
    "__proto__",
    "table1",
    [],
    [[]],
    [None],
    {},
    {"en": 1},
]
KEYS = [
    "from",
    "rows",
    "source",
    "template",
    "values",
    "language",
    "answer",
    "prebuilt",
    "options",
    "type",
    "schedule",
    "step",
]
KEYS += ["digits", "hidden", "unit", "currency", "start", "say", "many", "min"]
MARKS = [
    "```",
    "\n```\n",
    "\n````chart\n",
    "~~~",
    "`",
    "{=",
    "{",
    "}",
    "$",
    "$$",
    "\\(",
    "\\",
    "|",
    "\n",
    "\r\n",
    '"',
    " vs ",
    " to ",
]
ANSWERS = [path.read_text("utf-8") for path in sorted([*(HERE / "answers").iterdir(), *EXAMPLES.glob("*.md")])]
WRITTEN = [(ROOT / f"tests/samples/{name}.md").read_text("utf-8") for name in ("drawings", "analyses")]
WRITTEN += [
    json.loads(line)["replies"][0] for line in (HERE / "explained/replies.jsonl").read_text("utf-8").splitlines()
]
BLOCKS = re.findall(r"(?s)```(?:drawing|analysis)\n.*?```", "\n".join(WRITTEN))
SLOW = 3


def formula(rng: random.Random, depth: int = 3) -> str:
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(ATOMS)
    if rng.random() < 0.3:
        return formula(rng, depth - 1) + rng.choice(SIGNS[:9]) + formula(rng, depth - 1)
    name = rng.choice(list(FUNCTIONS))
    count = rng.randint(FUNCTIONS[name].least, min(FUNCTIONS[name].most, 6))
    return f"{name}({','.join(formula(rng, rng.randrange(depth)) for _ in range(count))})"


def formula_case(rng: random.Random) -> dict:
    text = formula(rng)
    if rng.random() < 0.3:
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(SIGNS) + text[at + rng.randint(0, 2) :]
    return calculator(text, unit=rng.choice(["", "USD", "%"]), say=f"{{={text}}}", a=(2.5, "USD"), b=(0, "%"))


def places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spec_case(rng: random.Random) -> dict:
    template = rng.choice(list(builtin().values()))
    call = {
        "form": template.form,
        "template": template.name,
        "values": {one.name: one.value for one in template.inputs},
    }
    spec = copy.deepcopy(rng.choice([*SPECS.values(), call, template.spec({})]))
    for _ in range(rng.randint(0, 3)):
        spots = list(places(spec))
        (holder, key), (other, other_key) = rng.choice(spots), rng.choice(spots)
        value = copy.deepcopy(rng.choice([rng.choice(VALUES), other[other_key], prose(rng)]))
        if rng.random() < 0.15 and len(spots) > 9:
            del holder[key]
        else:
            holder[rng.choice(KEYS) if isinstance(holder, dict) and rng.random() < 0.2 else key] = value
    return spec


def prose(rng: random.Random) -> str:
    return "".join(rng.choices(WORDS, k=rng.randint(1, 12)))


def attempt(make: Callable[[random.Random], dict], seed: int) -> bool:
    """Takes one seeded case all the way to a file. Returns whether it passed its check."""
    rng = random.Random(seed)
    spec = make(rng)
    question = rng.choice([None, prose(rng)])
    context = Context(SOURCES, language=rng.choice([None, "ko", "zz-ZZ", "?"]))
    if spec.get("form") in forms.NAMES:
        json.dumps(draft_of(spec["form"], spec, context), allow_nan=False)
    try:
        widget = checked_against(unvouched(spec), Conversation(question), context) if question else check(spec, context)
    except SpecError as error:
        assert "could not be run" not in str(error) or "interrupted" in str(error), "the engine itself failed"
        return False
    json.dumps([payload(widget), widget.spec, widget.values, widget.say], allow_nan=False, ensure_ascii=False).encode()
    assert check(widget.spec, Context()) == widget
    markdown(widget), source_of(widget.spec)
    export(widget, rng.choice(FORMATS) if widget.form in ("table", "chart", "calculator") else "html")
    return True


def answer_attempt(seed: int) -> bool:
    """Damages the example answers, and feeds them in random pieces. The pieces must not change what is read."""
    rng = random.Random(seed)
    text = "\n".join(rng.sample(ANSWERS, rng.randint(1, 2)))
    for _ in range(rng.randint(0, 4)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*MARKS, prose(rng), formula(rng, 1)]) + text[at + rng.randint(0, 6) :]
    text = text[: rng.choice([None, rng.randint(1, len(text))])]
    cuts = sorted(rng.sample(range(len(text) + 1), min(len(text), 40)))
    found = []
    for pieces in ([text], [text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])]):
        composer = Composer(Context(language="en"), lambda block, written, widget: widget)
        for piece in pieces:
            composer.feed(piece)
            list(composer.work())
        composer.end()
        list(composer.work())
        is_whole = not composer.failed
        while part := composer.failed:
            composer.mend(part, None)
            list(composer.work())
        found.append((composer.answer.say, [widget.spec for _, widget in composer.answer.widgets]))
    assert found[0] == found[1], "the pieces changed the answer"
    return is_whole


def block_attempt(seed: int) -> bool:
    """Damages a drawing or an analysis, with words of its own and of others. One that passes must open again."""
    rng = random.Random(seed)
    opening, _, text = rng.choice(BLOCKS).partition("\n")
    words = re.findall(r"\w+|\W", text.removesuffix("```"))
    for _ in range(rng.randint(1, 3)):
        other = rng.choice(re.findall(r"\w+|[^\w`]", rng.choice(BLOCKS)))
        words[rng.randrange(len(words))] = rng.choice(
            ["", rng.choice(words), other, formula(rng, 1), rng.choice(SIGNS)]
        )
    try:
        widgets = [widget for _, widget in answer(f"{opening}\n{''.join(words)}\n```", with_orders()).widgets]
    except SpecError as error:
        assert "could not be run" not in str(error) or "interrupted" in str(error), "the engine itself failed"
        return False
    for widget in widgets:
        json.dumps([payload(widget), widget.spec, widget.values], allow_nan=False, ensure_ascii=False).encode()
        assert check(widget.spec, Context(has_passed=True)).compiled == widget.compiled
        markdown(widget), forms.get(widget.form).write(widget.spec)
    return True


def main(seconds: int = 600, first: int = 0) -> int:
    findings = set()
    kinds = {
        "formulas": partial(attempt, formula_case),
        "specs": partial(attempt, spec_case),
        "answers": answer_attempt,
        "drawings and analyses": block_attempt,
    }
    for name, run in kinds.items():
        end, passed = time.monotonic() + seconds, 0
        for seed in itertools.count(first):
            if time.monotonic() > end:
                break
            try:
                spent = time.process_time()
                passed += run(seed)
                assert time.process_time() - spent < SLOW, "slow"
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (frame.filename, frame.lineno) not in findings:
                    findings.add((frame.filename, frame.lineno))
                    print(
                        f"{name} {seed}:",
                        "".join(traceback.format_exception(error, limit=-3))[-700:],
                        flush=True,
                    )
        print(f"{name}: {seed - first:,} cases in {seconds} s, of which {passed:,} were valid", flush=True)
    print(f"{len(findings)} findings")
    if findings:
        raise SystemExit(1)
