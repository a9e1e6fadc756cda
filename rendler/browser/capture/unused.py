"""The requests whose failure cannot change how a page looks."""

from collections.abc import Iterable

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.model.captures import Resource
from rendler.web import urls


def unused_files(
    session: Session, resources: Iterable[Resource], idle: Iterable[str], *, is_replay: bool
) -> tuple[str, ...]:
    """`idle` are those that the markup makes no use of. In a replay its scripts are watched too."""
    unused = urls.canonical_links(idle)
    if not (is_replay and session.runs_scripts):
        return unused
    unused += tuple(each.url for each in resources if each.failed and each.type == "fetch")
    try:
        wanted = session.evaluate("__rendlerWanted.urls()", isolated=False) if unused else ""
    except CommandError:  # The script has not run, as on some Grids.
        return ()
    known = set(urls.canonical_links(wanted.split()))
    return tuple(url for url in unused if url not in known)
