"""The JavaScript that holds an open page still for its capture, and lets it go again."""

import functools
from pathlib import Path

from rendler.browser.scripts import script


@functools.cache
def function(name: str) -> str:
    return f"({Path(__file__).with_name(f'{name}.js').read_text(encoding='utf-8')})"


def with_roots(name: str, *arguments: str) -> str:
    """A call whose first argument is what roots.js gives."""
    roots = f"{function('roots')}({script('read/tree.js')})"
    return f"{function(name)}({', '.join([roots, *arguments])})"
