"""What an operator watches: a log line for each turn, Prometheus metrics, and health."""

import json
import logging
import time
from dataclasses import asdict

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

from flows.errors import Code, TurnError
from flows.turn.turn import Turn

log = logging.getLogger("touchable.turns")
router = APIRouter()

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120)
running = Gauge("touchable_turns_running", "Turns that are streaming now.")
refusals = Counter("touchable_refusals", "Requests refused before a run started.", ["code"])
_turns = Counter("touchable_turns", "Turns that have ended.", ["form", "router", "outcome"])
_repairs = Counter("touchable_repairs", "Specs that went back to the model.", ["form"])
_tokens = Counter("touchable_tokens", "Tokens of fill calls, as the provider counted them.", ["direction"])
_duration = Histogram("touchable_turn_seconds", "Time to the end of a turn.", ["form"], buckets=_SECONDS)
_first = Histogram("touchable_first_content_seconds", "Time to the first text or draft.", buckets=_SECONDS)


def is_idle() -> bool:
    return not any(sample.value for metric in running.collect() for sample in metric.samples)


def record(turn: Turn, outcome: str, started: float, first_content: float | None) -> None:
    """Neither content nor keys belong here."""
    seconds, form = time.monotonic() - started, turn.route.form
    tokens = asdict(turn.usage) if turn.usage else {}
    _turns.labels(form, turn.route.by, outcome).inc()
    _duration.labels(form).observe(seconds)
    _repairs.labels(form).inc(turn.repaired)
    for direction, count in tokens.items():
        _tokens.labels(direction).inc(max(count, 0))
    if first_content:
        _first.observe(first_content - started)
    line = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "thread": turn.request.thread_id,
        "run": turn.request.run_id,
        "form": form or None,
        "router": turn.route.by or None,
        "model": turn.model_name,
        "tokens": tokens,
        "repaired": turn.repaired,
        "first_content_ms": round((first_content - started) * 1000) if first_content else None,
        "total_ms": round(seconds * 1000),
        "outcome": outcome,
    }
    log.info(json.dumps(line))


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is up."""
    return {"status": "ok"}


@router.get("/readyz")
def readiness(request: Request) -> dict[str, str]:
    """The store takes a write and a local model has loaded. A hosted one is not asked, since that costs money."""
    assistant = request.app.state.assistant
    assistant.threads.require_writable()
    if (state := assistant.model_status()["state"]) != "ready":
        raise TurnError(Code.SERVER_BUSY, f"the model's state is: {state}", retry_after=5)
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(request: Request) -> Response:
    if not request.state.is_trusted:
        raise TurnError(Code.SIGN_IN_REQUIRED)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
