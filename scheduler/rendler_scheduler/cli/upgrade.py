"""`rendler upgrade`."""

from pathlib import Path

import click

from rendler.common.wording import count, printable


@click.command(epilog="\b\nExample:\n  rendler upgrade approvals.toml")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
def upgrade(file: Path) -> None:
    """Convert an approvals file of an earlier format, in place.

    A run reads such a file too, without changing it.
    """
    from rendler.report.approvals import upgrade_approvals

    tables = upgrade_approvals(file)
    done = f"Converted {count(tables, 'table')} in {file}." if tables else f"{file} is up to date."
    click.echo(printable(done))
    if tables:
        click.echo(
            "They say less of each difference than new ones do. To make them exact, give a run "
            "--approvals with this file, and export its approvals to a new file."
        )
