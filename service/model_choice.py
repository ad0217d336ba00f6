"""The model that a person chose for their own machine, in the page or the terminal. Any setting overrides it."""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import Self

import httpx
import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from flows.errors import Code, TurnError
from flows.models.local.full import DOWNLOAD_GB, RECOMMENDED
from flows.models.local.weights import cached_at
from renderers.widget import Json
from service.settings import DEFAULT_MODEL, Settings, is_key

OLLAMA = "http://127.0.0.1:11434"


class Choice(BaseModel):
    """The three settings that name a model: `TOUCHABLE_MODEL`, `OPENAI_BASE_URL` and `OPENAI_API_KEY`."""

    model_config = ConfigDict(str_strip_whitespace=True, hide_input_in_errors=True, extra="forbid")

    model: str = Field("", max_length=200)
    url: str = Field("", max_length=500)
    key: str = Field("", repr=False)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.key and not is_key(self.key):
            raise ValueError("The key holds a space or a character that no key has.")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError("The address must start with http:// or https://")
        if self.url and not self.model:
            raise ValueError("Name the model that this server runs.")
        if not (self.key or self.url or "/" in self.model):
            raise ValueError("Enter a key or an address.")
        self.model = self.model or DEFAULT_MODEL
        return self

    @property
    def needs_a_trial(self) -> bool:
        """A key or an address may be mistyped. A model on this machine may take minutes to say its first word."""
        return bool(self.url) or not self.model.startswith(("local:", "ollama/"))


def is_open(settings: Settings) -> bool:
    return not settings.is_deployment and settings.model_name is None


def file() -> Path:
    return platformdirs.user_config_path("touchable") / "model.json"


def load() -> Choice | None:
    try:
        return Choice.model_validate_json(file().read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValidationError):
        raise TurnError(Code.BAD_REQUEST, f"{file()} cannot be read; `touchable model forget` deletes it") from None


def save(choice: Choice) -> None:
    file().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file().parent, delete=False, encoding="utf-8") as new:  # owner only
        new.write(choice.model_dump_json())
    Path(new.name).replace(file())


async def offers() -> Json:
    """The models that need no key: those of an Ollama that is running here, and the one to download."""
    size = 0 if await asyncio.to_thread(cached_at(RECOMMENDED).exists) else DOWNLOAD_GB
    return {"ollama": await _of_ollama(), "local": {"model": f"local:{RECOMMENDED}", "downloadGB": size}}


async def _of_ollama() -> list[str]:
    try:
        async with httpx.AsyncClient(timeout=1, trust_env=False) as client:
            listed = (await client.get(f"{os.getenv('OLLAMA_API_BASE', OLLAMA).rstrip('/')}/api/tags")).json()["models"]
        return [f"ollama/{model['name']}" for model in listed if "embed" not in model["name"]]
    except (httpx.HTTPError, ValueError, LookupError, TypeError):
        return []
