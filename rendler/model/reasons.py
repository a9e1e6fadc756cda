"""Why a page is `error`, `unchecked` or `skipped`: as data for approvals, and as a sentence."""

import re
from collections.abc import Collection
from enum import StrEnum, unique
from typing import NamedTuple

from msgspec import Struct

from rendler.common.wording import http_status
from rendler.web import urls

_URL = re.compile(r"https?://[^\s/“”]+/[^\s“”]*?(?=[.,:)]*(\s|$|”))")
_ONLY_SHOWN = ("limit", "detail")  # These values do not tell one cause from another.


class Change(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """One value on the two sides. None where a side has no such value."""

    property: str
    reference: str | None = None
    subject: str | None = None


class Reason(Struct, frozen=True, gc=False):
    """Two are equal when an approval of one covers the other."""

    rule: str  # of the root cause; each rule that wraps it is a change named `context`
    changes: tuple[Change, ...] = ()

    @classmethod
    def of(cls, rule: str, cause: "Reason | None" = None, **values: object) -> "Reason":
        known = sorted((name, str(x)) for name, x in values.items() if x is not None)
        own = tuple(Change(name, None, x) for name, x in known if name not in _ONLY_SHOWN)
        if cause:
            return cls(cause.rule, (Change("context", None, rule), *own, *cause.changes))
        return cls(rule, own)

    def value(self, name: str) -> str | None:
        return next((each.subject for each in self.changes if each.property == name), None)

    def involves(self, *rules: "Why") -> bool:
        ids = [self.rule, *(each.subject for each in self.changes if each.property == "context")]
        return any(each.id in ids for each in rules)

    @property
    def is_redirect(self) -> bool:
        return self.involves(Why.REDIRECT, Why.OUT_OF_SCOPE, Why.AFTER_REDIRECT)

    def portable(self, own: Collection[str]) -> "Reason":
        """Without the hosts of the page's `own` URLs."""
        values = (
            Change(x.property, x.reference, x.subject and portable(x.subject, own))
            for x in self.changes
        )
        return Reason(self.rule, tuple(values))


class Explanation(NamedTuple):
    text: str
    why: Reason

    @classmethod
    def of(cls, text: str | None, why: Reason | None) -> "Explanation":
        """A user's own executor may send a sentence alone."""
        return cls(text or "", why or Why.OTHER(text=text).why)

    @classmethod
    def of_error(cls, error: Exception) -> "Explanation":
        given = error.args[0]
        return given if isinstance(given, cls) else cls.of(str(error), None)

    def __str__(self) -> str:
        return self.text


@unique
class Why(StrEnum):
    """Every rule, with its wording. Names are in approvals files, so only wording may change."""

    OTHER = "{text}"  # in the words of a browser, the system or a user's own executor
    INTERNAL_ERROR = "Rendler failed, through no fault of the page (see run.log): {detail}"
    EXECUTOR_FAILED = "{detail}"
    VIEW = "{view}: {cause}"

    # The crawl
    HTTP_STATUS = "The server answered {status}."
    NO_CONTENT = "It is not a page: its status is {status}."
    DOWNLOAD = "It is a download, not a page."
    NO_MEDIA_TYPE = "It is not a page: it has no type."
    MEDIA_TYPE = "It is not a page: its type is {type}."
    LARGE_HTML = "Its HTML is larger than {limit} (see --max-size)."
    TOO_MANY = "It has more than {limit:,} {things}, the limit for one page (see --exclude)."
    LONG_URL = "Its URL is longer than {limit:,} characters."
    LONG_REDIRECT = "It redirects to a URL of more than {limit:,} characters."
    REDIRECT_LOOP = "It leads through more than {limit}, perhaps in a loop (see --max-redirects)."
    REDIRECT = "It redirects to {url}"
    AFTER_REDIRECT = "It redirects to {url}. {cause}"
    OUT_OF_SCOPE = "It redirects to {url}, which is out of scope."
    DESTRUCTIVE = "It looks as if it logs out or deletes (see --follow-destructive)."
    BLOCKED = "It is blocked (see --block)."
    ROBOTS = "robots.txt forbids it (see --ignore-robots)."
    ROBOTS_STATUS = "{url} answered {status}. Until it is read, nothing is (see --ignore-robots)."
    SITE_TIMEOUT = "{url} did not answer in {limit:g} s (see --timeout)."
    SITE_REFUSED = "{url} is refused: {cause} (see --allow-host)."
    NO_ANSWER = "{url} does not answer: {cause}."

    # The network
    UNKNOWN_HOST = "the host name is not known"
    PRIVATE_ADDRESS = "its address is not a public one"
    CONNECTION_REFUSED = "the connection was refused"
    CONNECTION_CLOSED = "the server closed the connection without an answer"
    CONNECTION_BROKEN = "the connection broke off"
    CERTIFICATE = "its certificate is not valid ({text})"
    NOT_TLS = "it does not speak TLS"
    NOT_HTTP = "the answer is not HTTP"
    BAD_COMPRESSION = "its compressed body is damaged"
    REQUEST_BLOCKED = "it is blocked"
    PROXY_FAILED = "the proxy {detail} failed: {cause}"
    PROXY_TUNNEL = "the proxy failed: {cause}"
    PROXY_STATUS = "the proxy answered {status}"

    # The browser
    LOAD_FAILED = "The browser could not load {url}: {cause}."
    BROWSER_STATUS = "{url} answered the browser with {status}."
    PAGE_TIMEOUT = "The page did not finish in {limit:g} s (see --timeout)."
    LATE_CODE = "The {type} {url} did not arrive in {limit:g} s (see --timeout)."
    OUT_OF_MEMORY = "The page ran out of memory: a browser may use {limit}."
    BROWSER_CRASHED = "The browser crashed."
    CAPTURE_FAILED = "The browser could not capture the page: {text}"
    SANDBOXED = "WebKit cannot read a page whose sandbox bars scripts."
    WAIT_FOR = "Nothing that matches {selector} appeared (see --wait-for)."
    SCRIPT_OPTION = "The --script failed: {text}"

    # States and stories
    STEP_FAILED = "The step “{step}” failed: its element {cause}."
    TARGET_ABSENT = "is not there"
    TARGET_HIDDEN = "is not shown"
    TARGET_COVERED = "is covered by {detail}"
    TARGET_DISABLED = "is disabled"
    TARGET_MOVING = "does not come to rest"
    TARGET_TAKES_NO_FOCUS = "does not take the focus"
    TARGET_TAKES_NO_TEXT = "takes no text"
    TARGET_LACKS_OPTION = "has no option “{text}”"
    STEPS_IGNORED = "Its executor has not done the steps of the state."
    NOT_OPERATED = "--explore could not operate it: it {cause}."
    OPENS_NOTHING = "Nothing appears when --explore operates it."
    NOT_LET_OUT = "It needs a request that --explore does not let out. Make a [[state]] of it."
    STATE_NOT_EARLIER = "the earlier run has not captured this state."
    NO_STORY = "The Storybook has no such story."
    STORY_FAILED = "The story failed: {text}"
    PLAY_FAILED = "The story's play function failed: {text}"
    LATE_STORY = "The story did not finish in {limit:g} s (see --timeout)."

    # Substitutes for the page
    BLANK = "The page is blank: {cause}."
    LOADING = "The page shows only that it is loading: {cause}."
    ERROR_MESSAGE = "The page shows only an error message: {cause}."
    SKELETON = "The page shows only a skeleton: {cause}."
    EMPTY_LAYOUT = "The page has no content: {cause}."
    EMPTY_DOCUMENT = "the server sent an empty document"
    NOTHING_DRAWN = "its scripts have drawn nothing"
    REQUEST_FAILED = "the request for {url} failed: {detail}"
    SOFT_404 = "It is a soft 404: {detail}"
    BOT_CHECK = "The site shows a check for bots in the page's place{detail}."
    LOGIN_LOST = "The site asks for a login, so the one given is wrong or lost: {detail}"
    LOGIN_NEEDED = "The site asks for a login, and {detail}"
    LOGIN_EXPECTED = "It asks for a login: {detail}"
    UNUSED_COOKIES = "No cookie of the login applies to {url}, so it was seen without. {detail}"

    # Archives, earlier runs and folders of screenshots
    NOT_ARCHIVED = "it is not in the archive"
    SELF_REDIRECT = "it only redirects to itself"
    ORPHAN_REVISIT = "it is a revisit whose original is in a file that was not given"
    DAMAGED_RECORD = "its record is damaged"
    REQUEST_UNANSWERED = "the crawl got no answer"
    LEADS_TO_GAP = "It leads to {url}: {cause}."
    ARCHIVED_STATUS = "The crawl itself got {status}."
    ARCHIVED_BOT_CHECK = "The crawl itself got {status}, a check for bots."
    ARCHIVED_NO_ANSWER = "The crawl itself got no answer ({detail})."
    ARCHIVED_LOOP = "Its archived redirects form a loop."
    DAMAGED_PICTURE = "Its stored picture is lost, damaged or too large."
    NO_SCREENSHOT = "The folder has no such file."
    UNREADABLE_SCREENSHOT = "It cannot be read: {detail}"
    NOT_FOUND_EARLIER = "The earlier run did not find it."
    NOT_REACHED_EARLIER = "the earlier run stopped before it."
    NO_PICTURE_EARLIER = "the earlier run has no picture."

    # The comparison
    COMPARISON_FAILED = "The comparison failed: {cause}"
    NO_REFERENCE = "There is no reference: {cause}"
    ONLY_ON_REFERENCE = "The reference has it. On the subject: {cause}"
    ONE_SIDE_IGNORED = "Only one side has it (--ignore {kind})."
    DROPPED_LINK = "It is a dead link that only the reference holds."
    SAME_PAGE = "Both sides lead to {url}, so they are one page."
    NOTHING_COMPARED = "With one browser and no --against, nothing is compared."
    UNDRAWN_FILTER = (
        "A backdrop filter has changed, which the screenshots of {browser} do not show."
    )
    UNFINISHED = "The page had not finished: {cause}."
    LATE_REQUEST = "{url} did not arrive in {limit:g} s (see --timeout)"
    STILL_BUSY = "it was still at work after {limit:g} s (see --timeout)"
    NOISY = "Most of the page changes from one load to the next, so there is little to compare."
    INCOMPLETE = "It has so many differences that not all were examined."
    PARTLY_EXAMINED = (
        "It is so large, or has so much that may be a fault, that not all was examined."
    )
    CUT_OFF = "The page is larger than a picture can be. The part in the picture matches."
    ALONE = "It lacks nothing that shows. The archive has no picture or text to compare it with."

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")

    def __call__(self, cause: Explanation | None = None, **values: object) -> Explanation:
        status = values.get("status")
        shown = values | ({"status": http_status(status)} if isinstance(status, int) else {})
        why = Reason.of(self.id, cause.why if cause else None, **values)
        return Explanation(self.format(cause=cause, **shown), why)


def portable(text: str, own: Collection[str]) -> str:
    """The same wherever the page with these `own` URLs is deployed, and for any cache-buster."""
    hosts = {urls.host(url) for url in own}

    def name(found: re.Match[str]) -> str:
        url = found[0].partition("?")[0]
        if found[0] in own:
            return "the page"
        if urls.host(url) in hosts or urls.is_loopback(url):
            return urls.path(url).rstrip("/").rpartition("/")[2] or "/"
        return url

    text = _URL.sub(name, text)
    for host in sorted(hosts, key=len, reverse=True):
        text = re.sub(rf"(?<![\w./-]){re.escape(host)}(:\d+)?(?![\w-]|\.\w)", "its host", text)
    return " ".join(text.split())
