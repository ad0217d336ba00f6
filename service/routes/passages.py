"""Opens the passage that a citation names."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from flows.errors import Code, TurnError
from flows.supply.documents import Documents
from renderers.passage import spans
from renderers.widget import Json
from service.run_input import is_id
from sources.workers import Unavailable

router = APIRouter()


class Cited(BaseModel):
    key: str = Field(pattern=r"^[a-z0-9]{1,20}$")
    file: str = Field(max_length=4000)
    quotes: list[Annotated[str, Field(max_length=2000)]] = Field([], max_length=100)
    place: str = Field("", max_length=8000)
    """As the footnote gives it. It tells apart the same words on two pages."""
    thread: str | None = None
    """The thread that the file was attached to, if it was."""


@router.post("/passages/open")
def open_passage(cited: Cited, request: Request, response: Response) -> Json:
    """The passage in pieces, of which every second one is quoted. The caller's groups are those of this request."""
    assistant, user = request.app.state.assistant, request.state.user
    thread = None
    if user.name and cited.thread and is_id(cited.thread):
        with suppress(TurnError):  # the team's documents need no thread
            thread = assistant.threads.find(user.name, cited.thread)
    documents = next(one for one in assistant.suppliers if isinstance(one, Documents))
    try:
        found = list(documents.passages(user, thread, cited.file, cited.key))
    except Unavailable as error:
        raise TurnError(Code.SERVER_BUSY, str(error)) from None
    if not found:
        raise TurnError(Code.PASSAGE_GONE)
    passage = next((same for same in found if cited.place in (same.place("en"), same.place("ko"))), found[0])
    edges = [0]
    for start, end in sorted(span for quote in cited.quotes for span in spans(quote, passage.text)):
        edges += [max(start, edges[-1]), max(end, edges[-1])]
    response.headers["cache-control"] = "no-store"
    pieces = [passage.text[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]
    return {"file": passage.file, "page": passage.page, "heading": passage.heading, "pieces": pieces}
