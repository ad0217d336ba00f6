"""What all blocks share: an optional `# Title`, options as `key: value`, and a body of lines."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from renderers import maths
from renderers.widget import Json, SpecError

TITLE = re.compile(r"#{1,3}\s+([^|\s].*)")
OPTION = re.compile(r"([A-Za-z]+)\s?:(.*)")
MATHS = re.compile(r"\\\((.{1,300}?)\\\)|\$\$(?=[^$|]{0,300}[\\^_=])([^$|]{1,300})\$\$")
BAR = re.compile(
    rf"(?:{MATHS.pattern}|`[^`]{{1,300}}`|\w\([^()|]{{0,40}}[^()|\s]\|[^()|\s][^()|]{{0,40}}\)|\\\|)|(?P<bar>\|)"
)
"""A bar between cells, or else a place where a bar is text: maths, code, `P(A|B)`, or after a backslash."""
RULE = re.compile(r"[\s|:]*-{2,}[\s|:-]*|\|?(?:\s*:?-:?\s*\|)+")
COMMENT = re.compile(r'"[^"]*"|((?:^|\s)(?:#\s|//).*)')
SENTENCE = re.compile(r"(?:[^\W\d_]|\{=)(?:[^|=]|(?<=\{)=)*[.!。]")
YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


@dataclass
class Block:
    title: str = ""
    options: dict[str, list[str]] = field(default_factory=dict)
    body: str = ""

    @property
    def lines(self) -> list[str]:
        """The body's lines, less those that are blank or a comment."""
        lines = (line.strip() for line in self.body.split("\n"))
        return [line for line in lines if line and not line.startswith("//") and not _is_remark(line)]

    @property
    def text(self) -> str:
        options = [f"{key}: {value}" for key, values in self.options.items() for value in values]
        return "\n".join(filter(None, [self.title and f"# {one_line(self.title)}", *options, self.body]))

    @classmethod
    def of(cls, spec: Json, lines: Iterable[str], /, **options: str | list[str] | bool | None) -> "Block":
        """A spec's title and these lines, with the options that have a value."""
        given = {key: value for key, value in options.items() if value not in (None, "", [])}
        words = {key: ("no", "yes")[value] if isinstance(value, bool) else value or "" for key, value in given.items()}
        listed = {key.rstrip("_"): [value] if isinstance(value, str) else value for key, value in words.items()}
        return cls(spec.get("title", ""), listed, "\n".join(lines))

    def less_closing_words(self) -> "Block":
        """Less the sentences at its end, which a model wrote before it closed the fence."""
        lines = self.body.split("\n")
        while len(lines) > 1 and (not lines[-1].strip() or SENTENCE.fullmatch(lines[-1].strip())):
            lines.pop()
        return replace(self, body="\n".join(lines))

    def option(self, key: str) -> str | None:
        values = {uncommented(value) for value in self.options.get(key, ())}
        if len(values) > 1:
            raise SpecError(f"{key}: it is given twice.")
        return values.pop() if values else None

    def listed(self, key: str) -> list[str] | None:
        """An option that holds names, with commas or bars between them."""
        if (value := self.option(key)) is None:
            return None
        names = re.split(r"\|" if "|" in value else r",(?![^()]*\))", value)
        return [name.strip().strip('"') for name in names if name.strip()]

    def flag(self, key: str) -> bool | None:
        if (value := self.option(key)) is not None and value.lower() not in YES_OR_NO:
            raise SpecError(f"{key}: should be yes or no, not {value[:40]!r}.")
        return None if value is None else YES_OR_NO[value.lower()]


def read(text: str, keys: Collection[str]) -> Block:
    """The body starts at the first line that is neither the title nor an option of these keys."""
    block, lines = Block(), text.split("\n")
    for at, line in enumerate(map(str.strip, lines)):
        option = OPTION.fullmatch(line)
        key = option[1].lower() if option else ""
        if option and key in keys:
            block.options.setdefault(key, []).append(option[2].strip())
        elif not block.title and (title := option if key == "title" else TITLE.fullmatch(line)):
            block.title = plain(title.groups()[-1])
        elif line and not line.startswith("//"):
            block.body = "\n".join(lines[at:]).rstrip()
            break
    return block


def with_last_options(block: Block, keys: Collection[str]) -> Block:
    """Options may also follow the body, in small letters."""
    lines, last = block.body.split("\n"), Block()
    while len(lines) > 1 and (
        not lines[-1].strip() or (lines[-1].strip().partition(":")[0] in keys and ":" in lines[-1])
    ):
        key, _, value = lines.pop().strip().partition(":")
        if key:
            last.options.setdefault(key, []).insert(0, value.strip())
    options = {key: [*block.options.get(key, ()), *last.options.get(key, ())] for key in block.options | last.options}
    return Block(block.title, options, "\n".join(lines))


def cells(line: str) -> list[str]:
    r"""`a | b`, where `\|` is a bar that is part of a cell."""
    bars = [found.start() for found in BAR.finditer(line) if found["bar"]]
    spans = zip([-1, *bars], [*bars, len(line)], strict=True)
    return [plain(line[start + 1 : end].replace("\\|", "|")) for start, end in spans]


def joined(texts: Iterable[object]) -> str:
    """The line that has these cells."""
    return " | ".join(one_line(str(text)).replace("|", "\\|") for text in texts).rstrip()


def listing(names: Iterable[str] | None) -> str:
    """The value of an option that holds these names."""
    names = list(names or ())
    return " | ".join([*names, ""]) if any("," in name for name in names) else ", ".join(names)


def one_line(text: str) -> str:
    return " ".join(text.split())


def rows(lines: list[str]) -> list[list[str]]:
    """Lines as cells, less the outer bars and the rule that a Markdown table has."""
    found = [cells(line) for at, line in enumerate(lines) if not (at <= 1 and RULE.fullmatch(line))]
    if all(len(row) > 1 and not row[0] for row in found):
        found = [row[1:] for row in found]
    if all(len(row) > 1 and not row[-1] for row in found):
        found = [row[:-1] for row in found]
    return found


def plain(text: str) -> str:
    """Less the marks of bold type around it. A widget typesets nothing, so maths becomes plain symbols."""
    text = text.strip()
    if "\\" in text or "$" in text:
        text = maths.in_symbols(text)
    return text[2:-2].strip() if len(text) > 4 and text[:2] == text[-2:] == "**" and "**" not in text[2:-2] else text


def uncommented(text: str) -> str:
    return COMMENT.sub(lambda found: "" if found[1] else found[0], text).strip()


def fault(line: str, problem: str) -> SpecError:
    return SpecError(f"`{line[:80]}`: {problem}")


def _is_remark(line: str) -> bool:
    return bool(TITLE.fullmatch(line)) and "|" not in line
