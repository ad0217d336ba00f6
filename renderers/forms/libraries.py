"""The few libraries that a free-form widget may use. We supply pinned copies, so none comes from a CDN."""

import re

from renderers.widget import SpecError

GLOBALS = {"three": "THREE", "chart.js": "Chart", "d3": "d3"}
BUNDLES = {"three": "library-three.js", "chart.js": "library-chart.js", "d3": "library-d3.js"}

CDN = r"https?://(?:cdn\.jsdelivr\.net/npm|unpkg\.com|esm\.sh|esm\.run|cdn\.skypack\.dev|cdnjs\.cloudflare\.com/ajax/libs|d3js\.org)/"
ADDRESS = re.compile(rf"{CDN}[^\s'\"`<>)]+|https?://(?:cdn\.tailwindcss\.com|cdn\.plot\.ly|code\.jquery\.com)")
SPECIFIER = re.compile(rf"(?:{CDN})?((?:@[\w.-]+/)?[^@/?]+)(.*)")
DYNAMIC = re.compile(r"""(?<![\w.$])import\s*\(\s*(['"`])([^'"`\s]{1,300})\1\s*\)""")
STATIC = re.compile(
    r"""^[ \t]*import\s+(?:(?:\*\s*as\s+)?([\w$]+)|(\{[^{}]{0,2000}\}))\s*from\s*['"]([^'"\s]{1,300})['"]""",
    re.MULTILINE,
)
USED = {"three": r"\bTHREE\.", "chart.js": r"\bnew Chart\(|\bChart\.[a-z]", "d3": r"\bd3\.[a-z]"}


def link(field: str, code: str) -> tuple[str, set[str]]:
    """The code with its imports turned to our copies, and the libraries that it needs."""
    needed = {name for name, use in USED.items() if re.search(use, code)}

    def module(specifier: str) -> str:
        name = _library(field, specifier)
        needed.add(name)
        return f"window.{GLOBALS[name]}"

    def dynamic(match: re.Match[str]) -> str:
        if "://" in match[2] and not ADDRESS.match(match[2]):
            return match[0]  # no library's address; the sandbox refuses it
        return f"Promise.resolve({{...{module(match[2])},default:{module(match[2])}}})"

    def static(match: re.Match[str]) -> str:
        names = match[1] or re.sub(r"\sas\s", ": ", match[2])
        return f"var {names} = {module(match[3])}"

    code = STATIC.sub(static, DYNAMIC.sub(dynamic, code))
    return code, needed | named_in(field, code)


def named_in(field: str, text: str) -> set[str]:
    """The libraries whose CDN addresses stand in the text, as in a script tag."""
    return {_library(field, address) for address in ADDRESS.findall(text)}


def _library(field: str, specifier: str) -> str:
    match = SPECIFIER.fullmatch(specifier)
    package, path = (match[1].lower(), match[2]) if match and not match[1].endswith(":") else (specifier, "")
    name = "d3" if re.match(r"d3\.", package) else {"three.js": "three"}.get(package, package)
    addon = re.search(r"/(?:examples|addons)/.*?(\w+)(?:\.min)?(?:\.js)?$", path)
    if name not in GLOBALS or (addon and addon[1] != "OrbitControls"):
        missing = (addon[1] if addon and name in GLOBALS else package)[:60]
        raise SpecError(
            f"{field}: the library {missing} is not available, and a widget has no network. "
            "Use three (with OrbitControls), chart.js, d3 or plain JavaScript."
        )
    return name
