"""What a browser can tell of all that its page has depended on."""

import json
from dataclasses import dataclass

from rendler.browser.session import Session
from rendler.model import Answer, Resource


@dataclass(frozen=True)
class Notes:
    user_agent: str
    whims: str
    overheard: tuple[tuple[str, Answer], ...]
    unanswered: frozenset[str]  # the URLs whose servers could not be reached


def take_notes(
    session: Session, url: str, resources: tuple[Resource, ...], told: str
) -> Notes | None:
    """`told` is from whims.js. None if not all is known: the capture is good without notes."""
    failure = session.proxy.failure
    unanswered = frozenset(x.url for x in resources if x.error and x.error == failure(x.url))
    try:
        agent, whims = json.loads(told)
        return None if whims is None else Notes(agent, whims, session.overheard(url), unanswered)
    except (TimeoutError, ValueError):
        return None
