"""The smallest real calls that show whether a model and a router work. Each raises TurnError if not."""

from flows.models.base import Model, Prompt
from flows.prompting import prompts
from flows.prompting.brief import Brief
from flows.routing.base import Router

_HELLO = Brief("Hello", "en", [{"role": "user", "content": "Hello"}])


async def try_model(model: Model) -> None:
    async for _ in model.write(Prompt(prompts.routing(_HELLO, prompts.summaries()))):
        pass


async def try_router(router: Router, model: Model) -> None:
    await router.route(_HELLO, prompts.summaries(), model)
