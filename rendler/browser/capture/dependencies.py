"""What a page has depended on, as far as its browser reports it: the makings of a cache key."""

import json
from dataclasses import dataclass

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.model.captures import PageInput, Resource
from rendler.net.digests import Seen


@dataclass(frozen=True)
class Dependencies:
    inputs: frozenset[PageInput]
    tunnelled_responses: tuple[tuple[str, Seen], ...]  # by URL; the proxy has not seen them
    unanswered: frozenset[str]  # the URLs whose servers could not be reached
    markup: tuple[str, ...]  # from preload/markup.js; empty if not all of it is known


def dependencies_of(
    session: Session, url: str, resources: tuple[Resource, ...]
) -> Dependencies | None:
    """None if some are unknown. The capture is then valid, but no later run can reuse it."""
    failure = session.proxy.failure
    unanswered = frozenset(x.url for x in resources if x.error and x.error == str(failure(x.url)))
    try:
        names = session.evaluate("__rendlerInputs.names()", isolated=False)
        markup = json.loads(session.evaluate("__rendlerMarkup.json()", isolated=False))
        return Dependencies(
            frozenset(map(PageInput, names.split())),
            session.tunnelled_responses(url),
            unanswered,
            tuple(markup) if len(session.traffic.documents()) == 1 else (),
        )
    except (CommandError, TimeoutError, ValueError):
        return None
