"""A stored thread as the events that draw it again in an app, whose own copy may have gone with a restart."""

from ag_ui.core import RunAgentInput
from fastapi import APIRouter, Request, Response

from flows.delivery.client import Client
from flows.events import APPROVAL
from service import run_input
from service.agui import wire
from service.routes.threads import Id, Owner, Running, Store, shown

router = APIRouter(prefix="/threads")


@router.post("/{thread_id:path}/connect")
def restore(
    request: Request, store: Store, owner: Owner, thread_id: Id, running: Running, sent: RunAgentInput
) -> Response:
    """The body says what the app can draw, as a run's does. While a turn runs, only the app has its events."""
    if running:
        return Response(status_code=204)
    client = Client.of(run_input.request_of(sent, request.state.user), request.app.state.assistant.theme)
    thread, run = shown(store.find(owner, thread_id), client), {"threadId": thread_id, "runId": sent.run_id}
    messages = [message for message in thread["messages"] if not run_input.is_press(message)]
    events = [
        {"type": "RUN_STARTED", **run},
        {"type": "STATE_SNAPSHOT", "snapshot": thread["state"]},
        {"type": "MESSAGES_SNAPSHOT", "messages": messages},
        *({"type": "CUSTOM", "name": APPROVAL, "value": record} for record in thread["approvals"].values()),
        {"type": "RUN_FINISHED", **run},
    ]
    return Response(b"".join(map(wire.encode, events)), headers=wire.HEADERS)
