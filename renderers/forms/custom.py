"""The `custom` form: free-form HTML, CSS and JavaScript, for whatever fits no spec."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Annotated

import quickjs
from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.bundles import bundle
from renderers.forms import editing, libraries, notation
from renderers.forms.base import POLICY, UNLISTED, Built, Form, Label, Spec
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.formulas.parser import FormulaError
from renderers.graph.links import Links, without_stale
from renderers.language import pick
from renderers.quantities import literals
from renderers.widget import Context, Json, Scope, SpecError, Widget

ORDER = ("initialHeight", "placeholderMessages", "css", "html", "jsFunctions", "jsExpressions")
MIN_HEIGHT, MAX_HEIGHT = 40, 1600
FOOTER = 46
MAX_CODE = 200_000
VIEWPORT_HEIGHT = re.compile(r"(?<=[\s:(,])(\d{1,3}(?:\.\d{1,4})?)[dsl]?vh\b")
NAMES_A_HOST = re.compile(r"(?i)<(?:link|i?frame|object|embed)\b")
"""No policy lets these load, but a browser may look up their host first, and a host's name can carry data."""
PARSED = "parsed, and nothing was run"

Code = Annotated[str, Field(max_length=MAX_CODE)]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Custom(Spec):
    """A widget that the model writes itself. Only its syntax and its libraries are checked."""

    title: Annotated[str, Field(max_length=200), UNLISTED] = ""
    """Names a saved file. By default, the first heading does."""
    reads: Annotated[list[Label], Field(max_length=40), UNLISTED] = Field([])
    """The calculators' values that its script is given."""
    initialHeight: float = 400
    """Pixels to keep for it until it can be measured. `100vh` means this height."""
    placeholderMessages: Annotated[
        list[Annotated[str, Field(max_length=200)]], Field(max_length=20, default_factory=list)
    ]
    """Shown in turn while it is written."""
    css: Code = ""
    """Its style sheet, on top of the design tokens."""
    html: Annotated[Code, Field(min_length=1)]
    """The body's content."""
    jsFunctions: Code = ""
    """Declarations."""
    jsExpressions: Annotated[list[Code], Field(max_length=100, default_factory=list), BeforeValidator(_listed)]
    """Statements, run in order once all else is there."""


class CustomView(TypedDict):
    title: str
    height: int
    css: str
    html: str
    script: str
    held: Json
    reads: list[dict[str, str]]
    """The `name` by which each value is held, its `key` for the script, and its `unit`."""


