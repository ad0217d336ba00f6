"""Builds the browser code and the gazetteer into the wheel, so that installing a wheel needs no Node."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # ./run rebuilds a checkout whenever its sources change
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Touchable from source needs Node 20 or newer on the PATH.")
        web = Path(self.root, "web")
        subprocess.run([npm, "ci"], cwd=web, check=True)
        subprocess.run([npm, "run", "build"], cwd=web, check=True)
        # pip builds with PYTHONSAFEPATH, which leaves the working folder off the path.
        path = os.pathsep.join(filter(None, [self.root, os.environ.get("PYTHONPATH")]))
        subprocess.run([sys.executable, "-m", "scripts.index_towns"], env=os.environ | {"PYTHONPATH": path}, check=True)
