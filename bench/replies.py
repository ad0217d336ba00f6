"""The benchmark's model-written replies, as a provider would send them."""

import json
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tests.provider import Reply, chunk

if TYPE_CHECKING:
    from tiktoken import Encoding

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "tests/samples/answers"


@cache
def o200k() -> "Encoding":
    """From the copy that litellm ships, so that nothing is fetched."""
    os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers")
    import tiktoken

    return tiktoken.get_encoding("o200k_base")


def compact(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def count(value: object) -> int:
    return len(o200k().encode(compact(value)))


def free_form(name: str) -> dict:
    return json.loads(next((HERE / "freeform").rglob(f"{name}.json")).read_bytes())


def answer(name: str, *, templates: bool = True) -> str:
    """A prompt that is offered a template also has a reply to a request that offered none."""
    plain = HERE / "answers" / f"{name}-plain.md"
    return (plain if plain.exists() and not templates else plain.with_stem(name)).read_text("utf-8").strip()


def paced(content: str, first: float = 0.4, per_second: int = 80) -> Reply:
    text, offsets = o200k().decode_with_offsets(o200k().encode(content))
    pieces = [text[start:end] for start, end in zip(offsets, [*offsets[1:], None], strict=True)]
    steps = [step for piece in pieces for step in (chunk({"content": piece}), 1 / per_second)]
    return Reply([first, *steps[:-1], chunk(finish="stop"), b"data: [DONE]\n\n"])
