"""The shape of `touchable.toml`."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from dotenv import dotenv_values
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from tinycss2 import parse_one_component_value
from tinycss2.ast import Node
from tinycss2.color4 import parse_color

from renderers import forms
from sources.terms import Choices

DEFAULT_PATH = Path("touchable.toml")


class TeamFileError(Exception):
    """Names the key and the cause."""


def _variables() -> dict[str, str | None]:
    return {**dotenv_values(".env", encoding="utf-8-sig"), **os.environ}


def _with_variables(text: str) -> str:
    """`${NAME}` is that variable, so that passwords stay out of the file."""
    values = _variables()
    for name in re.findall(r"\$\{(\w+)\}", text):
        if values.get(name) is None:
            raise ValueError(f"the variable {name} is not set")
    return re.sub(r"\$\{(\w+)\}", lambda match: str(values[match[1]]), text)


def _css_value(text: str) -> str:
    if not re.fullmatch(r"[\w #%.,/()'\"-]+", text) or re.search(r"url\(", text, re.IGNORECASE):
        raise ValueError("should be a plain CSS value, such as #0a7d55")
    return text


def _is_color(token: Node) -> bool:
    """A browser drops what uses a colour that it cannot read, and a button may vanish."""
    if token.type == "function" and token.lower_name in ("light-dark", "color-mix", "var"):
        given = [one for one in token.arguments if one.type not in ("whitespace", "literal", "percentage")]
        if token.lower_name == "var":
            return len(given) == 1 and given[0].type == "ident" and given[0].value.startswith("--")
        return (len(given) == 2 or token.lower_name == "color-mix") and all(map(_is_color, given[-2:]))
    return parse_color(token) is not None


def _colors(tokens: dict[str, str]) -> dict[str, str]:
    for name, value in tokens.items():
        if name not in ("font", "mono", "radius") and not _is_color(parse_one_component_value(value)):
            raise ValueError(f"{name} should be a CSS colour, such as #0a7d55 or green, not {value!r}")
    return tokens


def _dotted(given: object) -> object:
    """TOML reads the key `orders.refund` as a table within a table."""
    if not isinstance(given, dict):
        return given
    nested = {key: value for key, value in given.items() if isinstance(value, dict)}
    flat = {f"{table}.{name}": text for table, named in nested.items() for name, text in named.items()}
    return {key: value for key, value in given.items() if key not in nested} | flat


ByColumn = Annotated[dict[str, str], BeforeValidator(_dotted)]
Secret = Annotated[str, AfterValidator(_with_variables)]
CssValue = Annotated[str, AfterValidator(_css_value)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,39}$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: object) -> object:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values.keys() - known if isinstance(values, dict) else ():
            near = difflib.get_close_matches(key, known, 1) or known
            raise ValueError(f"there is no key `{key}`; did you mean {' or '.join(near)}?")
        return values


class Starter(Section):
    title: str
    """The card's text."""
    prompt: str
    """The message that it sends."""
    language: Literal["en", "ko"] | None = None
    """`en` or `ko`: only a page in that language shows the card. Unset, every page does."""


class Theme(Section):
    colors: Annotated[dict[str, CssValue], AfterValidator(_colors)] = {}
    """Design tokens by name, such as `accent`. `light-dark(a, b)` gives one for each scheme."""
    font: CssValue | None = None
    """A CSS font list. Fonts must be on the reader's device, since widgets load nothing."""
    logo: str | None = None
    """An SVG, PNG, JPEG or WebP file."""

    @property
    def tokens(self) -> dict[str, str]:
        return self.colors | ({"font": self.font} if self.font else {})


class Restricted(Section):
    groups: Annotated[list[str], Field(min_length=1)] | None = None
    """Only users in one of these groups are offered it. Unset, everyone is."""


