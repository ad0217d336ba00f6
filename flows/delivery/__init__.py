"""Shapes an answer for whatever the client says that it can draw."""

from collections.abc import Mapping

from flows.delivery.base import Delivery
from flows.delivery.page import PageDelivery
from flows.request import Request
from flows.stream import Stream


def negotiate(request: Request, stream: Stream, answer_id: str, theme: Mapping[str, str]) -> Delivery:
    if request.options.get("page"):
        return PageDelivery(stream, answer_id)
    return Delivery(stream, answer_id)
