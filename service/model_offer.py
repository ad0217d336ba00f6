"""Offers the three ways to a model in the terminal."""

import click
from pydantic import ValidationError

from flows import loop
from flows.errors import TurnError
from flows.keyless import rules
from flows.models.local import weights
from renderers.widget import Json
from service import assistant, model_choice
from service.model_choice import Choice
from service.settings import DEFAULT_MODEL, load


def is_due(answer: Json) -> bool:
    """Whether the rules gave this answer, on a machine whose model may be chosen."""
    return answer["model"] == rules.NAME and model_choice.is_open(load())


def offer() -> bool:
    """Whether the person chose a model."""
    if not model_choice.is_open(settings := load()):
        raise click.ClickException(f"The settings name the model {settings.model_name}. Unset them to choose here.")
    offers = loop.submit(model_choice.offers()).result()
    local, size = offers["local"]["model"], offers["local"]["downloadGB"]
    ways = {"": "Enter a key or a server's address"}
    ways |= {name: f"Use Ollama's {name.removeprefix('ollama/')}" for name in offers["ollama"]}
    ways[local] = f"{'Download' if size else 'Use'} a small local model, {local.rpartition('/')[2]}"
    ways[local] += f" ({size} GB)" if size else ""
    for number, way in enumerate(["Not now", *ways.values()]):
        click.echo(f"  {number}  {way}", err=True)
    if not (number := click.prompt("Which", 0, type=click.IntRange(0, len(ways)), err=True)):
        return False
    try:
        choice = Choice(model=name) if (name := list(ways)[number - 1]) else _typed()
        if name == local:
            weights.locate(local.removeprefix("local:"), lambda step, done: None)  # it draws its own progress bars
        loop.submit(assistant.choose(choice, settings)).result()
    except ValidationError as error:
        raise click.ClickException(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    except (TurnError, OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{choice.model} answers from now on. The choice is kept in {model_choice.file()}", err=True)
    return True


def _typed() -> Choice:
    url = click.prompt(
        "The server's address, if it is not OpenAI or a named provider", "", show_default=False, err=True
    )
    model = click.prompt("The model, such as gpt-5 or anthropic/…", None if url else DEFAULT_MODEL, err=True)
    return Choice(model=model, url=url, key=click.prompt("The key", "", show_default=False, hide_input=True, err=True))
