"""The `touchable` command. A subcommand's module is imported only when it is used, so each starts quickly."""

import importlib
import pkgutil

import click

from service import commands


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=Subcommands)
@click.version_option(package_name="touchable")
def main() -> None:
    """Answers you can touch: tables, charts, calculators and more, over AG-UI."""
