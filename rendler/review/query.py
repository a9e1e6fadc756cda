"""The state of the review's pages, all of which is in the URL."""

from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import urlencode

from rendler.model.findings import Verdict
from rendler.report.catalog import SCORES
from rendler.review.exchange import Request, bad_request

SORTS = ("severity", *SCORES, "comments", "approval", "discovery")
VERDICTS = {
    "problem": "Error, differ, broken or unchecked",
    **{each.value: each.capitalize() for each in Verdict},
    "minor": "With minor findings",
}
REVIEWS = {
    "unreviewed": "Unreviewed",
    "approved": "Approved",
    "rejected": "Rejected",
    "commented": "Commented",
    "changed": "Changed since approval",
    "failing": "Fails the check",
}
TABS = {
    "screenshots": "Screenshots",
    "text": "Text",
    "resources": "Resources",
    "vdom": "VDOM",
    "replay": "Replay",
}
_CHOICES = {
    "verdict": VERDICTS,
    "review": REVIEWS,
    "sort": SORTS,
    "order": ("reverse",),
    "tab": TABS,
    "mode": ("side", "wipe", "diff"),
}


@dataclass(frozen=True)
class Query:
    """An empty value is the default."""

    analysis: int = 0  # the newest
    q: str = ""
    verdict: str = ""
    browser: str = ""
    group: str = ""
    missing: str = ""  # a URL that the archive lacks
    review: str = ""
    sort: str = ""
    order: str = ""
    tab: str = ""
    mode: str = ""

    @classmethod
    def of(cls, request: Request) -> Self:
        texts = {
            name: request.fields.get(name, "")
            for name in ("q", "browser", "group", "missing", *_CHOICES)
        }
        for name, choices in _CHOICES.items():
            if texts[name] and texts[name] not in choices:
                raise bad_request(f"{name} must be one of {', '.join(choices)}.")
        return cls(request.number("analysis", 0), **texts)

    @property
    def is_filtered(self) -> bool:
        return any((self.q, self.verdict, self.browser, self.group, self.missing, self.review))

    def url(self, path: str, **changes: object) -> str:
        """Another address, with this state."""
        fields = {name: value for name, value in {**asdict(self), **changes}.items() if value}
        return f"{path}?{urlencode(fields)}" if fields else path

    def plain(self, path: str, **fields: object) -> str:
        """Another address, in this analysis."""
        return Query(self.analysis).url(path, **fields)
