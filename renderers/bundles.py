"""The files that web/build.mjs makes."""

from functools import cache
from pathlib import Path

STATIC = Path(__file__).parent / "static"


@cache
def bundle(name: str) -> str:
    """esbuild escapes `</script>` and `</style>`, so the text is safe inside those elements."""
    path = STATIC / name
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing. Build it with `npm run build` in web/.")
    return path.read_text(encoding="utf-8")
