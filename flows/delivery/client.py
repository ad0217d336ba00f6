"""What a client says that it can draw, and so how each form is delivered to it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from flows.delivery.a2ui import A2uiDelivery
from flows.delivery.base import Delivery, Look
from flows.delivery.page import PageDelivery
from flows.delivery.sandbox import SandboxDelivery
from flows.delivery.stream import Stream
from flows.request import Request
from flows.store.transcript import FOR_DRAWING, SANDBOX_TOOL
from renderers.output.a2ui import Catalog

RECOMPUTE = re.compile(r"\brecompute\b")


@dataclass(frozen=True)
class Client:
    look: Look
    is_page: bool = False
    has_sandbox: bool = False
    catalog: str | None = None
    """What it says of its A2UI catalog."""
    can_recompute: bool = False
    """Its sandbox has the function through which a control reaches the server."""
    streams_text: bool = False
    """A CopilotKit app says that it redraws a paragraph as it grows."""

    @classmethod
    def of(cls, request: Request, theme: Mapping[str, str]) -> "Client":
        catalogs = (
            one["value"] for one in request.context if one["description"].startswith("A2UI catalog capabilities")
        )
        return cls(
            Look(theme, "dark" if request.options.get("scheme") == "dark" else "light"),
            bool(request.options.get("page")),
            any(tool["name"] == SANDBOX_TOOL for tool in request.tools),
            next(catalogs, None),
            any(RECOMPUTE.search(one["value"]) for one in request.context if FOR_DRAWING.search(one["description"])),
            request.options.get("streamsText") is True,
        )

    @property
    def is_copilotkit(self) -> bool:
        return not self.is_page and (self.has_sandbox or self.catalog is not None)

    @property
    def typesets(self) -> bool:
        """Our page and CopilotKit typeset `$$…$$`. Any other client gets maths as the model wrote it."""
        return self.is_page or self.is_copilotkit

    @property
    def takes_whole_paragraphs(self) -> bool:
        return self.is_copilotkit and not self.streams_text

    def delivery(self, form: str, stream: Stream, widget_id: str) -> Delivery:
        if self.is_page:
            return PageDelivery(stream, widget_id, self.look)
        delivery = (SandboxDelivery if self.has_sandbox else Delivery)(stream, widget_id, self.look)
        if form == "table" and self.catalog is not None:
            return A2uiDelivery(Catalog.read(self.catalog), otherwise=delivery)
        return delivery
