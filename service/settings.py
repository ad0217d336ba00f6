"""Every setting. They are read once, from the environment and `.env`, before CrewAI can load a `.env` of its own."""

import ipaddress
import os
import re
import sys
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

DEFAULT_MODEL = "chat-latest"


def _default_database() -> str:
    return f"sqlite:///{platformdirs.user_data_path('touchable') / 'threads.db'}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TOUCHABLE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        hide_input_in_errors=True,
        str_strip_whitespace=True,
    )

    openai_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    """The key for OpenAI, or for the server at `OPENAI_BASE_URL`."""
    openai_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL", pattern="^https?://")
    """Any OpenAI-compatible server."""
    model: str | None = None
    """The answer model. With `OPENAI_BASE_URL`, the name goes to that server unchanged. Without it, `PROVIDER/NAME`
    goes to that provider, with its usual key. `local:` and a hub name or GGUF path runs it in the process. `agui:` and
    an address has your own agent write the answers. Unset, it is `chat-latest` if either setting above is set, else the
    model that was chosen on this machine, else none."""
    agent_token: SecretStr | None = None
    """The bearer token that your agent is sent, by which it knows that a run comes from this server."""
    model_options: dict[str, Any] = {}
    """More fields for each request to a hosted model, as a JSON object, such as `{"reasoning_effort": "low"}`."""
    jev_key: SecretStr | None = Field(None, validation_alias="TYPESAFE_API_KEY")
    """The key for TypeSafe's routing model, `jev-latest`."""
    jev_url: str | None = Field(None, validation_alias="TYPESAFE_BASE_URL", pattern="^https?://")
    """Another address for TypeSafe."""
    router: Literal["jev", "model", "embedded"] | None = None
    """Who picks the form: `jev`; `model`, the answer model; or `embedded`, a classifier that offers its best two
    when unsure. Unset, it is `jev` with its key, else `embedded`."""
    model_timeout: float | None = Field(None, gt=0)
    """Seconds that a hosted model may be silent, before its reply or in the middle of it. Unset, 480 before
    it, since a slow server may need minutes to read a prompt, and 60 in the middle."""
    max_tokens: int = Field(16_000, gt=0)
    """The longest reply, in tokens."""
    history_characters: int = Field(60_000, ge=0)
    """How much of the earlier thread the model reads, within its newest 100 messages."""

    database_url: str = Field(
        default_factory=_default_database, pattern=r"^(sqlite|postgres(ql)?)(\+\w+)?://", repr=False
    )
    """Where threads live: `sqlite:///PATH` or `postgresql://…`. Unset, SQLite in the user's data folder."""
    keep_days: float | None = Field(None, gt=0)
    """Threads that nobody has used for this long are deleted. Unset, they are kept."""
    config: Path | None = None
    """The team's config file. Unset, `touchable.toml` in the working folder, if there is one."""

    host: str = "127.0.0.1"
    """The address to listen on. Any but loopback needs a token, or `TOUCHABLE_OPEN_TO_ANYONE`."""
    token: SecretStr | None = None
    """The bearer token that an app's server or an SSO proxy sends. It never belongs in a browser."""
    jwt_secret: SecretStr | None = Field(None, min_length=32)
    """The secret with which your own sign-in signs its tokens, by HS256. It has at least 32 characters."""
    jwks_url: str | None = Field(None, pattern=r"^https?://")
    """The address of your sign-in's public keys, in place of that secret. It needs the next two."""
    jwt_audience: str | None = None
    """The `aud` that a signed token must have."""
    jwt_issuer: str | None = None
    """The `iss` that a signed token must have."""
    open_to_anyone: bool = False
    """Serve any address with no token. Anyone who can reach it spends your model's credit."""
    visitor_turns: int = Field(500, ge=0)
    """The turns that all visitors of an open server share in a day (UTC), apart from those on their own keys."""
    user_header: str | None = None
    """The header in which a caller with the token names the user. Unset, no header names one."""
    groups_header: str | None = None
    """The header in which it names the user's groups, separated by commas. Unset, no header grants a group."""
    address_header: str | None = None
    """The header in which your proxy names a visitor's address, such as `x-forwarded-for`. Unset, all who come
    through a proxy count as one address."""
    origins: str = ""
    """Other sites whose pages may call this server, separated by commas, such as `http://localhost:3000`."""
    visitor_keys: bool = False
    """Let a request bring its own keys, as `x-openai-api-key` and `x-jev-api-key`."""
    rate_limit: int | None = Field(None, gt=0)
    """Turns a minute for each user. Unset, 600 in a deployment, 20 for a visitor of an open server, and no limit on
    one's own machine."""
    map_tiles: bool = False
    """Load street tiles and photos in the page's maps without waiting for a click."""

    @property
    def is_deployment(self) -> bool:
        return bool(self.token or self.jwt_secret or self.jwks_url or self.open_to_anyone)

    @property
    def model_name(self) -> str | None:
        """None if no setting names one."""
        return self.model or (DEFAULT_MODEL if self.openai_key or self.openai_url or self.visitor_keys else None)

    @property
    def router_name(self) -> str:
        return self.router or ("jev" if self.jev_key else "embedded")

    @property
    def lacks_key(self) -> bool:
        name = (self.model_name or "").removeprefix("openai/")
        is_openai = name and "/" not in name and not name.startswith("local:")
        return bool(is_openai and not (self.openai_key or self.openai_url))

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if not is_loopback(self.host) and not self.is_deployment:
            raise ValueError(
                f"Listening on {self.host} needs TOUCHABLE_TOKEN. To let anyone in, set TOUCHABLE_OPEN_TO_ANYONE=true."
            )
        if self.is_deployment and self.model_name is None:
            raise ValueError(
                "A deployment must name its model: set OPENAI_API_KEY, OPENAI_BASE_URL or TOUCHABLE_MODEL."
            )
        if self.lacks_key and not self.visitor_keys:
            raise ValueError(f"The model {self.model_name} needs OPENAI_API_KEY or OPENAI_BASE_URL.")
        if self.jwks_url and (self.jwt_secret or not (self.jwt_audience and self.jwt_issuer)):
            raise ValueError(
                "TOUCHABLE_JWKS_URL needs TOUCHABLE_JWT_AUDIENCE and TOUCHABLE_JWT_ISSUER, and no TOUCHABLE_JWT_SECRET."
            )
        if (
            self.jwks_url
            and self.jwks_url.startswith("http:")
            and not is_loopback(urlsplit(self.jwks_url).hostname or "")
        ):
            raise ValueError("TOUCHABLE_JWKS_URL must start with https://, unless it is on this machine.")
        if (self.model or "").startswith("agui:"):
            if not re.match(r"agui:https?://[^/]", self.model or ""):
                raise ValueError("TOUCHABLE_MODEL needs your agent's address after `agui:`, with http:// or https://.")
            if self.router == "model":
                raise ValueError("TOUCHABLE_ROUTER=model would have your agent run twice for each question. Unset it.")
        if self.router == "jev" and not self.jev_key:
            raise ValueError("TOUCHABLE_ROUTER=jev needs TYPESAFE_API_KEY.")
        for name, key in {"OPENAI_API_KEY": self.openai_key, "TYPESAFE_API_KEY": self.jev_key}.items():
            if key and not is_key(key.get_secret_value()):
                raise ValueError(f"{name} holds a space or a character that no key has.")
        return self


def variable(name: str) -> str:
    """The environment variable of a field."""
    field = Settings.model_fields.get(name)
    return str(field.validation_alias or f"TOUCHABLE_{name.upper()}") if field else name


def load() -> Settings:
    """Ends the program with a sentence for each mistake."""
    try:
        return Settings(**_uvicorn_host())  # type: ignore[arg-type]
    except ValidationError as error:
        lines = (": ".join([*(variable(str(at)) for at in e["loc"]), e["msg"]]) for e in error.errors())
        sys.exit("\n".join(lines).replace("Value error, ", ""))
    except SettingsError:
        sys.exit(f"{variable('model_options')} is not a JSON object.")


def _uvicorn_host() -> dict[str, str]:
    """Under `uvicorn server:app`, the address is on uvicorn's command line."""
    if "uvicorn" not in Path(sys.argv[0]).parts[-2:]:
        return {}
    words = [word for argument in sys.argv for word in argument.split("=", 1)]
    return {"host": words[words.index("--host") + 1] if "--host" in words else os.getenv("UVICORN_HOST", "127.0.0.1")}


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_key(text: str) -> bool:
    return 0 < len(text) <= 1024 and text.isascii() and text.isprintable() and " " not in text
