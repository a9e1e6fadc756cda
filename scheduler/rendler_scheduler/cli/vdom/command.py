"""The options of `rendler vdom`, and which use they ask for."""

from pathlib import Path
from typing import Any

import click

from rendler import __version__
from rendler.common.errors import InputError
from rendler.model.views import Viewport
from rendler_scheduler.cli import login_options, site_options, view_options
from rendler_scheduler.cli import options as shared
from rendler_scheduler.cli.cluster_options import ClusterChoice, cluster_options
from rendler_scheduler.cli.config import config_option, typed_options
from rendler_scheduler.cli.values import whole
from rendler_scheduler.cli.vdom.settings import Settings

_EXAMPLES = """\b
Examples:
  rendler vdom https://example.com/ > page.vdom
  rendler vdom --urls pages.txt --out dumps --browser firefox
  rendler vdom --serve --port 8710
  rendler vdom --view https://example.com/ --extractor 'python article.py'

\b
vdomkit's flags work too: --enable-js, --auto-load-images, --viewport-size,
--urlfile, --outdir, --outfile and --fastcgi."""
_PATH = click.Path(path_type=Path)
_LIST = click.Path(path_type=Path, allow_dash=True)
# The options that only one use has. The others serve all.
_ONLY_FOR = {
    "--serve": ("host", "port", "token", "queue", "allow_private"),
    "--view": ("extractor",),
    "--urls": ("out", "outdir"),
}


@click.command(epilog=_EXAMPLES)
@click.argument("url", required=False)
@click.option(
    "--browser",
    metavar="NAME",
    multiple=True,
    help="As for a run.  [default: chromium, or else firefox]",
)
@click.option(
    "--viewport",
    "--viewport-size",
    type=view_options.VIEWPORT,
    metavar="WxH",
    multiple=True,
    help=f"The window's size.  [default: {Viewport()}]",
)
@click.option("--no-js/--enable-js", help="Whether the page's scripts run.  [default: they do]")
@click.option("--json", "as_json", is_flag=True, help="JSON, not the text format.")
@view_options.preference_options(multiple=False)
@click.option("--user-agent", type=shared.HEADER, help="In place of the browser's own.")
@login_options.proxy_option
@site_options.allow_host_option
@site_options.ca_option
@site_options.insecure_option
@shared.timeout_option
@shared.delay_option
@shared.hide_option
@click.option("--output", "--outfile", type=_PATH, metavar="FILE", help="Write here.")
@click.option("--urls", "--urlfile", type=_LIST, metavar="FILE", help="Dump each of these pages.")
@click.option("--out", type=_PATH, metavar="DIR", help="The folder for the dumps of --urls.")
@click.option("--outdir", type=_PATH, hidden=True)
@click.option("--auto-load-images", is_flag=True, hidden=True, expose_value=False)
@shared.per_host_option
@shared.ignore_robots_option
@shared.workers_option
@shared.verbose_option
@click.option("--view", metavar="FILE_OR_URL", help="Make a page that shows the tree and boxes.")
@click.option("--extractor", metavar="COMMAND", help="With --view, draw this program's boxes.")
@click.option("--serve", "--fastcgi", is_flag=True, help="Answer GET /vdom?url=URL over HTTP.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs a --token.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8710, help="0 takes any.  [default: 8710]"
)
@click.option(
    "--token",
    type=shared.HEADER,
    envvar="RENDLER_TOKEN",
    help="What clients must send as a bearer token.  [default: $RENDLER_TOKEN]",
)
@click.option(
    "--queue", type=whole(0), default=32, show_default=True, help="Requests that may wait."
)
@click.option("--allow-private", is_flag=True, help="Serve pages from private addresses too.")
@cluster_options
@config_option
@click.version_option(__version__, prog_name="rendler")
@click.pass_context
def vdom(context: click.Context, /, **options: Any) -> int:
    """Dump a page's Visual DOM: its tree, with boxes, fonts and colours.

    URL may also be a local HTML file.
    """
    typed, choice = typed_options(context), ClusterChoice.take_from(options, context)
    use = _use(options, typed)
    if use in ("--serve", "--view") and choice.typed:
        raise InputError(f"{use} works on this machine only.")
    settings = Settings.of(options, typed)
    if use == "--serve":
        from rendler_scheduler.cli.vdom.serving import serve

        return serve(settings, **{key: options[key] for key in _ONLY_FOR[use]})
    if use == "--view":
        from rendler_scheduler.cli.vdom.viewing import view

        return view(settings, options["view"], options["extractor"])
    if use == "URL" and not ("master" in choice.typed and choice.for_new_run()):
        from rendler_scheduler.cli.vdom.single import dump_page

        return dump_page(settings, options["url"])
    from rendler_scheduler.cli.vdom.listed import dump_list

    source = options["url"] if use == "URL" else options["urls"]
    out = options["out"] if "out" in typed else None
    return dump_list(settings, source, choice.for_new_run(), out, options["outdir"])


def _use(options: dict[str, Any], typed: set[str]) -> str:
    names = {"url": "URL", "urls": "--urls", "view": "--view", "serve": "--serve"}
    uses = [use for name, use in names.items() if name in typed]
    uses = uses or [use for name, use in names.items() if options[name]][:1]
    if len(uses) != 1:
        raise InputError("Give one of URL, --urls FILE, --view FILE_OR_URL and --serve.")
    for use, keys in _ONLY_FOR.items():
        if use != uses[0] and (stray := sorted(typed.intersection(keys))):
            raise InputError(f"--{stray[0].replace('_', '-')} goes with {use}.")
    if len(typed & {"out", "outdir", "output"}) > 1:
        raise InputError("Give only one of --out, --outdir and --output.")
    return uses[0]
