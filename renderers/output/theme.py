"""A team's design tokens, laid over the defaults. Their values are checked where they are read."""

from collections.abc import Mapping


def rule(tokens: Mapping[str, str]) -> str:
    return f":root{{{''.join(f'--{name}:{value};' for name, value in tokens.items())}}}" if tokens else ""


def apply(document: str, tokens: Mapping[str, str]) -> str:
    """One of our HTML documents, in this theme."""
    return document.replace("</style>", f"{rule(tokens)}</style>", 1)
