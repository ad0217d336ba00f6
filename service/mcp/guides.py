"""What a host's model is told about writing widgets. The names are those that Open Intelligent UI's clients ask for."""

import json
from collections.abc import Iterable

from flows.prompting.prompts import RULES
from renderers import forms

_GUIDES = {
    "master-agent-playbook": ("How to answer with an interactive widget.", forms.NAMES),
    "svg-diagram-skill": ("How to answer with a diagram.", ("diagram", "drawing", "custom")),
    "agent-skills-vol2": (
        "How to answer with a chart, map, 3D scene or simulation.",
        ("chart", "map", "scene", "drawing", "custom"),
    ),
}
NAMES = tuple(_GUIDES)
PROMPTS = dict(zip(("create_widget", "create_svg_diagram", "create_visualization"), NAMES, strict=True))

_ADVICE = (
    "Call `render_answer` with Markdown that holds the blocks below. It checks and draws them; if it gives reasons, "
    "mend those and call it again. `assemble_document` takes an HTML fragment."
)
_OVERVIEW = """\
Checks and draws a whole answer: Markdown prose with interactive widgets. A widget is a fenced block named after its \
form. Never do arithmetic: write each result in prose as {=formula}, an Excel formula over the blocks' names.

```calculator
# Paint for a room
area = 42 | Wall area (m²)
price = 18 | Price a litre (USD)
cost = area/8*price | Cost (USD)
```
It costs {=cost}.

```chart
# Sales
type: bar
Region | Sales (USD)
East | 120
West | 90
```

Each form has its own lines and options, so call `read_guide` before you first write one. If the check gives \
reasons, mend those and call again. The forms:"""


def listing() -> str:
    return json.dumps(NAMES)


def title(name: str) -> str:
    return _GUIDES[name][0]


def text(name: str) -> str:
    return "\n\n".join([f"# {title(name)}", _ADVICE, of_forms(_GUIDES[name][1])])


def of_forms(names: Iterable[str]) -> str:
    sections = (f"## {form.name}\n{form.summary}\n\n{form.guide}\n{form.advice}" for form in map(forms.get, names))
    return "\n\n".join([RULES, *sections])


def overview() -> str:
    """What `render_answer` says of itself. Some hosts cut a tool's description at 2,048 characters."""
    return "\n".join([_OVERVIEW, *(f"- {name}: {forms.get(name).summary}" for name in forms.NAMES)])
