"""Runs a GGUF model on llama.cpp inside this process."""

import asyncio
import atexit
import threading
from collections.abc import AsyncGenerator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from flows.errors import Code, TurnError
from flows.models.base import Piece
from flows.models.history import text_of, well_formed, without_images
from flows.models.local.server import private
from flows.models.local.weights import locate
from flows.models.reader import Reader
from renderers.widget import Json


class Engine:
    """Starts to fetch and load its model at once, in the background."""

    def __init__(self, name: str, context: int) -> None:
        self._name = name
        self._context = context
        self._running: dict[threading.Thread, threading.Event] = {}
        self._start()
        atexit.register(self._stop)

    def status(self) -> Json:
        if not self._server.done():
            return {"state": "loading", "detail": self._step[0], "progress": round(self._step[1], 3)}
        if error := self._server.exception():
            return {"state": "failed", "detail": _reason(error)}
        return {"state": "ready"}

    async def chat(self, messages: Sequence[Json], max_tokens: int, **options: Any) -> AsyncGenerator[Piece]:
        """Streams one reply. `options` are llama.cpp's, such as `grammar`. Closing the stream stops the model."""
        request = {
            "messages": [_as_text(message) for message in well_formed(without_images(messages))],
            "max_tokens": max_tokens,
            "temperature": 0,
            "stream": True,
            "stream_options": {"include_usage": True},
            "return_progress": True,
            **options,
        }
        server = await self._loaded()
        loop = asyncio.get_running_loop()
        chunks: asyncio.Queue[Json | None] = asyncio.Queue()
        stopped = threading.Event()

        def hand_over(chunk: Json | None) -> bool:
            with suppress(RuntimeError):  # the reader's loop has closed
                loop.call_soon_threadsafe(chunks.put_nowait, chunk)
            return stopped.is_set()

        def run() -> None:
            try:
                server.handle_chat_completions(request, hand_over)
            except Exception as error:
                hand_over({"error": {"message": str(error)}})
            finally:
                hand_over(None)
                del self._running[thread]

        thread = threading.Thread(target=run, daemon=True)
        self._running[thread] = stopped
        thread.start()
        reader = Reader(max_tokens)
        try:
            while (chunk := await chunks.get()) is not None:
                if error := chunk.get("error"):
                    too_long = error.get("type") == "exceed_context_size_error"
                    raise TurnError(
                        Code.MODEL_CONTEXT_TOO_LONG if too_long else Code.MODEL_UNAVAILABLE, error["message"]
                    )
                for piece in reader.read(chunk):
                    yield piece
            for piece in reader.finish():
                yield piece
        finally:
            stopped.set()

    async def _loaded(self) -> Any:
        if self.status()["state"] == "failed":
            self._start()
        try:
            return await asyncio.wrap_future(self._server)
        except Exception as error:
            raise TurnError(Code.MODEL_UNAVAILABLE, _reason(error)) from error

    def _start(self) -> None:
        self._step = ("Starting", 0.0)
        self._server: Future[Any] = Future()
        self._server.set_running_or_notify_cancel()  # so that a cancelled turn does not cancel the loading
        threading.Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        def report(step: str, done: float) -> None:
            self._step = (step, done)

        try:
            path = locate(self._name, report)
            report("Loading the model", 1)
            self._server.set_result(private(path, self._context))
        except Exception as error:
            self._server.set_exception(error)

    def _stop(self) -> None:
        """llama.cpp aborts the process if it is still calling into Python while Python shuts down."""
        for thread, stopped in list(self._running.items()):
            stopped.set()
            thread.join(10)


def _as_text(message: Json) -> Json:
    """Breaks up marks like <|im_end|>, which llama.cpp would take for the end of a message."""
    return {**message, "content": text_of(message).replace("<|", "<\u200b|")}


def _reason(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
