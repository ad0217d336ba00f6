"""Has a worker read a file, and holds the copy that it makes."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from renderers.widget import Json
from sources import workers
from sources.table import Table
from sources.terms import Choices, FileError

OF_A_PERSON = workers.Caps(seconds=30, memory_mb=1024, disk_mb=256)
OF_THE_TEAM = workers.Caps(seconds=600, memory_mb=4096, disk_mb=8192)
TABLES = TypeAdapter(list[Table])


@dataclass(frozen=True)
class Copy:
    """Its tables' files stay on disk for as long as something holds it."""

    tables: list[Table]
    folder: workers.Folder

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.path.glob("*"))

    @property
    def is_lost(self) -> bool:
        """Some systems clear out old temporary files."""
        return any(table.path and not Path(table.path).exists() for table in self.tables)


def make(who: str, caps: workers.Caps, job: str, what: str, **arguments: object) -> Copy:
    folder = workers.Folder()
    return Copy(
        TABLES.validate_python(ask(who, caps, job, what, folder=str(folder.path), **arguments)["tables"]), folder
    )


def ask(who: str, caps: workers.Caps, job: str, what: str, **arguments: object) -> Json:
    """Raises FileError, or Unavailable if the fault is not the file's. `what` names it in an error."""
    try:
        reply = workers.ask(who, caps, job, **arguments)
    except workers.Stopped as limits:
        raise FileError(f"{what} is too large to read: {limits}.") from None
    if "error" in reply:
        named = reply["error"] if "unclear" in reply else f"{what} cannot be read: {reply['error']}"
        raise FileError(named, reply.get("unclear"))
    return reply


def of_path(who: str, caps: workers.Caps, path: Path, name: str, choices: Choices, filename: str = "") -> Copy:
    filename = filename or path.name
    try:
        path.open("rb").close()
    except OSError as error:
        raise FileError(f"{filename} cannot be read: {error.strerror}.") from None
    return make(who, caps, "file", filename, filename=filename, path=str(path.absolute()), name=name, choices=choices)


def of_bytes(who: str, filename: str, data: bytes, name: str, choices: Choices) -> Copy:
    upload = on_disk(data)
    return of_path(who, OF_A_PERSON, upload.path / "data", name, choices, filename)


def on_disk(data: bytes) -> workers.Folder:
    """A folder with the bytes in its file `data`, for a worker to read."""
    upload = workers.Folder()
    try:
        (upload.path / "data").write_bytes(data)
    except OSError as error:
        raise workers.Unavailable(f"The temporary folder cannot be written: {error.strerror}.") from None
    return upload