class Source(Restricted, Choices):
    model_config = ConfigDict(extra="forbid", strict=True)

    path: str | None = None
    """A CSV, TSV, Excel, OpenDocument, JSON or Parquet file; or, with `table`, `tables` or `schema`, a SQLite or
    DuckDB file."""
    url: Secret | None = None
    """A database's SQLAlchemy address, such as `postgresql://…`, with `table`, `tables` or `schema`."""
    table: str | None = None
    """A table or view, such as `public.orders`. Queries know it by the source's name."""
    tables: Annotated[list[str], Field(min_length=1)] | None = None
    """Several tables or views. Queries know each by its own name."""
    schema_: str | None = Field(None, alias="schema")
    """The schema of those tables. With none named, all of its tables and views."""
    description: str = ""
    """Tells the model what the rows are."""
    query: str | None = Field(None, min_length=1)
    """A DuckDB `SELECT` over the other sources, in place of `path` or `url`."""
    where: str | None = Field(None, min_length=1)
    """The rows that each person has, such as `owner = $user`. It may read `$user`, `$groups` and a token's claims."""
    columns: ByColumn = {}
    """Tells the model what columns mean, by their names."""
    measures: ByColumn = {}
    """The team's own figures, such as `revenue = "sum(amount - refund)"`. A name may end in a unit in brackets."""
    joins: list[str] = []
    """How its tables join others, such as `orders.customer = customers.id`. Foreign keys are read without this."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        has_tables = bool(self.table or self.tables or self.schema_)
        is_whole = has_tables if self.url else not (self.query and has_tables)
        if sum(map(bool, [self.path, self.url, self.query])) != 1 or not is_whole:
            raise ValueError("give `path`, or `url` and `table`, `tables` or `schema`, or `query` alone")
        if self.table and self.tables:
            raise ValueError("give either `table` or `tables`")
        return self


class Documents(Restricted):
    path: str = Field(min_length=1)
    """A PDF, Word, PowerPoint, Markdown, HTML or text file, or a folder of them."""
    description: str = ""
    """Tells the model what they are."""


class Callable(Restricted):
    read_only: bool = False
    """It changes nothing, so it runs without the person's approval."""
    timeout: float = Field(30, gt=0)
    """Seconds that a call may take."""


class Function(Callable):
    function: str = Field(pattern=r"^.+:\w+$")
    """`FILE.py:NAME`, or `MODULE:NAME` for one that is installed."""


class McpServer(Callable):
    command: Annotated[list[Secret], Field(min_length=1)] | None = None
    """A program that speaks MCP on stdio, and its arguments."""
    env: dict[str, Secret] = {}
    """Its environment."""
    url: Secret | None = None
    """A server that speaks MCP over HTTP."""
    headers: dict[str, Secret] = {}
    """Sent with each request to it."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        return self


class Component(Section):
    description: str = Field(min_length=1)
    """Tells the model what it shows, and when to use it."""
    columns: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1)
    """Those that its rows must have, and all that it is given."""


def _own_names(components: dict[str, Component]) -> dict[str, Component]:
    """`touchable-chat` and `touchable-answer` are our own elements."""
    taken = dict.fromkeys((*forms.NAMES, "text", "chat", "answer"), "one of Touchable's own")
    for name in components:
        if (key := re.sub("[_-]", "", name).lower()) in taken:
            raise ValueError(f"the name `{name}` clashes with {taken[key]}. Choose another")
        taken[key] = f"`{name}`"
    return components


class TeamFile(Section):
    name: str = "Touchable"
    """The assistant's name."""
    instructions: str = ""
    """What the model is told on every turn."""
    templates: list[str] = []
    """Template files, or patterns such as `templates/*.toml`."""
    starters: list[Starter] | None = None
    """The cards on an empty page."""
    theme: Theme = Theme()
    """For the page and every widget."""
    sources: dict[Annotated[str, Field(pattern=r"^[\w-]{1,60}$")], Source] = {}
    """Data, by the name that queries use."""
    documents: dict[Annotated[str, Field(pattern=r"^[\w-]{1,60}$")], Documents] = {}
    """What answers may search and cite."""
    tools: dict[Name, Function] = {}
    """Python functions, by the name that the model calls."""
    mcp: dict[Name, McpServer] = {}
    """MCP servers. Each tool's name starts with its server's."""
    components: Annotated[dict[Name, Component], AfterValidator(_own_names)] = {}
    """The app's own, by the name of the form that each becomes."""


def read(path: Path) -> TeamFile:
    try:
        return TeamFile.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        mistakes = (": ".join(filter(None, [".".join(map(str, e["loc"])), e["msg"]])) for e in error.errors())
        raise TeamFileError("\n".join(f"{path}: {one.replace('Value error, ', '')}" for one in mistakes)) from None
    except UnicodeDecodeError:
        raise TeamFileError(f"{path}: it is not UTF-8, which TOML requires. Save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise TeamFileError(f"{path}: {error}") from None


def named_path() -> Path | None:
    """For a command that reads no other setting."""
    return Path(named) if (named := _variables().get("TOUCHABLE_CONFIG")) else None


def theme_tokens() -> dict[str, str]:
    """The team's theme alone, for what draws widgets without opening its models, sources and tools."""
    named = named_path()
    return read(named or DEFAULT_PATH).theme.tokens if named or DEFAULT_PATH.exists() else {}
