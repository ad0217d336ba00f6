"""Turns the settings into the parts that answer. They never change because something failed."""

from collections.abc import Mapping
from dataclasses import replace

from dotenv import load_dotenv
from starlette.datastructures import State

from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.models.agent import Agent
from flows.models.base import Model, Prompt
from flows.models.hosted import HostedModel
from flows.models.local.full import LocalModel
from flows.models.named import NamedModel
from flows.models.remote import Limits
from flows.routing.base import Router
from flows.routing.routers import EmbeddedRouter, JevRouter, ModelRouter
from flows.store.database import Database
from flows.store.threads import Threads
from service import model_choice
from service.model_choice import Choice
from service.settings import Settings, is_key
from service.team.lookup import open_team
from sources import temporary


def build(settings: Settings, patience: float | None = None) -> Assistant:
    temporary.clear_abandoned()
    team = open_team(settings.config, patience)
    return Assistant(
        threads=Threads(open_database(settings), settings.keep_days),
        model=open_model(settings),
        router=open_router(settings),
        history_characters=settings.history_characters,
        instructions=team.instructions,
        templates=team.templates,
        suppliers=team.suppliers,
        theme=team.tokens,
        page=team.page_config(),
    )


def open_database(settings: Settings) -> Database:
    database = Database(settings.database_url)
    database.migrate()
    return database


def open_model(settings: Settings) -> Model | None:
    """The one that the settings name, or else the one that was chosen on this machine."""
    if name := settings.model_name:
        key = settings.openai_key.get_secret_value() if settings.openai_key else None
        is_openai = settings.openai_url or "/" not in name.removeprefix("openai/")
        return _open(name, settings.openai_url, key if is_openai else None, settings)
    choice = model_choice.load()
    return _open(choice.model, choice.url, choice.key, settings) if choice else None


def _open(name: str, url: str | None, key: str | None, settings: Settings) -> Model:
    if name.startswith("agui:"):
        token = settings.agent_token.get_secret_value() if settings.agent_token else None
        return Agent(name.removeprefix("agui:"), token, settings.model_timeout)
    if name.startswith("local:"):
        return LocalModel(name.removeprefix("local:"), settings.max_tokens)
    limits = Limits(settings.max_tokens, settings.model_timeout, settings.model_options)
    if url or "/" not in (name := name.removeprefix("openai/")):
        return HostedModel(name, key, url, limits)
    if env_file := Settings.model_config["env_file"]:  # LiteLLM reads the provider's key from the environment
        load_dotenv(str(env_file), encoding="utf-8-sig")
    return NamedModel(name, limits, {"api_key": key} if key else None)


async def choose(choice: Choice, settings: Settings) -> None:
    """Keeps the choice, unless its first call fails."""
    if choice.needs_a_trial:
        model = _open(choice.model, choice.url, choice.key, settings)
        async for _ in model.write(Prompt([{"role": "user", "content": "Say OK."}])):
            pass
    model_choice.save(choice)


def current(state: State) -> Assistant:
    """The app's assistant. It follows the person's choice of a model, wherever they made it."""
    if model_choice.is_open(state.settings) and (choice := model_choice.load()) != state.choice:
        state.choice, state.assistant = choice, replace(state.assistant, model=open_model(state.settings))
    assistant: Assistant = state.assistant
    return assistant


def open_router(settings: Settings) -> Router:
    if settings.router_name == "jev" and settings.jev_key:
        return JevRouter(settings.jev_key.get_secret_value(), settings.jev_url)
    return ModelRouter() if settings.router_name == "model" else EmbeddedRouter()


def for_visitor(assistant: Assistant, settings: Settings, headers: Mapping[str, str]) -> Assistant:
    """The assistant for one request, with the visitor's keys in place of the operator's."""
    openai_key, jev_key = headers.get("x-openai-api-key"), headers.get("x-jev-api-key")
    keys = [key for key in (openai_key, jev_key) if key is not None]
    if keys and not settings.visitor_keys:
        raise TurnError(Code.FORBIDDEN, "this server takes no visitors' keys; TOUCHABLE_VISITOR_KEYS allows them")
    if not all(map(is_key, keys)):
        raise TurnError(Code.invalid_keys)
    if headers.get("x-jev-provider", "typesafe") != "typesafe":  # another provider's key must not go to TypeSafe
        raise TurnError(Code.invalid_keys, "the router takes only a key from TypeSafe")
    if openai_key and isinstance(assistant.model, HostedModel):
        assistant = replace(assistant, model=assistant.model.with_key(openai_key))
    elif settings.lacks_key:
        raise TurnError(Code.credentials_required)
    return replace(assistant, router=JevRouter(jev_key, settings.jev_url)) if jev_key else assistant
