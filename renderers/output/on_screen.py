"""A table or a chart as a person left it, so that what is saved is what was on screen."""

from dataclasses import replace

from renderers.formulas import engine
from renderers.widget import Json, Widget

GRIDS = ("table", "chart")


def as_left(widget: Widget, state: Json) -> Widget:
    """Its view has the rows that the search and the filters leave, in the order of the sort. Its spec keeps all."""
    if widget.form not in GRIDS:
        return widget
    view = widget.compiled | ({"totals": state["totals"]} if isinstance(state.get("totals"), bool) else {})
    if asked := {key: state[key] for key in ("sort", "search", "filters") if state.get(key)}:
        order = engine.rows_in_view(view["columns"], view["rows"], asked)
        view |= {"rows": [view["rows"][at] for at in order], "rearranged": order != list(range(len(view["rows"])))}
    return replace(widget, compiled=view)
