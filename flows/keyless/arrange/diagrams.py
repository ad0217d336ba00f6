"""Draws steps, a hierarchy or messages that the person has listed."""

import re
from itertools import pairwise

from flows.keyless.arrange import words
from flows.keyless.asked import Asked
from renderers.language import pick
from renderers.widget import Json

ARROW = re.compile(r"\s*(?:-+>|=>|→|➔|\s>\s)\s*")
NEXT = re.compile(
    r"(?:[,;.]\s*|\s)(?:and\s)?(?:then|next|after that|afterwards|finally|lastly|그\s?다음에?|다음에?"
    r"|마지막으로|그리고)[,\s]+|[;.]\s+",
    re.IGNORECASE,
)
BRANCHES = re.compile(
    r"\b(?:if|unless|otherwise|else|either|or|whether|depending|until|while|meanwhile|parallel|back|repeat\w*"
    r"|loops?|before|after|when)\b"
    r"|[가-힣]면\s|경우|또는|거나|혹은|동시에|돌아|반복|전에",
    re.IGNORECASE,
)
DECISION = re.compile(
    r"(?:^|[,;.]\s*|\s(?:and|then)\s)if (?P<test>[^,;]+?)(?:,\s*(?:then )?| then | (?=(?:we|they"
    r"|you) ))(?P<yes>[^,;.]+)[,;.]?\s*"
    r"(?:otherwise|else|if not),? (?P<no>[^,;.]+)\.?$",
    re.IGNORECASE,
)
PARENT = re.compile(
    r"(.+?)\s(?:has|have|had|manages?|leads?|runs?|oversees?|contains?|includes?)\s(.+)|(.+?)\s?(?:밑|아래"
    r"|산하)에?는?\s(.+)"
)
REPORTS = re.compile(r"(.+?)\sreports?\sto\s(.+)")
MESSAGE = re.compile(
    r"(?:the )?(\w+(?: \w+)?) (?:sends|returns|passes|gives|forwards) (.+?) (?:back )?to (?:the )?(\w+(?: \w+)?)",
    re.IGNORECASE,
)
DIAGRAM = re.compile(
    r"diagram|flow|chart|draw|sketch|visuali[sz]e|steps|process|tree|그려|순서도|흐름도|다이어그램|도식|조직도"
    r"|절차|단계|과정",
    re.IGNORECASE,
)
IN_ORDER = re.compile(
    r"flow|step|proce|stage|phase|pipeline|journey|cycle|순서|흐름|절차|단계|과정|프로세스", re.IGNORECASE
)
LONGEST_STEP = 10


def arrange(asked: Asked) -> Json | None:
    if re.search(r"(?i)\bhow (?:many|much|long)\b", asked.question):
        return None
    lead, body = _parted(asked.question)
    found = _arrows(body) or (lead and (_messages(body) or _tree(body) or _steps(lead, body)))
    if not found or any(not name or len(name.split()) > LONGEST_STEP for edge in found[1] for name in edge[:2]):
        return None
    title = words.capitalised(words.subject(lead))
    return {
        "title": title if 0 < len(title) <= 50 else pick(asked.language, en="Diagram", ko="다이어그램"),
        "type": found[0],
        "edges": [[words.capitalised(edge[0]), words.capitalised(edge[1]), *edge[2:]] for edge in found[1]],
        "say": pick(asked.language, en="Drawn as you listed it.", ko="적어 주신 대로 그렸습니다."),
    }


