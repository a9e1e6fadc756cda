"""The addresses of a Storybook's stories (https://storybook.js.org/docs/sharing/embed)."""

import re
from urllib.parse import urlencode

PREVIEW = "iframe.html"
_STORY = re.compile(r"[^?#]*/iframe(\.html)?\?([^#]*&)?id=")


def story_url(storybook: str, story: str) -> str:
    """`storybook` is the URL of its folder."""
    return f"{storybook}{PREVIEW}?{urlencode({'id': story, 'viewMode': 'story'})}"


def is_story(url: str) -> bool:
    """Only a browser can tell for sure."""
    return _STORY.match(url) is not None
