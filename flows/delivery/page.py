"""Delivery to the built-in page, which has each form's runtime cached and needs only the compiled spec."""

from flows.delivery.base import Delivery
from renderers import check
from renderers.widget import Context, Json, Widget

ACTIVITY = "touchable-widget"


class PageDelivery(Delivery):
    shows_drafts = keeps_place = True

    def draft(self, form: str, partial: Json, context: Context) -> None:
        if (draft := check.draft_of(form, partial, context)) != self.shown:
            self.shown = draft
            self.stream.activity(self.id, ACTIVITY, draft)

    def withdraw(self) -> None:
        if self.shown:
            self.shown = None
            self.stream.activity(self.id, ACTIVITY, {"removed": True})

    def show(self, widget: Widget) -> str:
        self.shown = None
        self.stream.activity(self.id, ACTIVITY, check.payload(widget))
        return ""

    def lose(self, note: str) -> str:
        self.shown = None
        self.stream.activity(self.id, ACTIVITY, {"removed": True, "note": note})
        return ""
