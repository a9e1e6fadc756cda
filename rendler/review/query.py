"""The state of the review's pages, all of which is in the URL."""

from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import urlencode

from rendler.model.findings import Verdict
from rendler.report.catalog import SCORES
from rendler.review.exchange import Request, bad_request

REVIEW_SORTS = ("comments", "approval")  # Reviewing a page changes its place in these.
SORTS = ("severity", *SCORES, *REVIEW_SORTS, "discovery")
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
    as_of: str = ""  # the revision of the review that gives the order
    tab: str = ""
    mode: str = ""

    @classmethod
    def of(cls, request: Request, analysis: int, revision: int) -> Self:
        texts = {
            name: request.fields.get(name, "")
            for name in ("q", "browser", "group", "missing", *_CHOICES)
        }
        for name, choices in _CHOICES.items():
            if texts[name] and texts[name] not in choices:
                raise bad_request(f"{name} must be one of {', '.join(choices)}.")
        as_of = str(request.number("as_of", revision)) if texts["sort"] in REVIEW_SORTS else ""
        return cls(analysis, as_of=as_of, **texts)

    @property
    def is_filtered(self) -> bool:
        return any((self.q, self.verdict, self.browser, self.group, self.missing, self.review))

    @property
    def given(self) -> dict[str, object]:
        return {name: value for name, value in asdict(self).items() if value}

    def url(self, path: str, **changes: object) -> str:
        """Another address, with this state."""
        fields = {name: value for name, value in (asdict(self) | changes).items() if value}
        return f"{path}?{urlencode(fields)}" if fields else path

    def plain(self, path: str, **fields: object) -> str:
        """Another address, in this analysis."""
        return Query(self.analysis).url(path, **fields)
