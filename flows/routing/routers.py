"""The routers, each of which picks the form of an answer."""

import asyncio
import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from flows.errors import Code, TurnError
from flows.models.base import END_OF_THOUGHTS, Model, Prompt, Text
from flows.prompting import prompts
from flows.prompting.brief import Brief
from flows.routing.base import Route

if TYPE_CHECKING:
    import httpx2


class ModelRouter:
    name = "model"

    async def route(self, brief: Brief, forms: Mapping[str, str], model: Model) -> Route:
        pieces = [piece async for piece in model.write(Prompt(prompts.routing(brief, forms)))]
        if END_OF_THOUGHTS in pieces:
            pieces = pieces[pieces.index(END_OF_THOUGHTS) :]
        reply = "".join(piece.delta for piece in pieces if isinstance(piece, Text) and piece.kind == "answer")
        named = forms.keys() & set(re.findall(r"\w+", reply.casefold()))
        if len(named) != 1:
            raise TurnError(Code.ROUTER_BAD_REPLY)
        return Route(named.pop(), self.name)


class EmbeddedRouter:
    name = "embedded"

    async def route(self, brief: Brief, forms: Mapping[str, str], model: Model) -> Route:
        from flows.routing.classifier import classify  # NumPy is slow to import

        (form, second), sure = classify(brief.question, brief.previous_form)
        return Route(form, self.name, () if sure else (second,))


class JevRouter:
    name = "jev"
    TIMEOUT = 4.0
    """For both tries together. Jev answers within half a second, and the SDK alone would wait for thirty."""

    def __init__(self, key: str, base_url: str | None) -> None:
        from typesafe_sdk import AsyncTypeSafeClient, RetryPolicy

        self._client = AsyncTypeSafeClient(
            api_key=key,
            base_url=base_url,
            model="jev-latest",
            retry=RetryPolicy(max_retries=1, backoff_initial=0.1, timeout=self.TIMEOUT / 2),
            http_client=_jev_connections(),
        )

    async def route(self, brief: Brief, forms: Mapping[str, str], model: Model) -> Route:
        import typesafe_sdk as jev

        question = jev.Choice(instructions=prompts.ROUTE, criteria=dict(forms))
        try:
            async with asyncio.timeout(self.TIMEOUT):
                reply = await self._client.system_one({"conversation": prompts.recent(brief)}, {"form": question})
        except TimeoutError:
            raise TurnError(Code.ROUTER_TIMEOUT) from None
        except (jev.TypeSafeAuthenticationError, jev.TypeSafePermissionDeniedError):
            raise TurnError(Code.ROUTER_AUTH) from None
        except jev.TypeSafeRateLimitError:
            raise TurnError(Code.ROUTER_RATE_LIMITED) from None
        except jev.TypeSafeAPIResponseValidationError:
            raise TurnError(Code.ROUTER_BAD_REPLY) from None
        except jev.TypeSafeError:
            raise TurnError(Code.ROUTER_UNAVAILABLE) from None
        odds = reply.choices["form"].probabilities if "form" in reply.choices else {}
        if not (
            odds and odds.keys() <= forms.keys() and all(0 <= p <= 1 for p in odds.values()) and any(odds.values())
        ):
            raise TurnError(Code.ROUTER_BAD_REPLY)
        return Route(max(odds, key=odds.__getitem__), self.name)


@cache
def _jev_connections() -> "httpx2.AsyncClient":
    """One pool, so that a router for a visitor's key costs nothing to make."""
    import httpx2

    return httpx2.AsyncClient(timeout=JevRouter.TIMEOUT)
