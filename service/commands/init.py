import shutil
from pathlib import Path

import click

STARTER = Path(__file__).parent.parent / "starter"


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a small touchable.toml, with a data file, to make your own."""
    if taken := [path.name for path in STARTER.iterdir() if (folder / path.name).exists()]:
        raise click.ClickException(f"{' and '.join(sorted(taken))} would be overwritten, so nothing was written.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in STARTER.iterdir():
        click.echo(f"Wrote {shutil.copyfile(path, folder / path.name)}")
    click.echo("Run `touchable serve` in that folder.")
