"""Starts llama.cpp's own server inside this process."""

import os
import secrets
import socket
import tempfile
from pathlib import Path
from typing import Any

BATCH = 64  # llama.cpp can be stopped only between two batches of the prompt
PREFIX_CACHE_MIB = 1024
"""Prompts that were read lately are kept, so that one with the same start is not read again."""


def on_port(path: Path, context: int, port: int, name: str) -> Any:
    """An OpenAI-compatible server on loopback, which knows its model by `name`."""
    params = _params(path, context)
    params.hostnames, params.port, params.model_alias = ["127.0.0.1"], port, {name}
    params.cors_origins, params.cors_origins_explicit = "localhost", True  # else any web page could use it
    return _start(params)


def private(path: Path, context: int) -> Any:
    """A server that only this process can call.

    The library always listens for HTTP. So it gets a key that nobody knows and, where there are Unix sockets, an
    address that is deleted at once.
    """
    params = _params(path, context)
    params.api_keys = [secrets.token_hex()]
    params.n_threads_http = 1
    with tempfile.TemporaryDirectory(dir="/tmp" if os.name == "posix" else None) as folder:  # a socket's path is short
        params.hostnames = [f"{folder}/llama.sock" if hasattr(socket, "AF_UNIX") else "127.0.0.1"]
        return _start(params)


def _params(path: Path, context: int) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.n_ctx = context
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = BATCH
    params.cache_ram_mib = PREFIX_CACHE_MIB
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # a mapped file stays beside its repacked copy
    params.enable_reasoning = 0  # on a CPU, thinking takes minutes
    params.default_template_kwargs = {"enable_thinking": "false"}
    params.sampling.temp = 0
    params.warmup = params.fit_params = params.ui = False
    params.verbosity = 1
    return params


def _start(params: Any) -> Any:
    import xllamacpp

    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise ValueError(f"llama.cpp could not load {params.model.path}") from error


def _threads() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return allowed if allowed <= 4 else min(max(4, allowed // 2), 16)
