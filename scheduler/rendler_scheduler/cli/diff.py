"""`rendler diff`."""

import json
from pathlib import Path

import click

from rendler.common.errors import InputError
from rendler.common.limits import MAX_PICTURE_BYTES
from rendler.common.saved_text import read_bytes
from rendler.common.wording import percent
from rendler_scheduler.cli.config import config_option
from rendler_scheduler.cli.outputs import check_replaceable
from rendler_scheduler.cli.values import number

_EXAMPLES = """\b
Examples:
  rendler diff before.png after.png --output diff.png
  rendler diff before.png after.png --threshold 0.05 --json"""
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(epilog=_EXAMPLES)
@click.argument("first", metavar="A.png", type=_FILE)
@click.argument("second", metavar="B.png", type=_FILE)
@click.option(
    "--threshold",
    type=number("T", 0, 1),
    default=0.1,
    show_default=True,
    help="How far two colours may lie apart, from 0 to 1.",
)
@click.option("--output", metavar="DIFF.png", type=_FILE, help="Draw the mismatched pixels in red.")
@click.option("--json", "as_json", is_flag=True, help="Print the count and the score as JSON.")
@click.option("--check", is_flag=True, help="Exit with 1 if any pixel is mismatched.")
@config_option
def diff(
    first: Path, second: Path, threshold: float, output: Path | None, as_json: bool, check: bool
) -> int:
    """Count the pixels in which two pictures differ.

    The count is pixelmatch's. Area that only one picture has is mismatched.
    """
    from rendler.common.images import Picture, encode
    from rendler.compare.pixels.score import count_mismatched, draw_difference

    a, b = (Picture(read_bytes(x, MAX_PICTURE_BYTES), str(x)) for x in (first, second))
    pixels = count_mismatched(a, b, threshold)
    if output:
        if output.exists() and any(map(output.samefile, (first, second))):
            raise InputError(f"--output would overwrite {output}, which is being compared.")
        check_replaceable(output, "png")
        output.write_bytes(encode(draw_difference(a, b, threshold)))
    if as_json:
        click.echo(json.dumps({"mismatched_pixels": pixels.mismatched, "score": pixels.score}))
    else:
        agree = percent(pixels.score)
        click.echo(f"{pixels.mismatched} of {pixels.total} pixels differ; {agree} agree.")
    return int(check and pixels.mismatched > 0)
