"""Shapes an answer for whatever the client says that it can draw."""

from collections.abc import Mapping

from flows.delivery.a2ui import A2uiDelivery
from flows.delivery.base import Delivery, Look
from flows.delivery.page import PageDelivery
from flows.delivery.sandbox import SandboxDelivery
from flows.delivery.sandbox_tool import SandboxToolDelivery
from flows.delivery.stream import Stream
from flows.request import Request
from flows.store.transcript import SANDBOX_TOOL
from renderers.output.a2ui import Catalog


def negotiate(request: Request, form: str, stream: Stream, answer_id: str, theme: Mapping[str, str]) -> Delivery:
    look = Look(theme, "dark" if request.options.get("scheme") == "dark" else "light")
    if request.options.get("page"):
        return PageDelivery(stream, answer_id, look)
    kind = Delivery
    if any(tool["name"] == SANDBOX_TOOL for tool in request.tools):
        kind = SandboxToolDelivery if form == "custom" else SandboxDelivery
    delivery = kind(stream, answer_id, look)
    for entry in request.context:
        if form == "table" and entry["description"].startswith("A2UI catalog capabilities"):
            return A2uiDelivery(Catalog.read(entry["value"]), otherwise=delivery)
    return delivery
