"""A computed column takes a blank cell for 0, as Excel does. Only the model can say whether it is one."""

from collections.abc import Iterator
from itertools import repeat

from renderers.answer.parts import Doubt
from renderers.formulas.parser import Node
from renderers.grounding.written import Written


def counted_as_zero(written: Written) -> Iterator[Doubt]:
    roles = written.widget.compiled.get("statement", {}).get("roles")
    for scope in written.widget.scopes if written.spec.get("add") else ():
        columns = {name: node for name, node in scope.nodes.items() if node.is_column}
        for name, column in columns.items():
            for read in sorted(_operands(column.tree) & columns.keys()) if column.tree else ():
                rows = zip(columns[read].value(), column.value(), roles or repeat(""), strict=False)
                if count := sum(cell is None and result is not None and not role for cell, result, role in rows):
                    yield written.doubt(
                        en=f"“{name}” takes a blank in “{read}” for 0 ({count:,} of its rows).",
                        ko=f"“{name}” 열은 “{read}” 열의 빈칸 {count:,}개를 0으로 계산했습니다.",
                        question=f"“{read}” has blank cells, which `{name}` takes for 0. If they are unknown, wrap "
                        f'each formula that rests on them in IF([{read}]="","",…). '
                        f'If they are 0, read the column as IF([{read}]="",0,[{read}]).',
                    )


def _operands(tree: Node) -> set[str]:
    """The names that it takes for numbers with no test. A running balance means its blanks as 0."""
    used, tested = set[str](), set[str]()
    for node in tree.walk():
        names = {child.text for child in node.children if child.kind == "name"}
        if (node.kind, node.text) == ("call", "PREV"):
            return set()
        if node.kind == "operator" and node.text in ("=", "<>"):
            tested |= names
        elif node.text not in ("&", "CONCATENATE", "IF", "SUM"):
            used |= names
    return used - tested
