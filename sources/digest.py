"""The name of some content: a file's bytes, or any value that JSON can hold."""

import hashlib

from pydantic_core import to_json


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else to_json(value)).hexdigest()[:32]