class CustomForm(Form[Custom]):
    name = "custom"
    summary = "A simulation, game, algorithm animation or other interactive thing that no other form can show."
    guide = """\
```custom
# Dice
height: 140
<style>output{font-size:40px}</style>
<button id="roll">Roll</button> <output id="face"></output>
<script>roll.onclick=()=>{face.value=Math.ceil(Math.random()*6)}</script>
```
The body is HTML, for what no other form can show: a game, a simulation. It is 360 to 760 px wide and has no network. \
localStorage is kept. With `reads: a, b`, `onValues(({a,b})=>…)` follows a calculator's values, but none from data."""
    advice = (
        "Give it a heading, and pad it 16px. No alerts. Globals: THREE (with THREE.OrbitControls), Chart, "
        "d3; sendPrompt(text) asks the assistant, only from a click. Buttons and inputs are styled already. For light "
        "and dark, colour only with var(--text), --muted, --surface, --subtle, --border, --accent, --danger, --success "
        "and --series-1 to 8; on a canvas, token('accent'). Label every control, and support keys and touch."
    )
    options = ("height", "reads")
    model = Custom
    is_code = True
    view = CustomView
    policy = POLICY.replace("script-src", "script-src 'unsafe-eval'")

    def read(self, block: Block, context: Context) -> Json:
        height = literals.read((block.option("height") or "400").removesuffix("px").strip())
        if not height:
            raise SpecError("height: should be a number of pixels.")
        waiting = [block.title] if block.title else []
        shown = {"initialHeight": height.value, "placeholderMessages": waiting, "css": "", "html": block.body}
        return {"reads": block.listed("reads")} | shown

    def write(self, spec: Json) -> Block:
        script = "\n;".join(filter(None, [spec.get("jsFunctions"), *spec.get("jsExpressions", ())]))
        parts = [
            spec.get("css") and f"<style>{spec['css']}</style>",
            spec["html"],
            script and f"<script>{script}</script>",
        ]
        height, reads = f"{spec.get('initialHeight', 400):g}", notation.listing(spec.get("reads"))
        return Block.of(spec, filter(None, parts), height=height, reads=reads)

    def items(self, block: Block) -> list[Item]:
        return [Item("HTML", block.body)] if block.body else []

    def edited(self, old: Block, new: Block) -> Block:
        return editing.edited(old, new, self.items)

    def build(self, spec: Custom, context: Context) -> Built:
        shown = _shown(spec.model_dump())
        script = _script(spec)
        pieces = [script.functions, *script.expressions]
        links = Links(spec.held, context, is_trusted=False)
        reads, spec.held = _reads(spec.reads, links), links.held
        view = CustomView(
            title=spec.title or _Outline(spec.html).heading,
            height=shown["initialHeight"],
            css=shown["css"],
            html=shown["html"],
            script=script.prelude + "\n;".join(pieces),
            held=links.values,
            reads=reads,
        )
        scope = Scope(view["title"], links.nodes, {}, {"inputs": {}, "held": links.values})
        return Built(view, view["height"] + FOOTER, scopes=[scope] if reads else [])

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        return spec | {"held": without_stale(spec.get("held", {}), stale[0])}

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        shown = _shown(_in_order(partial))
        height = shown.get("initialHeight", 400)
        draft = {"height": height, "placeholders": shown.get("placeholderMessages", [])}
        return draft | {key: shown[key] for key in ("css", "html") if key in shown}, height + FOOTER

    def markdown(self, widget: Widget) -> str:
        english = "This answer is an interactive widget, which this chat cannot run. Its text:"
        lead = pick(
            widget.language, en=english, ko="이 채팅에서는 실행할 수 없는 위젯입니다. 담긴 글은 다음과 같습니다."
        )
        lines = [markup.escape(line) for line in "".join(_Outline(widget.spec["html"]).text).split("\0")]
        return lead + "\n\n" + "\n".join(f"- {line}" for line in lines if line)


def _reads(written: list[str], links: Links) -> list[dict[str, str]]:
    """The script knows `[Loan].rate` as `rate`."""
    names = {re.sub(r"[][]", "", name) for name in written}
    keys = {name.rpartition(".")[2]: name for name in sorted(names)}
    if len(keys) < len(names):
        raise SpecError("reads: two of these end in the same name. Give one another name in its calculator.")
    try:
        return [{"key": key, "name": name, "unit": links.value_of(name).unit} for key, name in keys.items()]
    except FormulaError as error:
        raise SpecError(f"reads: {error}") from None


def fragment_page(spec: Json) -> tuple[str, str]:
    """The head and body of a document that is only this widget. Its HTML stands as written, unless it imports."""
    custom = Custom.model_validate(_without_form(spec))
    shown, script = _shown(custom.model_dump()), _script(custom)
    # Its scripts run after the libraries, and must not also run in place.
    html = re.sub(r"(?i)<script\b", '<script type="text/plain"', shown["html"])
    imports = re.search(r"\bimport\b", custom.html)
    code = (script.prelude + (script.functions if imports else "")).replace("</script", "<\\/script")
    tag = f"<script>{code}</script>"
    return f"<style>{bundle('custom-kit.css')}{shown['css']}</style>", html + tag if imports else tag + custom.html


def _without_form(spec: Json) -> Json:
    return {key: spec[key] for key in ORDER if spec.get(key) is not None}


def _in_order(partial: Json) -> Json:
    """What may be shown of a half-written spec: a field waits for those before it, and only HTML shows in part."""
    ready: Json = {}
    for key, kind in zip(ORDER, (int | float, list, str, str), strict=False):
        unfinished = key == next(reversed(partial), None)
        if not isinstance(partial.get(key), kind) or (unfinished and key != "html"):
            break
        ready[key] = partial[key]
    if "html" in ready and unfinished:
        ready["html"] = ready["html"][: ready["html"].rfind(">") + 1]
    return ready


