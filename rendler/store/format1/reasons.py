"""The reasons of format 1, which stored only sentences. Its wording must stay as it is here."""

import re

from rendler.model.reasons import Reason

SAMPLE_NOTE = "This is a sample of"
# The first pattern that fits counts.
_SENTENCES = {
    "executor-failed": r"(The worker process died, with status|Its Dask worker was lost"
    r"|The executor('s result is| (died|ended|exited|stopped|finished|handed|did not store))"
    r"|The \w+ needed more than the|The task names an archive).*",
    "other": "The executor failed: {text}",
    "http-status": "The server answered {status}.",
    "no-content": r"It is not a page\. The (server answered|crawl got) {status}.",
    "download": "It is a download, not a page.",
    "no-media-type": "It is not a page: it has no type.",
    "media-type": "It is not a page: its type is (?P<type>.*).",
    "large-html": "Its HTML is larger than .*",
    "too-many": r"It has more than \S+ (?P<things>\w+), the limit for one page .*",
    "long-url": "Its URL is longer than .*",
    "long-redirect": "It redirects to a URL of more than .*",
    "redirect-loop": "It leads through more than .*",
    "redirect": "It redirects to {url}",
    "after-redirect": r"It redirects to {url}\. {cause}",
    "out-of-scope": "It redirects to {url}, which is out of scope.",
    "destructive": "It looks as if it logs out or deletes .*",
    "blocked": r"It is blocked \(see --block\).",
    "robots": "robots.txt forbids it .*",
    "robots-status": "{url} answered {status}. Until it can be read, .*",
    "site-timeout": "{url} did not answer in .*",
    "site-refused": r"{url} is refused: {cause} \(see --allow-host\).",
    "no-answer": "{url} does not answer: {cause}.",
    "unknown-host": "the host name is not known",
    "private-address": "its address is not a public one",
    "connection-refused": "the connection was refused",
    "connection-closed": "the server closed the connection without an answer",
    "connection-broken": "the connection broke off",
    "certificate": r"its certificate is not (valid|trusted) \({text}\)",
    "not-tls": "it does not speak TLS",
    "not-http": "the answer is not HTTP",
    "bad-compression": "its compressed body is damaged",
    "request-blocked": "it is blocked",
    "proxy-tunnel": "the proxy failed: {cause}",
    "proxy-failed": "the proxy .+? failed: {cause}",
    "proxy-status": "the proxy answered {status}",
    "load-failed": "The browser could not load {url}: {cause}.",
    "browser-status": "{url} answered the browser with {status}.",
    "page-timeout": "The page did not finish in .*",
    "out-of-memory": "The page ran out of memory: .*",
    "browser-crashed": "The browser crashed.",
    "capture-failed": "The browser could not capture the page: {text}",
    "sandboxed": "WebKit cannot read a page whose sandbox bars scripts.",
    "wait-for": r"Nothing that matches (?P<selector>.*) appeared \(see --wait-for\).",
    "script-option": "The --script failed: {text}",
    "login-lost": "The site asks for a login, so the one given is wrong or lost: .*",
    "not-archived": r"[Ii]t is not in the archive\.?",
    "self-redirect": r"[Ii]t only redirects to itself\.?",
    "orphan-revisit": "[Ii]t is a revisit whose original is in a file .*",
    "damaged-record": r"[Ii]ts record is damaged\.?",
    "request-unanswered": "the crawl got no answer",
    "leads-to-gap": "It leads to {url}: {cause}.",
    "archived-bot-check": "The crawl itself got {status}, a check for bots.",
    "archived-status": "The crawl itself got {status}.",
    "archived-no-answer": "The crawl itself got no answer .*",
    "archived-loop": "Its archived redirects form a loop.",
    "not-found-earlier": "The earlier run did not find it.",
    "not-reached-earlier": "the earlier run stopped before it.",
    "no-picture-earlier": "the earlier run has no picture.",
    "comparison-failed": "The comparison failed: {cause}",
    "no-reference": "There is no reference: {cause}",
    "same-page": "Both sides lead to {url}, so they are one page.",
    "nothing-compared": "With one browser and no --against, nothing is compared.",
    "noisy": "Most of the page changes from one load to the next, .*",
    "cut-off": "The page is larger than a picture can be. .*",
    "view": r"(?P<view>.+? \d+x\d+( reference)?): {cause}",
}
_PARTS = {
    "url": r"(?P<url>the page|its host|\S+)",
    "status": r"(?P<status>\d+)[^.]*?",
    "text": "(?P<text>.*)",
    "cause": "(?P<cause>.*)",
}
_PATTERNS = {rule: re.compile(each.format(**_PARTS)) for rule, each in _SENTENCES.items()}


def reason_of(what: str) -> Reason:
    """`what` is a sentence without the page's own hosts, as an approvals file has it."""
    what = " ".join(what.split())
    for rule, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(what):
            values = found.groupdict()
            cause = reason_of(values.pop("cause")) if "cause" in values else None
            return Reason.of(rule, cause, **values)
    return Reason.of("other", text=what)
