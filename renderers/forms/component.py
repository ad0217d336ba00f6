"""A component of the app's own. Its block is a table in all but how it is drawn, so any client can show it as one."""

from renderers.forms import grid
from renderers.forms.base import Part
from renderers.quantities import formatting
from renderers.widget import Cell, Json, Source, SpecError, Widget


class Drawn(Part):
    """Kept in the table's spec, so that a stored answer needs no declaration."""

    name: str
    columns: list[str]


def require_fit(drawn: Drawn, shown: Source, *, is_plain: bool) -> None:
    """A component takes each row for a record, and cannot say that some are missing."""
    if not is_plain:
        raise SpecError(f"{drawn.name}: it takes plain rows, with no `by`, subtotals or sections.")
    if shown.cut:
        raise SpecError(f"{drawn.name}: there are more than {len(shown.rows):,} rows. Group them, or give a LIMIT.")
    for column in drawn.columns:
        grid.place_of(drawn.name, column, shown, "this block")


def layout(widget: Widget) -> Json:
    """The component's name, the place of each of its columns, and where its rows came from."""
    drawn, told = widget.spec["component"], widget.spec.get("source", {})
    shown = Source(widget.spec["columns"], ())
    origin = grid.credit({"origin": told["origin"]}, widget.language) if told.get("origin") else ""
    return {
        "name": drawn["name"],
        "places": {column: grid.place_of("", column, shown) for column in drawn["columns"]},
        "source": grid.recalled(widget.language) if told.get("recalled") else origin,
    }


def props(widget: Widget) -> Json:
    """What the component is given. `propsOf` in web/src/grid/component.ts gives the same once a control has moved."""
    view, laid = widget.compiled, layout(widget)

    def cell(value: Cell, column: grid.ColumnView) -> Json:
        unit, is_bare = column["unit"], column["plain"] and value is not None
        text = str(value) if is_bare else formatting.show(value, unit, widget.language, column["digits"])
        return {"value": value, "text": text, "unit": unit}

    rows = [{name: cell(row[at], view["columns"][at]) for name, at in laid["places"].items()} for row in view["rows"]]
    return {"title": view["title"], "rows": rows, "source": laid["source"]}
