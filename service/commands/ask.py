import json
import re
import signal
import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import click

from flows.errors import TurnError
from flows.events import ANSWER
from flows.request import Request, new_id
from renderers import forms
from renderers.widget import Json, SpecError

SUFFIXES = (".html", ".docx", ".pptx", ".xlsx", ".csv", ".md")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
"""A terminal would obey these."""


@click.command()
@click.argument("question")
@click.option("--thread", help="Continue this thread. A new thread's id is printed at the end.")
@click.option("--form", type=click.Choice(["text", *forms.NAMES]), help="Name the form, so that no router is asked.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the answer: .html, .docx, .pptx, .xlsx, .csv or .md.",
)
@click.option("--open", "opens", is_flag=True, help="Open the answer in the browser.")
@click.option("--url", help="Ask a running server, such as http://127.0.0.1:8000. It starts at once.")
@click.option("--token", envvar="TOUCHABLE_TOKEN", help="That server's token.  [default: TOUCHABLE_TOKEN]")
def command(
    question: str,
    thread: str | None,
    form: str | None,
    output: Path | None,
    opens: bool,
    url: str | None,
    token: str | None,
) -> None:
    """Ask one question, and stream the answer as Markdown."""
    if not question.strip():
        raise click.BadParameter("it is empty.", param_hint="QUESTION")
    if output and (output.suffix.lower() not in SUFFIXES or not output.parent.is_dir()):
        raise click.BadParameter(
            "name a .html, .docx, .pptx, .xlsx, .csv or .md file in a folder that exists.", param_hint="--output"
        )
    request, answer = Request.asking(question, thread or new_id(), form), {}
    request.options.update(document=bool(output or opens))
    try:
        for event in _remote(request, url, token) if url else _local(request):
            if isinstance(event.get("delta"), str) and "REASONING" not in event.get("type", ""):
                click.echo(_CONTROLS.sub("", event["delta"]), nl=False)
            elif event.get("name") == ANSWER:
                answer = event["value"]
    finally:
        click.echo()
        if not thread:
            click.echo(f"To go on: --thread {request.thread_id}", err=True)
    is_prose = bool(answer) and all("text" in part for part in answer["parts"])
    if not url and is_prose and sys.stdin.isatty() and sys.stderr.isatty():
        from service import model_offer

        signal.signal(signal.SIGINT, signal.default_int_handler)
        if model_offer.is_due(answer) and model_offer.offer():
            context = click.get_current_context()
            context.invoke(context.command, **context.params)  # the model that was chosen answers the same question
            return
    if opens and not output:
        output = Path(tempfile.mkdtemp(), "answer.html")
    if output:
        _save(answer, output)
    if output and opens:
        webbrowser.open(output.resolve().as_uri())


def _local(request: Request) -> Iterator[Json]:
    from service.startup import starting

    with starting() as (_, assistant):
        from flows.conversation import ConversationFlow
        from flows.turn.turn import Turn, current

    token = current.set(turn := Turn(assistant, request))
    signal.signal(signal.SIGINT, lambda *_: turn.cancel())  # CrewAI would wait for the model to finish
    frames = ConversationFlow(assistant=assistant).stream_turn(
        request.messages[0]["content"], session_id=request.thread_id
    )
    try:
        yield from (frame.data for frame in frames)
    except TurnError as error:
        raise _failure(error.to_json()) from None
    finally:
        current.reset(token)


def _remote(request: Request, url: str, token: str | None) -> Iterator[Json]:
    import httpx

    body = {"threadId": request.thread_id, "messages": request.messages, "forwardedProps": request.props}
    headers = {"authorization": f"Bearer {token}"} if token else {}
    address = f"{url.rstrip('/').removesuffix('/conversation')}/conversation"
    try:
        with httpx.stream("POST", address, json=body, headers=headers, timeout=60) as response:
            if not response.is_success:
                raise _failure({"code": f"HTTP {response.status_code}", "message": response.read().decode()[:500]})
            for line in response.iter_lines():
                event = json.loads(line.removeprefix("data: ")) if line.startswith("data: ") else {}
                if event.get("type") == "RUN_ERROR":
                    raise _failure(event)
                yield event
    except httpx.HTTPError as error:
        raise click.ClickException(f"{address} did not answer in full: {error}") from None


def _failure(error: Json) -> click.ClickException:
    return click.ClickException(_CONTROLS.sub("", f"{error['code']}: {error['message']}"))


def _save(sent: Json, output: Path) -> None:
    """`sent` is the value of `touchable.answer`."""
    from renderers.answer.stored import from_json
    from renderers.output.export import export_answer
    from service.team.team_file import TeamFileError, theme_tokens

    try:
        answer = from_json(sent["document"], {part["id"]: part["spec"] for part in sent["parts"] if "spec" in part})
        output.write_bytes(export_answer(answer, output.suffix.lower()[1:], theme_tokens())[2])
    except (SpecError, TeamFileError, OSError) as error:
        raise click.ClickException(str(error)) from None
