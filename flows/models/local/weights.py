"""Finds a model's GGUF file: on disk, or fetched from Hugging Face once.

A file gets its final name only when it is whole, so the process may be ended at any moment. A download that was cut
short goes on from where it stopped, which the hub's own `hf_hub_download` does not do.
"""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path
from tqdm import tqdm

Report = Callable[[str, float], None]
"""Is told what is being done, and how far that is, from 0 to 1."""

DESCRIPTIONS = ["config.json", "tokenizer.json", "tokenizer_config.json"]
CHAT_TEMPLATE = "chat_template.jinja"
USUAL_SIZES = ["q4_k_m", "q4_0", "q8_0"]


def locate(name: str, report: Report) -> Path:
    """`name` is a GGUF path, `owner/repository`, or `owner/repository:part of a GGUF file's name`."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    repository, _, variant = name.partition(":")
    if path.is_absolute() or name.startswith(".") or repository.lower().endswith(".gguf"):
        raise FileNotFoundError(f"there is no file {name}")

    target = cached_at(name)
    if not target.exists():
        work = target.with_suffix(".partial")
        target.parent.mkdir(parents=True, exist_ok=True)
        report("Waiting for the download", 0)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                work.mkdir(exist_ok=True)
                _fetch(repository, variant, work, report).replace(target)
                shutil.rmtree(work)
    return target


def cached_at(name: str) -> Path:
    return user_cache_path("touchable") / "models" / f"{name.replace('/', '--').replace(':', '--')}.gguf"


def _fetch(repository: str, variant: str, work: Path, report: Report) -> Path:
    from huggingface_hub import model_info

    from flows.models.local.convert import convert, family

    info = model_info(repository, timeout=30)
    files = [sibling.rfilename for sibling in info.siblings or []]
    # Parts of two revisions must never be joined.
    revision = info.sha or "main"
    folder = work / revision
    folder.mkdir(exist_ok=True)

    def download(file: str) -> Path:
        return _download(repository, revision, file, folder, report)

    if ready := [file for file in files if file.endswith(".gguf") and "mmproj" not in file]:
        return download(choose(ready, variant))
    shards = [file for file in files if file.endswith(".safetensors") and "/" not in file]
    if not shards or not set(DESCRIPTIONS) <= set(files):
        raise ValueError(f"{repository} holds no GGUF file, and no checkpoint in safetensors")
    config, tokenizer, _ = (json.loads(download(file).read_bytes()) for file in DESCRIPTIONS)
    family(config, tokenizer)
    if CHAT_TEMPLATE in files:
        download(CHAT_TEMPLATE)
    for number, shard in enumerate(shards, 1):
        part = f" (part {number} of {len(shards)})" if len(shards) > 1 else ""
        _download(repository, revision, shard, folder, partial(_of_part, report, part))
    converted = work / "model.gguf"
    with tqdm(desc="Converting", total=100, bar_format="{l_bar}{bar}| {remaining}") as bar:

        def advance(done: float) -> None:
            bar.update(round(100 * done) - bar.n)
            report("Converting the model", done)

        convert(folder, converted, advance)
    return converted


def _of_part(report: Report, part: str, step: str, done: float) -> None:
    report(step + part, done)


def choose(files: list[str], variant: str) -> str:
    whole = [file for file in files if "-of-0" not in file]
    for part in [variant.lower()] if variant else [*USUAL_SIZES, ""]:
        if matches := [file for file in whole if part in file.lower()]:
            return min(matches, key=len)
    raise ValueError(f"no single GGUF file matches '{variant}' among {', '.join(files)}")


def _download(repository: str, revision: str, file: str, folder: Path, report: Report) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    size = 0

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"total": size or options["total"]})  # a mirror may state only the rest

        def update(self, n: float = 1) -> Any:
            share = (self.n + n) / (self.total or self.n + n or 1)
            report("Downloading the model", share if file.endswith((".gguf", ".safetensors")) else 0)
            return super().update(n)

    target = folder / Path(file).name
    if target.exists():
        return target
    part = target.with_name(f"{target.name}.part")
    if isinstance(cached := hub.try_to_load_from_cache(repository, file, revision=revision), str):
        report("Copying the model from the Hugging Face cache", 0)
        shutil.copyfile(cached, part)
    else:
        url = hub.hf_hub_url(repository, file, revision=revision)
        size = hub.get_hf_file_metadata(url).size or 0
        with part.open("ab") as stream:
            http_get(
                url,
                stream,
                resume_size=stream.tell(),
                expected_size=size or None,
                headers=build_hf_headers(),
                displayed_filename=file,
                tqdm_class=Bar,
            )
    return part.replace(target)
