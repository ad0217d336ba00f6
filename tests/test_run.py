"""The script that installs and starts a checkout."""

import runpy
import shutil
import sys
from pathlib import Path


def test_a_build_runs_again_only_if_a_source_has_changed_or_something_built_is_missing(tmp_path):
    when_changed = runpy.run_path(str(Path(__file__).parents[1] / "run"))["when_changed"]
    source, built = tmp_path / "source", tmp_path / "built"
    code = "import os; os.makedirs('built', exist_ok=True); open('built/a.js', 'w'); open('log', 'a').write('.')"

    def builds():
        when_changed([source], tmp_path / ".stamp", (sys.executable, "-c", code), cwd=tmp_path, into=[built])
        return len((tmp_path / "log").read_text())

    assert [builds(), builds()] == [1, 1]
    for count, spoil in enumerate(
        [(built / "a.js").unlink, lambda: shutil.rmtree(built), lambda: source.write_text("a")]
    ):
        spoil()
        assert [builds(), builds()] == [count + 2] * 2
