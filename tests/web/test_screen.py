"""What Chromium shows of generated tables is what they hold."""

from tests.web.screen_cases import at_the_edge, cases
from tests.web.screen_oracle import faults


def test_each_label_tooltip_and_total_reads_back_as_its_value(page, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    found = faults(page, tmp_path, [*cases(range(2)), *at_the_edge()])
    assert [f"{fault}, at {width} px in\n{case.text}" for fault, width, case in found] == []
    assert errors == []
