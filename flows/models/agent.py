"""Someone else's agent in the model's place, reached over AG-UI. `flows/agent` holds the conversation with it."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from urllib.parse import quote, urlsplit

import httpx2
import jiter
from pydantic_core import to_json

from flows.errors import Code, TurnError
from flows.models import history
from flows.models.base import Piece, Prompt, Text
from flows.models.remote import FIRST_WAIT
from flows.request import User, new_id
from renderers.widget import Json

log = logging.getLogger("touchable")

EVENT_BYTES = 100 * 2**20
"""The most that one event may have, and so the rows of one tool."""
TEXT = ("TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CHUNK")


class Unreached(TurnError):
    """The agent has surely not begun the run."""


class Agent:
    def __init__(self, url: str, token: str | None, timeout: float | None) -> None:
        self.name = f"agui:{urlsplit(url).hostname}"  # the rest of its address may hold a secret
        self._url, self._silence = url, timeout or FIRST_WAIT
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        # An agent may close an idle connection at any moment, and a run must never be sent twice.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        self._client = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(None, connect=10), limits=limits)

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return {"state": "ready"}

    async def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        """One question outside any thread, as `touchable doctor` asks."""
        text = "\n\n".join(map(history.text_of, prompt.messages))
        run = {"threadId": new_id(), "messages": [{"id": new_id(), "role": "user", "content": text}]}
        async for event in self.run(run, User("")):
            if event["type"] in TEXT:
                yield Text(event.get("delta") or "")

    async def run(self, given: Json, user: User) -> AsyncGenerator[Json, None]:
        """The events of one run, of which the last is RUN_FINISHED. Raises TurnError."""
        who = {"id": user.id, "groups": sorted(user.groups), "claims": user.claims}
        usual = {
            "runId": new_id(),
            "state": {},
            "tools": [],
            "context": [],
            "forwardedProps": {"touchable": {"user": who}},
        }
        headers = {
            "x-touchable-user": quote(user.id, "@|:+"),
            "x-touchable-groups": ",".join(quote(group, "@|:+") for group in sorted(user.groups)),
            "cookie": "",  # or the client would send one person's cookies with another's run
        }
        try:
            async with (
                asyncio.timeout(self._silence) as silence,
                self._client.sse(
                    self._url,
                    method="POST",
                    content=to_json(usual | given),
                    headers=headers,
                    max_event_size=EVENT_BYTES,
                ) as source,
            ):
                if (status := source.response.status_code) != 200:
                    failure = Unreached if status == 503 or 400 <= status < 500 else TurnError
                    raise failure(Code.AGENT_FAILED, f"it answered with HTTP status {status}")
                async for sent in source:
                    if not sent.data:
                        continue
                    silence.reschedule(asyncio.get_running_loop().time() + self._silence)
                    event = jiter.from_json(sent.data.encode())
                    if event["type"] == "RUN_ERROR":  # its words may hold a password or another person's data
                        log.warning("The agent's run failed: %.500s", event.get("message"))
                        raise TurnError(Code.AGENT_FAILED, "it reported an error, which is in the server's log")
                    yield event
                    if event["type"] == "RUN_FINISHED":
                        return
        except TimeoutError:
            raise TurnError(Code.MODEL_TIMEOUT, f"the agent was silent for {self._silence:g} s") from None
        except httpx2.SSEError as error:
            raise TurnError(Code.AGENT_FAILED, str(error)) from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise Unreached(Code.AGENT_FAILED, "it cannot be reached") from None
        except httpx2.HTTPError:
            raise TurnError(Code.AGENT_FAILED, "it broke off") from None
        except (ValueError, LookupError, TypeError):
            raise TurnError(Code.AGENT_FAILED, "it sent something that is no AG-UI event") from None
        raise TurnError(Code.AGENT_FAILED, "it broke off")
