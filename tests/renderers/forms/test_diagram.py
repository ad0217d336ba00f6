import pytest

from renderers.check import check, draft_of, markdown
from renderers.widget import Context, SpecError
from tests.client import sample


def diagram(kind, *edges):
    return check({"form": "diagram", "type": kind, "edges": list(edges)}, Context())


def test_the_example_has_each_node_once_and_reopens_the_same():
    widget = check(sample("refund"), Context())
    assert len(widget.compiled["nodes"]) == 8
    assert widget.compiled["edges"][1] == {"source": 1, "target": 2, "label": "yes", "note": ""}
    assert check(widget.spec, Context()) == widget


def test_stray_spaces_null_labels_and_repeated_edges_change_nothing():
    untidy = diagram("flow", ["Ask  for it", " Done", None], ["Ask for it", "Done "])
    assert untidy.compiled == diagram("flow", ["Ask for it", "Done"]).compiled


def test_a_sequence_keeps_a_repeated_message():
    assert markdown(diagram("sequence", ["A", "B", "ping"], ["A", "B", "ping"])) == "1. A → B: ping\n2. A → B: ping"


def test_a_tree_is_an_outline_in_markdown():
    widget = diagram("tree", ["Root", "A"], ["Root", "*B*", "new"], ["A", "Leaf"])
    assert markdown(widget) == "- Root\n  - A\n    - Leaf\n  - \\*B\\* (new)"


@pytest.mark.parametrize(
    ("kind", "edges", "reason"),
    [
        ("flow", [["A"]], r"edges\[0\]"),
        ("flow", [["A", "B"], ["B", " "]], r"edges\[1\]: a node needs a name"),
        ("flow", [], "edges"),
        ("flow", [["A", str(n)] for n in range(201)], "at most 200"),
        ("tree", [["A", "C"], ["B", "C"]], "'C' has 2 parents"),
        ("tree", [["A", "B"], ["B", "A"]], "cycle"),
        ("sequence", [["A", str(n)] for n in range(20)], "at most 20 actors"),
    ],
)
def test_a_fault_is_named(kind, edges, reason):
    with pytest.raises(SpecError, match=reason):
        diagram(kind, *edges)


def test_a_draft_leaves_out_the_edge_that_is_being_written():
    partial = {"title": "T", "type": "flow", "edges": [["A", "B"], ["B", "Man"]]}
    assert draft_of("diagram", partial, Context())["draft"]["nodes"] == ["A", "B"]
