"""--sample: the same pages each time, spread over hosts and folders."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence

from rendler.model.pages import Page
from rendler.web import urls


def sample(pages: Sequence[Page], size: int) -> list[Page]:
    """Hosts take turns, and so do each host's folders. A larger sample holds a smaller one."""
    shuffled = sorted(
        pages, key=lambda x: hashlib.sha256(f"{x.url} {x.timestamp}".encode()).digest()
    )
    chosen = _in_turns(_in_turns(shuffled, urls.folder), urls.host)[:size]
    return sorted(chosen, key=lambda page: page.id)


def _in_turns(pages: Sequence[Page], group_of: Callable[[str], str]) -> list[Page]:
    """Each group's first page, then each group's second, and so on."""
    turns: Counter[str] = Counter()

    def turn(page: Page) -> int:
        turns[group := group_of(page.url)] += 1
        return turns[group]

    return sorted(pages, key=turn)
