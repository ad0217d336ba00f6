"""One document that a worker has read. Its passages stay on disk for as long as something holds it."""

import json
from dataclasses import dataclass
from pathlib import Path

from renderers.passage import Passage
from sources import workers
from sources.files import copies


@dataclass(frozen=True, eq=False)
class Document:
    name: str
    folder: workers.Folder
    passages: int
    size: int
    """Bytes of text, which follow a model's tokens better than characters do."""
    tables: list[int]
    """Where the first passage of each table starts."""
    heading_rows: list[int]
    notes: list[str]
    """What of it was not read."""

    @classmethod
    def read(cls, who: str, caps: workers.Caps, path: Path, name: str) -> "Document":
        """Raises FileError, or Unavailable if the fault is not the file's."""
        folder = workers.Folder()
        arguments = {"filename": name, "path": str(path.absolute()), "folder": str(folder.path)}
        return cls(name, folder, **copies.ask(who, caps, "document", name, **arguments))

    @property
    def is_lost(self) -> bool:
        """Some systems clear out old temporary files."""
        return not all((self.folder.path / name).exists() for name in ("passages", "index.npz"))

    def passage(self, start: int) -> Passage:
        with (self.folder.path / "passages").open("rb") as file:
            file.seek(start)
            return Passage(**json.loads(file.readline()))

    def table(self, number: int) -> bytes:
        """As CSV. It is empty if the table could not be read whole and for certain."""
        return (self.folder.path / f"{number}.csv").read_bytes()
