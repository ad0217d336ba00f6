"""Delivery of checked rows to a component of a CopilotKit app's own, as an activity, which needs no second run."""

from flows.delivery.base import Delivery
from renderers.forms import component
from renderers.output import a2ui
from renderers.widget import Json, Widget


class ComponentDelivery(Delivery):
    """It shows no draft, since a component gets only rows that have passed."""

    def __init__(self, name: str, catalog: a2ui.Catalog | None, table: Delivery, *, can_follow: bool) -> None:
        """With no `catalog`, the app has a renderer for activities of this name."""
        super().__init__(table.stream, table.id, table.look)
        self._name, self._catalog, self._table, self._can_follow = name, catalog, table, can_follow

    def show(self, widget: Widget) -> str:
        kind, content = self._name, component.props(widget)
        if self._catalog:
            root = content | {"id": "root", "component": self._name}
            kind, content = a2ui.ACTIVITY, {"a2ui_operations": a2ui.surface_of(self._catalog, self.id, [root])}
        self.stream.activity(self.id, kind, content)
        self.outside = content if self._can_follow else None
        return ""

    def share(self, group: Json) -> None:
        self._table.share(group)
