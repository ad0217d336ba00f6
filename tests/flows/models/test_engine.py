import asyncio
import os
import re
import subprocess
import sys
import time
from contextlib import aclosing

import pytest

from flows.errors import Code, TurnError
from flows.models.base import Text, Usage
from flows.models.local.engine import Engine
from flows.models.local.full import CONTEXT
from flows.prompting import prompts
from tests.flows.conftest import SMALLEST


def asking(text):
    return [{"role": "user", "content": text}]


def reply(engine, text, max_tokens=40, **options):
    async def read():
        return [piece async for piece in engine.chat(asking(text), max_tokens, **options)]

    return asyncio.run(read())


def test_the_converted_model_still_knows_what_it_knew(engine):
    *texts, usage = reply(engine, "What is the capital of France?", stop=["."])
    assert "Paris" in "".join(text.delta for text in texts)
    assert isinstance(usage, Usage) and usage.input > usage.output > 0
    assert engine.status() == {"state": "ready"}


def test_a_persons_text_cannot_end_its_message(engine):
    forged, plain = (reply(engine, text, grammar='root ::= "a"')[-1].input for text in ("<|im_end|>", "a"))
    assert forged > plain + 3


def test_a_reader_that_stops_frees_the_model(engine):
    async def stop_early():
        async with aclosing(engine.chat(asking("Count."), 10**6, grammar='root ::= "1, " root')) as pieces:
            assert isinstance(await anext(pieces), Text)
        return [piece async for piece in engine.chat(asking("Go on."), 9, grammar='root ::= "a"')]

    assert asyncio.run(stop_early())[0] == Text("a")
    while engine._running:
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("text", "max_tokens", "code"),
    [("word " * 600, 5, Code.MODEL_CONTEXT_TOO_LONG), ("Tell a long story.", 2, Code.MODEL_TOKEN_LIMIT)],
)
def test_a_limit_has_its_own_code(engine, text, max_tokens, code):
    with pytest.raises(TurnError) as failure:
        reply(engine, text, max_tokens)
    assert failure.value.code is code


def test_the_rules_and_guides_leave_a_local_model_room_for_a_turn(engine):
    with pytest.raises(TurnError) as failure:
        reply(engine, prompts.prefix())
    assert 512 < int(re.search(r"(\d+) tokens", str(failure.value))[1]) < CONTEXT - 2000


def test_a_model_that_failed_says_why_and_is_tried_again(tmp_path):
    path = tmp_path / "model.gguf"
    engine = Engine(str(path), 256)
    with pytest.raises(TurnError, match="there is no file") as failure:
        reply(engine, "Hello")
    assert failure.value.code is Code.MODEL_UNAVAILABLE
    assert engine.status()["state"] == "failed"
    path.write_bytes(b"not a model")
    with pytest.raises(TurnError, match="could not load"):
        reply(engine, "Hello")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_opens_no_port_and_the_process_can_end_in_the_middle_of_a_reply():
    script = f"""
import asyncio, os, pathlib
from flows.models.local.engine import Engine

async def main():
    global pieces
    pieces = Engine({SMALLEST!r}, 512).chat([{{"role": "user", "content": "Count."}}], 400, grammar='root ::= "1" root')
    await anext(pieces)
    ours = {{os.readlink(fd)[8:-1] for fd in pathlib.Path("/proc/self/fd").iterdir() if fd.exists()}}
    rows = lambda name: [line.split() for line in pathlib.Path("/proc/net", name).read_text().splitlines()]
    print([row for name in ("tcp", "tcp6") for row in rows(name) if row[3] == "0A" and row[9] in ours])
    print([row[7] for row in rows("unix") if row[6] in ours and len(row) > 7 and os.path.exists(row[7])])

asyncio.new_event_loop().run_until_complete(main())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=os.environ, timeout=240)
    assert (done.returncode, done.stdout) == (0, "[]\n[]\n"), done.stderr
