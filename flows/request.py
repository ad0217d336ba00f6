"""What a client asks for in one turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from renderers.widget import Json

SIGNED = "\x1fsigned:"
"""Stands before a token's `sub` in a user's name. No header or account can have such a name."""
TENANT = "\x1ftenant:"
"""Follows the `sub` of a token that names a tenant, so that one person's tenants share nothing."""


def owners(name: str) -> set[str]:
    """The names under which a user's things are stored. What was stored with no tenant is theirs in each."""
    return {name, name.partition(TENANT)[0]}


def new_id() -> str:
    return uuid4().hex


@dataclass(frozen=True)
class User:
    name: str
    """Empty for a caller that names nobody, who reaches a thread by its id alone."""
    groups: frozenset[str] = frozenset()
    claims: Mapping[str, str | Sequence[str]] = field(default_factory=dict, hash=False)
    """Those of the signed token that named them."""

    @property
    def values(self) -> dict[str, str | Sequence[str]]:
        """What a source's `where` can read."""
        return {**self.claims, "user": self.id, "groups": sorted(self.groups)} if self.name else {}

    @property
    def id(self) -> str:
        """The name as the app knows it."""
        return self.name.removeprefix(SIGNED).partition(TENANT)[0]

    def is_in(self, allowed: frozenset[str]) -> bool:
        """No groups at all allow everyone."""
        return not allowed or bool(allowed & self.groups)


LOCAL_USER = User("local")
"""The person at this machine, when no token is set."""


@dataclass(frozen=True)
class Request:
    """The fields of an AG-UI `RunAgentInput`, as plain JSON with the wire's names."""

    thread_id: str
    messages: Sequence[Json]
    run_id: str = field(default_factory=new_id)
    user: User = LOCAL_USER
    state: object = None
    tools: Sequence[Json] = ()
    context: Sequence[Json] = ()
    props: Json = field(default_factory=dict)

    @classmethod
    def asking(cls, question: str, thread_id: str, form: str | None = None) -> "Request":
        message = {"id": new_id(), "role": "user", "content": question}
        return cls(thread_id, [message], props={"touchable": {"form": form}})

    @property
    def options(self) -> Json:
        """`forwardedProps.touchable`."""
        return self.props.get("touchable") or {}

    @property
    def action(self) -> Json | None:
        """The A2UI button that was pressed."""
        message = self.props.get("a2uiAction")
        action = message.get("userAction") if isinstance(message, dict) else None
        return action if isinstance(action, dict) else None
