"""The smallest real calls that show whether a model and a router work. Each raises TurnError if not."""

from contextlib import suppress

from flows.models.base import Brief, Declined, Model, Router
from flows.prompting import prompts

_HELLO = Brief("Hello", "en", [{"role": "user", "content": "Hello"}])


async def try_model(model: Model) -> None:
    with suppress(Declined):
        await model.pick(_HELLO, prompts.summaries())


async def try_router(router: Router, model: Model) -> None:
    with suppress(Declined):
        await router.route(_HELLO, prompts.summaries(), model)
