"""Turns the settings into the parts that answer. They never change because something failed."""

from collections.abc import Mapping
from dataclasses import replace

from dotenv import load_dotenv

from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.models.base import Model
from flows.models.hosted import HostedModel
from flows.models.local.full import LocalModel
from flows.models.named import NamedModel
from flows.models.remote import Limits
from flows.routing.base import Router
from flows.routing.routers import EmbeddedRouter, JevRouter, ModelRouter
from flows.store.database import Database
from flows.store.threads import Threads
from service.settings import Settings, is_key
from service.team.team import open_team


def build(settings: Settings) -> Assistant:
    team = open_team(settings.config)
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
    name = settings.model_name
    if name is None:
        return None
    if name.startswith("local:"):
        return LocalModel(name.removeprefix("local:"), settings.max_tokens)
    limits = Limits(settings.max_tokens, settings.model_timeout, settings.model_options)
    key = settings.openai_key.get_secret_value() if settings.openai_key else None
    if settings.openai_url:
        return HostedModel(name, key, settings.openai_url, limits)
    if "/" not in (name := name.removeprefix("openai/")):
        return HostedModel(name, key, None, limits)
    if env_file := Settings.model_config["env_file"]:  # LiteLLM reads the provider's key from the environment
        load_dotenv(str(env_file), encoding="utf-8-sig")
    return NamedModel(name, limits)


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
