"""A scripted OpenAI and Jev server on loopback, for tests and benchmarks."""

import asyncio
import json
import re
import threading
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

ROUTE = "Which form best answers"
"""How the system prompt of a routing call begins."""


def chunk(delta=None, finish=None, **more):
    choices = [{"index": 0, "delta": delta or {}, "finish_reason": finish}]
    return {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "scripted", "choices": choices} | more


def call(name, arguments, index=0):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return chunk({"tool_calls": [{"index": index, "id": f"call{index}", "type": "function", "function": function}]})


def fenced(spec, form=None):
    """A spec as a model's block."""
    body = json.dumps({key: value for key, value in spec.items() if key != "form"}, ensure_ascii=False)
    return f"```{form or spec.get('form', 'calculator')}\n{body}\n```"


def chat_in(body):
    """The contents of a request's messages after the system's, less the notes that go with the question."""
    notes, contents = r"(?s)<app_notes>.*</app_notes>\n\n", (message["content"] for message in body["messages"][1:])
    return [re.sub(notes, "", content) if isinstance(content, str) else content for content in contents]


@dataclass
class Reply:
    """Steps are chunks, raw bytes, seconds to wait, or a threading.Event to wait for."""

    steps: list = field(default_factory=list)
    status: int = 200
    error: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    reset: bool = False

    @classmethod
    def saying(cls, content, size=12, pause=0.0, wait=0.0, hold=None, finish="stop"):
        """With `hold`, the reply stops half way until that event is set. A spec that is cut off stays open."""
        if not isinstance(content, str):
            content = fenced(content) if finish == "stop" else fenced(content).removesuffix("```")
        pieces = [chunk({"content": content[at : at + size]}) for at in range(0, len(content), size)]
        usage = {"prompt_tokens": 10, "completion_tokens": len(pieces), "total_tokens": 10 + len(pieces)}
        if hold:
            pieces.insert((len(pieces) + 1) // 2, hold)
        steps = [step for piece in pieces for step in ([piece, pause] if pause else [piece])]
        ending = [chunk(finish=finish), chunk(choices=[], usage=usage), b"data: [DONE]\n\n"] if finish else []
        return cls([wait, chunk({"role": "assistant"}), *steps, *ending])

    @classmethod
    def calling(cls, name, arguments):
        return cls([call(name, arguments), chunk(finish="tool_calls"), b"data: [DONE]\n\n"])


class Provider:
    def __init__(self):
        self.script = deque()
        self.fallback = None
        """A function from a request's body to its Reply, used when the script has run out."""
        self.form = "text"
        self.route_reply = None
        self.fills, self.routes, self.keys = [], [], []
        self.dropped = threading.Event()
        """Set when a client hangs up in the middle of a reply."""
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    def answer(self, content, form=None, **pace):
        """Scripts one fill: text, a spec or a Reply. The `model` and `jev` routers are told its form."""
        form = form or (content.get("form", "calculator") if isinstance(content, dict) else "text")
        if isinstance(content, dict):
            content = fenced(content, None if form == "text" else form)
        self.script.append((form, content if isinstance(content, Reply) else Reply.saying(content, **pace)))

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=2**27)
        app.add_routes([web.post("/v1/chat/completions", self._chat), web.post("/v1/systemone", self._jev)])
        app.add_routes([web.post("/{path:.*}", self._other_dialect)])
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=512).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def _next_form(self):
        return self.script[0][0] if self.script else self.form

    async def _jev(self, request):
        body = await request.json()
        self.routes.append(body)
        self.keys.append(request.headers["authorization"].removeprefix("Bearer "))
        if self.route_reply:
            return await self._play(request, self.route_reply)
        form = self._next_form()
        odds = {name: float(name == form) for name in body["questions"]["form"]["criteria"]}
        answer = {"type": "choice", "choice": form, "confidence": 1.0, "probabilities": odds}
        usage = {"input_tokens": 10, "output_tokens": 1}
        return web.json_response({"model": "jev-latest", "answers": {"form": answer}, "usage": usage})

    async def _chat(self, request):
        body = await request.json()
        self.keys.append(request.headers["authorization"].removeprefix("Bearer "))
        if str(body["messages"][0]["content"]).startswith(ROUTE):
            self.routes.append(body)
            reply = self.route_reply or Reply.saying(self._next_form(), size=99)
        elif self.fallback and not self.script:
            reply = self.fallback(body)
        else:
            self.fills.append(body)
            reply = self.script.popleft()[1] if self.script else Reply(status=400, error={"message": "not scripted"})
        return await self._play(request, reply)

    async def _other_dialect(self, request):
        self.keys.append(request.headers.get("x-api-key"))
        self.fills.append(body := await request.json())
        return await self._play(request, self.script.popleft()[1] if self.script else self.fallback(body))

    async def _play(self, request, reply):
        if reply.status != 200:
            body = reply.error if isinstance(reply.error, list) else {"error": reply.error}
            return web.json_response(body, status=reply.status, headers=reply.headers)
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        due = self._loop.time()
        try:
            await response.prepare(request)
            for step in reply.steps:
                if isinstance(step, threading.Event):
                    while not step.is_set():  # noqa: ASYNC110 (it is set from another thread)
                        await asyncio.sleep(0.02)
                elif isinstance(step, int | float):
                    due = max(due + step, self._loop.time())  # a pace that does not drift
                    await asyncio.sleep(due - self._loop.time())
                elif callable(step):
                    step()
                else:
                    await response.write(step if isinstance(step, bytes) else f"data: {json.dumps(step)}\n\n".encode())
        except asyncio.CancelledError:
            self.dropped.set()
            raise
        except ConnectionError:
            self.dropped.set()
        if reply.reset:
            request.transport.abort()
        return response
