"""Delivery of a table through A2UI, unless the app's catalog would draw it badly."""

from flows.delivery.base import Delivery
from renderers import check
from renderers.language import pick
from renderers.output import a2ui
from renderers.widget import Context, Json, Widget


class A2uiDelivery(Delivery):
    shows_drafts = True

    def __init__(self, catalog: a2ui.Catalog, otherwise: Delivery) -> None:
        super().__init__(otherwise.stream, otherwise.id, otherwise.look)
        self._catalog = catalog
        self._otherwise = otherwise

    def draft(self, form: str, partial: Json, context: Context) -> None:
        draft = check.draft_of(form, partial, context)
        # After Stop the draft stays on show, and A2UI has no badge for it.
        mark = pick(draft["language"], en="(unfinished)", ko="(미완성)")
        view = draft["draft"] | {"title": f"{draft['draft'].get('title', '')} {mark}".strip()}
        if view.get("rows") and not self._send(view, draft["language"], chart=False):
            self._otherwise.draft(form, partial, context)

    def withdraw(self) -> None:
        super().withdraw()
        self._otherwise.withdraw()

    def show(self, widget: Widget) -> str:
        """A2UI has no totals and no boxes to tick, so a table with those goes the other way if that can draw."""
        view = widget.compiled
        needs_frame = self._otherwise.shows_drafts and (view["totals"] or "tick" in (view["takes"] or ()))
        if needs_frame:
            super().withdraw()
        drawn = not needs_frame and self._send(view, widget.language, chart=bool(view["plotted"]))
        self.shown = None
        return "" if drawn else self._otherwise.show(widget)

    def follow(self, following: Json) -> None:
        self._otherwise.follow(following)

    def share(self, group: Json) -> None:
        self._otherwise.share(group)

    def _send(self, view: Json, language: str, *, chart: bool) -> bool:
        """A table that outgrows the catalog as it streams goes the other way from then on."""
        operations = not self._otherwise.shown and a2ui.operations(self._catalog, self.id, view, language, chart=chart)
        if not operations:
            super().withdraw()
        elif operations != self.shown:
            self.shown = operations
            self.stream.activity(self.id, a2ui.ACTIVITY, {"a2ui_operations": operations})
        return bool(operations)
