"""What the `table` and `chart` forms do alike."""

from collections.abc import Collection, Sequence

from renderers import markup
from renderers.forms import grid, grid_edits, outlining
from renderers.forms.base import Form, S
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.outline import Piece
from renderers.widget import Cell, Json, Source, Widget


class GridForm(Form[S]):
    sheets = "rows"

    def markdown(self, widget: Widget) -> str:
        return "\n\n".join([*map(markup.escape, outlining.fit_notes(widget)), grid.markdown(widget)])

    def outline(self, widget: Widget) -> list[Piece]:
        return outlining.of_grid(widget)

    def source(self, spec: Json) -> Source:
        return grid.source(spec)

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        return grid.moved(spec, given, stale[0])

    def on_screen(self, widget: Widget, state: Json) -> Widget:
        return grid.on_screen(widget, state)

    def cells(self, widget: Widget) -> list[Sequence[Cell]]:
        return grid.cells(widget)

    def items(self, block: Block) -> list[Item]:
        return grid_edits.items(block)

    def edited(self, old: Block, new: Block) -> Block:
        return grid_edits.edited(old, new)
