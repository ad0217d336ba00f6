import click

from flows.errors import TurnError
from flows.request import User


@click.command()
@click.argument("name")
@click.option("--group", "groups", multiple=True, help="A group that the user is in. May be repeated.")
@click.option("--remove", is_flag=True, help="Remove the account, and end its links. Its threads stay.")
def command(name: str, groups: tuple[str, ...], remove: bool) -> None:
    """Add an account for the page's sign-in, or set its password and groups anew."""
    from flows.store import accounts
    from flows.store.database import Database
    from service import settings

    try:
        db = Database(settings.load().database_url)
        db.migrate()
        if remove:
            if not accounts.remove(db, name):
                raise click.ClickException(f"There is no account named {name}.")
            return
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True)
        if len(password) < 8:
            raise click.ClickException("A password needs at least 8 characters.")
        accounts.put(db, User(name, frozenset(groups)), password)
    except TurnError as error:
        raise click.ClickException(str(error)) from None
