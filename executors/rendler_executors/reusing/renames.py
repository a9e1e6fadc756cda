"""From the URLs of one capture to those of another: to another origin, and to other file names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rendler.model.captures import Capture
from rendler.net.file_names import differ_in_version, name_in, versions_in
from rendler_executors.reusing.responses import ChangedError, Got

_TELLING = 6  # characters, from which a version is not found in a text by chance
# For a file that is not loaded. A picture's name may say more than its version, such as a date.
_IS_CODE = re.compile(r"\.(m?js|css|map|wasm|woff2?|[ot]tf|eot|ico)\Z|\?")


@dataclass
class Move:
    """The origins may be the same."""

    old: str
    new: str
    names: dict[str, str] = field(default_factory=dict)  # as far as they are known, changed or not

    def __call__(self, url: str) -> str:
        name = name_in(url)
        return self.to_new_origin(url.removesuffix(name) + self.names.get(name, name))

    def to_new_origin(self, url: str) -> str:
        """An origin may lack its last slash, as in the header of that name."""
        is_old = f"{url}/".startswith(self.old)
        return self.new[:-1] + url.removeprefix(self.old[:-1]) if is_old else url

    @property
    def renames(self) -> dict[str, str]:
        return {old: new for old, new in self.names.items() if old != new}

    def learn(self, old_names: Sequence[str], new_names: Sequence[str]) -> None:
        """From two responses that differ in nothing but the names of files."""
        for old, new in zip(old_names, new_names, strict=True):
            if self.names.setdefault(old, new) != new:
                raise ChangedError(f"{old} is renamed in only some places")


def check_renames(
    move: Move, earlier: Capture, text: str, responses: Sequence[Got], *, knows_all_loads: bool
) -> None:
    """Raises ChangedError unless the names mean nothing to the page but where its files are.

    The files that it has loaded are known to be the same under their new names.
    """
    shown = " ".join([text, earlier.title, *(earlier.brief_text or ())]).lower()
    loaded = {name_in(each.url): each for each in earlier.resources}
    uses = Counter(name_in(move(each.url)) for each in earlier.resources)
    urls = " ".join([*earlier.links, *(move(each.url) for each in earlier.resources)])
    for old, new in move.renames.items():
        traces = [old, *(each for each in versions_in(old) if len(each) >= _TELLING)]
        if any(each in urls for each in traces) or _shows(shown, old):
            raise ChangedError(f"it shows or builds the name {old}, which has changed")
        if (resource := loaded.get(old)) is None:
            is_same = knows_all_loads and differ_in_version(old, new) and bool(_IS_CODE.search(old))
        elif resource.failed or uses[new] > 1:
            is_same = False
        else:
            is_same = resource.type != "script" or differ_in_version(old, new)
            is_same &= not _is_told_apart(resource.url, move(resource.url), traces, responses)
        if not is_same:
            raise ChangedError(f"{old} is now {new}")


def _shows(text: str, name: str) -> bool:
    """A script may show only a version, or its beginning."""
    versions = (re.escape(each[:_TELLING].lower()) for each in versions_in(name))
    words = (each if len(each) >= _TELLING else rf"(?<![\d.]){each}(?!\.?\d)" for each in versions)
    return name.lower() in text or any(re.search(each, text) for each in words)


def _is_told_apart(old: str, new: str, traces: Iterable[str], responses: Sequence[Got]) -> bool:
    """By a selector, or by something that still has the old name, such as a security policy."""
    if any((part in old) != (part in new) for each in responses for part in each.selected_urls):
        return True
    return any(each.mentions(trace) for trace in traces for each in responses)