def _shown(fields: Json) -> Json:
    """The fields before the script. `vh` becomes pixels, since the frame's height follows its content."""
    shown = {key: fields[key] for key in ORDER[:4] if key in fields}
    if shown:
        height = shown["initialHeight"] = round(max(MIN_HEIGHT, min(MAX_HEIGHT, shown["initialHeight"])))
        for key in shown.keys() & {"css", "html"}:
            shown[key] = VIEWPORT_HEIGHT.sub(lambda match: f"{float(match[1]) * height / 100:g}px", shown[key])
    if "html" in shown:  # a refresh is a navigation, which names a host too
        shown["html"] = re.sub(r"(?i)http-equiv", "data-equiv", NAMES_A_HOST.sub("<meta", shown["html"]))
    return shown


@dataclass(frozen=True)
class _Script:
    prelude: str
    functions: str
    expressions: list[str]


def _script(spec: Custom) -> _Script:
    """Checks the syntax of every piece, and gathers the libraries that they need."""
    needed = libraries.named_in("html", spec.html) | libraries.named_in("css", spec.css)
    declared = [("jsFunctions", spec.jsFunctions), *(("html", code) for code in _Outline(spec.html).scripts)]
    run = [(f"jsExpressions[{index}]", code) for index, code in enumerate(spec.jsExpressions)]
    pieces = []
    for field, written in [*declared, *run]:
        code, used = libraries.link(field, written)
        needed |= used
        if fault := _syntax_error(code):
            code = f"(async () => {{{code}\n}})()"
            if "await" not in written or _syntax_error(code):
                raise SpecError(f"{field}: {fault}.")
            if field == "jsFunctions":
                raise SpecError("jsFunctions: `await` may stand only inside an async function.")
        pieces.append(code)
    if fault := _syntax_error("\n;".join(pieces)):
        raise SpecError(f"jsExpressions: together with jsFunctions, {fault}.")
    prelude = "".join(bundle(name) for name in ["custom-kit.js", *sorted(libraries.BUNDLES[name] for name in needed)])
    return _Script(prelude, "\n;".join(pieces[: len(declared)]), pieces[len(declared) :])


def _syntax_error(code: str) -> str | None:
    """A script is parsed whole before its first statement runs, and here that statement ends it."""
    engine = quickjs.Context()
    engine.set_memory_limit(64 << 20)
    try:
        engine.eval(f"{{throw '{PARSED}'}}{code}".replace("\0", " "))
    except quickjs.JSException as error:
        message = str(error)
    line = re.search(r"<input>:(\d+)", message)
    return None if message.startswith(PARSED) else message.partition("\n")[0] + (f" on line {line[1]}" if line else "")


class _Outline(HTMLParser):
    """The inline scripts, the first heading and the text of some HTML. A NUL in the text ends a block."""

    INLINE = frozenset(["a", "b", "code", "em", "i", "strong", "sub", "sup", "tspan", "u"])

    def __init__(self, html: str) -> None:
        super().__init__()
        self.scripts: list[str] = []
        self.text: list[str] = []
        self.heading = ""
        self._within = ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        runs = tag != "script" or dict(attrs).get("type") in (None, "module", "text/javascript")
        if tag not in self.INLINE:
            self._within = tag if runs else "style"
            self.text.append(" " if tag in ("span", "td", "th", "input", "small") else "\0")

    def handle_endtag(self, tag: str) -> None:
        if tag not in self.INLINE:
            self._within = ""
            self.text.append(" " if tag in ("span", "td", "th", "input", "small") else "\0")

    def handle_data(self, data: str) -> None:
        if self._within == "script":
            self.scripts.append(data)
        elif self._within != "style":
            self.text.append(data)
            if self._within in ("h1", "h2", "h3") and not self.heading:
                self.heading = data.strip()[:200]


FORM = CustomForm()
