"""What a client says that it can draw, and so how each form is delivered to it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from flows.delivery.a2ui import A2uiDelivery
from flows.delivery.base import Delivery, Look
from flows.delivery.component import ComponentDelivery
from flows.delivery.page import PageDelivery
from flows.delivery.sandbox import SandboxDelivery
from flows.delivery.stream import Stream
from flows.request import Request
from flows.store.transcript import FOR_DRAWING, SANDBOX_TOOL
from renderers import forms
from renderers.output.a2ui import Catalog


@dataclass(frozen=True)
class Client:
    look: Look
    is_page: bool = False
    has_sandbox: bool = False
    catalog: str | None = None
    """What it says of its A2UI catalog."""
    functions: Collection[str] = ()
    """Those of `recompute` and `showRows` that its sandbox has."""
    streams_text: bool = False
    """A CopilotKit app says that it redraws a paragraph as it grows."""
    components: Collection[object] = ()
    """Those of its own for whose activities it says that it has a renderer."""

    @classmethod
    def of(cls, request: Request, theme: Mapping[str, str]) -> "Client":
        catalogs = (
            one["value"] for one in request.context if one["description"].startswith("A2UI catalog capabilities")
        )
        told = " ".join(one["value"] for one in request.context if FOR_DRAWING.search(one["description"]))
        return cls(
            Look(theme, "dark" if request.options.get("scheme") == "dark" else "light"),
            bool(request.options.get("page")),
            any(tool["name"] == SANDBOX_TOOL for tool in request.tools),
            next(catalogs, None),
            re.findall(r"\b(?:recompute|showRows)\b", told),
            request.options.get("streamsText") is True,
            named if isinstance(named := request.options.get("components"), list) else (),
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
        catalog = None if self.catalog is None else Catalog.read(self.catalog)
        is_own, has_it = form not in forms.NAMES, catalog and form in catalog.own
        if is_own and (has_it or form in self.components):
            return ComponentDelivery(
                form, catalog if has_it else None, delivery, can_follow="showRows" in self.functions
            )
        if catalog and (is_own or form == "table"):
            return A2uiDelivery(catalog, otherwise=delivery)
        return delivery
