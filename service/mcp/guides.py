"""What a host's model is told about writing widgets. The names are those that Open Intelligent UI's clients ask for."""

import json

from flows.prompting.prompts import RULES
from renderers import forms

_GUIDES = {
    "master-agent-playbook": ("How to answer with an interactive widget.", forms.NAMES),
    "svg-diagram-skill": ("How to answer with a diagram.", ("diagram", "custom")),
    "agent-skills-vol2": (
        "How to answer with a chart, map, 3D scene or simulation.",
        ("chart", "map", "scene", "custom"),
    ),
}
NAMES = tuple(_GUIDES)
PROMPTS = dict(zip(("create_widget", "create_svg_diagram", "create_visualization"), NAMES, strict=True))

_ADVICE = (
    "Call `render_answer` with Markdown that holds the blocks below. It checks and draws them; if it gives reasons, "
    "mend those and call it again. `assemble_document` takes an HTML fragment."
)


def listing() -> str:
    return json.dumps(NAMES)


def title(name: str) -> str:
    return _GUIDES[name][0]


def text(name: str) -> str:
    sections = (
        f"## {form.name}\n{form.summary}\n\n{form.guide}\n{form.advice}" for form in map(forms.get, _GUIDES[name][1])
    )
    return "\n\n".join([f"# {title(name)}", _ADVICE, RULES, *sections])
