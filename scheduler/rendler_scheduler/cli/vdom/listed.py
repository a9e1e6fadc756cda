"""`rendler vdom --urls`: a run whose captures are dumps, with no pictures."""

import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from rendler.auth.login import LoginNeeds
from rendler.common.errors import PageError
from rendler.common.limits import MAX_LIST_BYTES
from rendler.model.cluster import Cluster
from rendler.model.pages import Page
from rendler.model.plan import CrawlOptions, DumpFormat, Plan, Politeness
from rendler.model.views import View
from rendler.report import dumps
from rendler.store.writer import RunWriter, check_vacant
from rendler_scheduler.cli.outputs import check_replaceable
from rendler_scheduler.cli.running import INTERRUPTED, watch
from rendler_scheduler.cli.summary import print_dump_summary
from rendler_scheduler.cli.terminal import Terminal
from rendler_scheduler.cli.vdom.settings import Settings
from rendler_scheduler.planning.lists import ListFile
from rendler_scheduler.planning.planner import Start
from rendler_scheduler.planning.sites import Sites
from rendler_scheduler.planning.views import choose_browser
from rendler_scheduler.runner import running
from rendler_scheduler.runner.places import choose_place


def dump_list(
    settings: Settings,
    source: Path | str,
    cluster: Cluster | None,
    out: Path | None,
    outdir: Path | None,
) -> int:
    """`source` is a list, or one page's name. Only `out` keeps the run, so that it can resume."""
    if out:
        check_vacant(out)
    if outdir:
        check_replaceable(outdir / dumps.INDEX, "dump-index", "--outdir")
    place = choose_place(cluster, settings.workers)
    with tempfile.TemporaryDirectory(prefix="rendler-") as scratch:
        if source == Path("-"):
            data = sys.stdin.buffer.read(MAX_LIST_BYTES + 1)
            (source := Path(scratch, "stdin")).write_bytes(data)
        start = _plan(settings, source, on_cluster=cluster is not None)
        if out:
            return watch(lambda terminal: running.begin(start, out, place, terminal))
        if outdir:
            outdir.mkdir(parents=True, exist_ok=True)
        with RunWriter.create(Path(scratch, "run"), start.plan, start.pages) as run:
            terminal = Terminal(outdir or settings.output or "standard output")
            running.drive(run, place, terminal, login=start.login)
            made = list(dumps.dumps_of(run))
            if isinstance(source, str) and made and made[0].error:
                raise PageError(made[0].error)
            if outdir:
                suffix = "json" if settings.form is DumpFormat.JSON else "dom"
                dumps.write_dumps(run, outdir, settings.form, suffix)
            elif any(each.blob for each in made):
                settings.emit(dumps.content(run, d.blob, settings.form) for d in made if d.blob)
            print_dump_summary(made, run.page_count())
            if not run.is_finished:
                return INTERRUPTED
    return int(any(each.error for each in made))


def _plan(settings: Settings, source: Path | str, *, on_cluster: bool) -> Start:
    sites = Sites(CrawlOptions())
    if isinstance(source, str):
        render = settings.render_for(listed := [sites.url_of(source)])
    else:
        listed = (file := ListFile(source)).urls()
        render = settings.render_for((), listed) if file.is_sitemap else settings.render_for(listed)
    agent = {"user_agent": render.user_agent} if render.user_agent else {}
    crawl = replace(
        CrawlOptions(render.timeout, obey_robots=not settings.ignore_robots, route=render.route),
        locale=render.locale,
        **agent,
    )
    plan = Plan(
        views=(View(choose_browser(settings.browser, on_cluster=on_cluster), settings.viewport),),
        folders=sites.folders,
        politeness=Politeness(settings.per_host),
        crawl=crawl,
        render=render,
        login=LoginNeeds(("--proxy",) if settings.login else ()),
        dumps=settings.form,
    )
    pages = [Page(number, url, listed=True) for number, url in enumerate(dict.fromkeys(listed))]
    return Start(plan, pages, [], [], settings.login)