def _parted(text: str) -> tuple[str, str]:
    """The request, and what is to be drawn."""
    text = text.strip()
    if (
        (first := re.match(r"([^:\n]+?)(?::\s*|\n|[.?]\s)(.+)", text, re.DOTALL))
        and DIAGRAM.search(first[1])
        and not ARROW.search(first[1])
    ):
        return first[1], first[2]
    if (
        (last := re.match(r"(.+)[.\n]\s*([^.\n]+)\.?$", text, re.DOTALL))
        and DIAGRAM.search(last[2])
        and not ARROW.search(last[2])
    ):
        return last[2], last[1]
    if korean := re.match(
        r"(.+?)\s((?:\S*(?:순서|단계|과정|절차|흐름|다이어그램|조직도|도식|그려)).*)$", text, re.DOTALL
    ):
        return korean[2], korean[1]
    lead, colon, body = text.partition(":")
    return (lead, body) if colon and not ARROW.search(lead) else ("", text)


def _arrows(body: str) -> tuple[str, list[list[str]]] | None:
    edges = []
    for chain in re.split(r"[\n;,]", body):
        chain, _, label = chain.partition(": ")
        names = [name.strip(" .") for name in ARROW.split(chain)]
        if len(names) == 1 and words.subject(chain):
            return None
        edges += [[a, b, *filter(None, [label.strip()])] for a, b in pairwise(names)]
    is_talk = all(len(edge) == 3 for edge in edges) and any(
        [b, a] in [edge[:2] for edge in edges] for a, b, *_ in edges
    )
    return ("sequence" if is_talk else "flow", edges) if edges else None


def _clauses(body: str) -> list[str]:
    verb = (
        r"(?:has|have|had|manages?|leads?|runs?|oversees?|contains?|includes?|reports?|sends|returns|passes|gives"
        r"|forwards)"
    )
    parts = re.split(
        rf"[;.\n]|,\s(?:and |then )?(?=(?:\w+ ){{1,3}}{verb}\b)|(?:,|있고,?)\s(?=\S+\s?(?:밑|아래|산하))", body
    )
    return [part.strip() for part in parts if part.strip()]


def _tree(body: str) -> tuple[str, list[list[str]]] | None:
    edges = []
    for clause in _clauses(body):
        if below := REPORTS.fullmatch(clause):
            parent, children = below[2], below[1]
        elif above := PARENT.fullmatch(clause):
            parent, children = above[1] or above[3], above[2] or re.sub(r"[이가]?\s?있\w*$", "", above[4])
        else:
            return None
        if re.search(r"\b(?:who|which|that)\b", children):
            return None
        edges += [[words.name(parent), words.name(child)] for child in words.listed(children)]
    return ("tree", edges) if edges else None


def _messages(body: str) -> tuple[str, list[list[str]]] | None:
    found = [MESSAGE.fullmatch(clause) for clause in _clauses(body)]
    return ("sequence", [[one[1], one[3], one[2]] for one in found if one]) if found and all(found) else None


def _steps(lead: str, body: str) -> tuple[str, list[list[str]]] | None:
    """One after another, with at most one decision at the end. Where other branches rejoin would be a guess."""
    if not (IN_ORDER.search(lead) or re.search(r"\bthen\b|다음", body)):
        return None  # a list of parts says nothing of how they connect
    decision = DECISION.search(body)
    plain = re.sub(
        r"(?im)^\s*(?:first,?|먼저|\d+[.)])\s|\s\d+[.)](?=\s)", "\n", body[: decision.start()] if decision else body
    )
    if BRANCHES.search(NEXT.sub("\n", plain)) or (
        decision and any(BRANCHES.search(part) for part in decision.groups())
    ):
        return None
    lines = [line for line in NEXT.sub("\n", plain).splitlines() if line.strip()]
    steps = (
        words.listed("\n".join(lines))
        if len(lines) == 1
        else [step for line in lines for step in (words.listed(line) if "," in line else words.listed(f"{line}\n."))]
    )
    if not decision:
        return ("flow", [list(pair) for pair in pairwise(steps)]) if len(steps) >= 3 else None
    test = f"{decision['test']}?"
    branches = [[test, decision[answer].strip(), answer] for answer in ("yes", "no")]
    return "flow", [*map(list, pairwise([*steps, test])), *branches]
