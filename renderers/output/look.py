"""A team's theme as Office files need it: the light scheme's colours in hex, and one font."""

import math
import re
from collections.abc import Mapping
from typing import Any

from tinycss2 import parse_one_component_value
from tinycss2.color4 import parse_color

from renderers.bundles import bundle

FROM_XYZ = ((3.2410, -1.5374, -0.4986), (-0.9692, 1.8760, 0.0416), (0.0556, -0.2040, 1.0570))
TOO_NEAR = 0.3
"""In sRGB, the distance within which a series is taken for the accent."""
MUTED, BORDER, SUBTLE, RED = "5B6372", "D5D9E0", "F4F5F8", "B9291E"
"""The paper is white whatever the theme, so these are fixed."""

Rgb = tuple[float, ...]


class Look:
    def __init__(self, tokens: Mapping[str, str]) -> None:
        defaults = dict(reversed(re.findall(r"--([\w-]+):([^;}]+)", bundle("custom-kit.css"))))
        names = [f"series-{number}" for number in range(1, 9)]
        accent, first, *others = (
            _rgb(f"var(--{name})", defaults | dict(tokens)) or _rgb(f"var(--{name})", defaults) or ()
            for name in ("accent", *names)
        )
        others.sort(key=lambda color: math.dist(color, first) < TOO_NEAR)
        self.series = [_hex(color) for color in (first, *others)]
        lightness = sum(part * weight for part, weight in zip(accent, (0.3, 0.59, 0.11), strict=True))
        self.ink = _hex(tuple(part * 0.42 / max(0.42, lightness) for part in accent))
        """The accent, made dark enough for text on white, and for white text on it."""
        family = tokens.get("font", "").partition(",")[0].strip(" \"'")
        self.font = family if re.fullmatch(r"[^\Wa-z][\w -]*", family) else "Arial"  # CSS's own names are in lower case

    def color(self, index: int) -> str:
        """Past the eighth, the hues come again, first paler and then deeper."""
        share, toward = ((1, 0), (0.45, 1), (0.5, 0))[index // 8 % 3]
        parts = bytes.fromhex(self.series[index % 8])
        return "#" + _hex(tuple(part / 255 * share + toward * (1 - share) for part in parts))

    def apply(self, package: Any) -> None:
        """Puts it in a Word or PowerPoint file's own theme, so that what a person adds there matches."""
        for part in (part for part in package.iter_parts() if "/theme/" in part.partname):
            colors = [self.ink, *self.series[1:]]
            xml = re.sub(
                r'(<a:accent(\d)>\s*<a:srgbClr val=")\w+',
                lambda found, colors=colors: found[1] + colors[int(found[2]) - 1],  # type: ignore[misc]
                part.blob.decode(),
            )
            part._blob = re.sub(r'<a:latin typeface="[^"]*"', f'<a:latin typeface="{self.font}"', xml).encode()


def _rgb(css: Any, tokens: Mapping[str, str], depth: int = 0) -> Rgb | None:
    """None for what only a browser can work out, such as `color-mix`."""
    token = parse_one_component_value(css) if isinstance(css, str) else css
    if token.type == "function" and token.lower_name in ("light-dark", "var") and depth < 20:
        first = next(part for part in token.arguments if part.type != "whitespace")
        return _rgb(tokens.get(first.value[2:], "") if token.lower_name == "var" else first, tokens, depth + 1)
    space = getattr(color := parse_color(token), "space", "")
    if space in ("oklab", "oklch"):
        xyz = color.to("xyz-d65").coordinates
        linear = (max(0, sum(a * b for a, b in zip(row, xyz, strict=True))) for row in FROM_XYZ)
        return tuple(12.92 * part if part < 0.0031308 else 1.055 * part ** (1 / 2.4) - 0.055 for part in linear)
    return tuple(color.to("srgb").coordinates) if space in ("srgb", "hsl", "hwb") else None


def _hex(color: Rgb) -> str:
    return "".join(f"{round(255 * min(1, max(0, part))):02X}" for part in color)
