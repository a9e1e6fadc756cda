"""What a browser can tell of all that its page has depended on."""

from dataclasses import dataclass

from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.model.captures import PageInput, Resource
from rendler.net.digests import Seen


@dataclass(frozen=True)
class Notes:
    inputs: frozenset[PageInput]
    overheard: tuple[tuple[str, Seen], ...]
    unanswered: frozenset[str]  # the URLs whose servers could not be reached


def take_notes(session: Session, url: str, resources: tuple[Resource, ...]) -> Notes | None:
    """None if not all is known: the capture is good without notes."""
    failure = session.proxy.failure
    unanswered = frozenset(x.url for x in resources if x.error and x.error == str(failure(x.url)))
    try:
        names = session.evaluate("__rendlerInputs.names()", isolated=False)
        return Notes(frozenset(map(PageInput, names.split())), session.overheard(url), unanswered)
    except (CommandError, TimeoutError, ValueError):
        return None
