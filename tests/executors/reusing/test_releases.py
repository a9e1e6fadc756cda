"""A release gives its files new names, and changes a shared stylesheet."""

import base64
import contextlib
import hashlib

import pytest

from tests.support.reusing import Runs
from tests.support.site import Answer, page

pytestmark = pytest.mark.slow

TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
OLD, NEW = "1a2b3c4d", "5e6f7a8b"
LINK = "<link rel=stylesheet href=/site-HASH.css>"
BADGE = f"{LINK}<b class=badge>New</b>"
FILES = {
    "/site-HASH.css": "p { background: url(dot-HASH.svg) } u { background: url(rare-HASH.svg) }",
    "/dot-HASH.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "/app-HASH.js": 'import "./lib-HASH.js"; window.later = () => import("./lazy-HASH.js")',
    "/lib-HASH.js": "document.title = 'Started'",
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    with contextlib.closing(Runs(tmp_path_factory.mktemp("runs"))) as made:
        yield made


def release(site, version, body, files=None, rule="", headers=None):
    """The files of earlier releases stay, as on a CDN."""
    files = FILES | (files or {})
    files["/site-HASH.css"] += rule
    site.routes |= {
        path.replace("HASH", version): Answer(
            text.replace("HASH", version), type=TYPES[path.partition("?")[0].rpartition(".")[2]]
        )
        for path, text in files.items()
    }
    site.routes["/"] = Answer(page(body.replace("HASH", version)), headers=headers or {})


def test_a_page_is_reused_from_release_to_release_until_a_change_reaches_it(runs, site):
    body = f"{LINK}<script type=module src=/app-HASH.js></script><p>Hello"
    release(site, OLD, body)
    first = runs.take(f"{site.url}/")
    release(site, NEW, body, rule=".badge { color: red }")
    second, rendered = runs.take(first.url, first), runs.take(first.url)
    assert (second.reused, second.image) == (True, rendered.image)
    assert set(second.resources) == set(rendered.resources)
    assert (second.stylesheets, second.styles) == (rendered.stylesheets, rendered.styles)

    release(site, "9c0d1e2f", body, rule=".badge { color: blue }")
    assert runs.why(second) is None
    release(site, "9c0d1e2f", body, rule="p { color: blue }")
    assert "site-9c0d1e2f.css has changed in a rule that can reach it" in runs.why(second)
    release(site, "9c0d1e2f", body, {"/lib-HASH.js": "document.title = 'Other'"})
    assert runs.why(second) == f"{site.url}/lib-9c0d1e2f.js has changed"
    release(site, "9c0d1e2f", body)
    del site.routes["/dot-9c0d1e2f.svg"]
    assert runs.why(second) == f"{site.url}/dot-9c0d1e2f.svg has changed"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('<code>"site-HASH.css"</code>', "shows or builds"),
        (
            "<script>document.write(document.querySelector('link').href.slice(-12, -5))</script>",
            "shows",
        ),
        ("<input placeholder='site-HASH.css'>", "its HTML has changed"),
        ("<a href=lazy-HASH.js>Download</a>", "shows or builds"),
        ("<script>import('./lib' + '-HASH.js')</script>", "shows or builds"),
        ("<script>photos = ['/day-HASH.png']</script>", "is now day-"),
        ("<img src=lost-HASH.svg>", "is now lost-"),
        ("<img src=dot-HASH.svg><style>img[src*='5e6f'] { display: none }</style>", "is now"),
        ("<script src=lib.js?v=HASH></script>", "another query"),
    ],
)
def test_a_new_name_that_can_matter_is_a_change(runs, site, body, reason):
    files = {"/lib.js?v=HASH": "window.version = document.currentScript.src"}
    release(site, OLD, LINK + body, files)
    earlier = runs.take(f"{site.url}/")
    assert runs.why(earlier) is None
    release(site, NEW, LINK + body, files)
    assert reason in runs.why(earlier)


def test_a_policy_that_still_names_the_old_file_is_a_change(runs, site):
    headers = {"Content-Security-Policy": f"style-src {site.url}/site-{OLD}.css"}
    release(site, OLD, LINK, headers=headers)
    earlier = runs.take(f"{site.url}/")
    release(site, NEW, LINK, headers=headers)
    assert runs.why(earlier) == f"site-{OLD}.css is now site-{NEW}.css"


def sha384(text):
    return base64.b64encode(hashlib.sha384(text.replace("HASH", OLD).encode()).digest()).decode()


@pytest.mark.parametrize(
    ("body", "is_reused"),
    [
        ("<style></style><script>document.styleSheets[1].insertRule('p {}')</script>", True),
        (
            f"<script src=lib-HASH.js integrity=sha384-{sha384(FILES['/lib-HASH.js'])}></script>",
            True,
        ),
        ("<iframe></iframe>", True),
        (f"<iframe></iframe><script>frames[0].document.body.innerHTML = '{BADGE}'</script>", False),
        ("<script>document.write(document.styleSheets[0].cssRules.length)</script>", False),
        ("<script>fetch('site-HASH.css')</script>", False),
        (LINK.replace(">", f" integrity=sha384-{sha384(FILES['/site-HASH.css'])}>"), False),
        (f"<iframe srcdoc='{BADGE}'></iframe>", False),
        (f"<div><template shadowrootmode=closed>{BADGE}</template></div>", False),
        ("<svg><use href='dot-HASH.svg#a'/></svg>", False),
    ],
)
def test_any_rule_reaches_a_page_that_reads_the_file_or_hides_markup(runs, site, body, is_reused):
    release(site, OLD, LINK + body)
    earlier = runs.take(f"{site.url}/")
    assert runs.why(earlier) is None
    release(site, OLD, LINK + body, rule=".badge { color: red }")
    assert (runs.why(earlier) is None) is is_reused
