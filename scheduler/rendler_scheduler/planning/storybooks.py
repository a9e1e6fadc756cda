"""A Storybook's stories, from its index."""

from collections.abc import Callable, Iterator

import msgspec
from msgspec import Struct

from rendler.common.errors import InputError, PageError
from rendler.web.storybook import story_url

_INDEXES = ("index.json", "stories.json")  # The second is that of Storybook 6.
_MOST_BYTES = 100_000_000


class _Entry(Struct):
    type: str = "story"
    parameters: dict[str, object] = {}


class _Index(Struct):
    entries: dict[str, _Entry] | None = None
    stories: dict[str, _Entry] = {}

    def story_ids(self) -> Iterator[str]:
        for name, entry in (self.entries or self.stories).items():
            if entry.type == "story" and not entry.parameters.get("docsOnly"):
                yield name


def read_stories(storybook: str, download: Callable[[str, int], tuple[str, bytes]]) -> list[str]:
    """Their URLs. `storybook` is that of its folder."""
    failures = []
    for url in (storybook + name for name in _INDEXES):
        try:
            index = msgspec.json.decode(download(url, _MOST_BYTES)[1], type=_Index)
        except (PageError, msgspec.DecodeError) as error:
            failures.append(f"{url}: {str(error).removesuffix('.')}.")
            continue
        if stories := [story_url(storybook, each) for each in index.story_ids()]:
            return stories
        failures.append(f"{url} lists none.")
    raise InputError(f"The stories of the Storybook cannot be listed. {failures[0]}")
