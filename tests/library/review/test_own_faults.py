"""The review, the HTML export and the VDOM viewer have no faults of their own, even on a phone."""

import contextlib

import pytest
from msgspec.structs import replace

from rendler.model.captures import Match, Resource
from rendler.model.causes import Cause, CauseKind
from rendler.model.findings import Mask, Scores, Verdict
from rendler.model.plan import ArchiveFiles, RenderOptions
from rendler.model.views import USUAL_BROWSERS, Box, Browser, ColorScheme, Side, View, Viewport
from rendler.net.folders import Folders
from rendler.report.html.export import write_html
from rendler.store.blobs import BlobFolder
from rendler.store.run import Run
from rendler_executors.messages import RenderTask
from rendler_executors.render import RenderExecutor
from tests.support.faulty_runs import fault
from tests.support.results import BOX, SITE, Result, finding, picture, run_of
from tests.support.reviewing import reviewing
from tests.support.site import Site

LIGHT, DARK = ColorScheme.LIGHT, ColorScheme.DARK
LONG = "Donaudampfschifffahrtsgesellschaftskapitaenswitwenrentenauszahlungsstelle"
VIEWS = tuple(
    View(Browser(each, each), size)
    for size in (Viewport(), Viewport(390, 844))
    for each in USUAL_BROWSERS
)
CAUSE = Cause(
    CauseKind.CSS,
    f".{LONG} has min-width: 560px, not 0",
    place=f"{LONG}.css:437",
    rule=f".{LONG} {{\n  min-width: 560px;\n}}",
    reference_rule=f".{LONG} {{\n  min-width: 0;\n}}",
    is_edit=True,
    confirmed=True,
    group="cause",
)
VDOM = f"""window location="{SITE}{LONG}" {{
document width=1280 height=900 title="{LONG}" {{
BODY x=0 y=0 w=1280 h=900 {{
DIV id="{LONG}" h=20 fontFamily="{LONG}" {{
"{LONG}"
}}
}}
}}
}}
"""
EVERYTHING = Result(
    f"{LONG}/{LONG}?query={LONG}",
    (
        replace(finding(f"“{LONG}” is cut off.", "clipped", selector=f"#{LONG}"), cause=CAUSE),
        replace(finding("An image is lacking.", severity=0.2), missing_url=f"{SITE}{LONG}.png"),
    ),
    minor=(finding(f"“{LONG}” is 2 px lower."),),
    faults=(fault(f"The menu overlaps “{LONG}”.", box=Box(400, 300, 200, 50)),),
    title=f"{LONG} and more words",
    state="Dogs and bicycles",
    scores=Scores(0.231, 0.753, 0.18),
    pictures=(picture(size=(1280, 900)), picture("red", size=(1280, 1000))),
    texts=("Same\n" * 9 + f"Old {LONG}", "Same\n" * 9 + f"New {LONG}"),
    masks=(Mask(f"time.{LONG}", BOX, BOX),),
    links=(f"{SITE}gone",),
    vdom=VDOM,
    resources=(
        Resource(f"{SITE}{LONG}.css?1", "stylesheet", 200, None, Match.LOOSE, served=SITE + LONG),
        Resource(f"{SITE}{LONG}.png", "image", 404, "Not archived", Match.MISSING, None, True),
    ),
)
# What is folded away would be hidden from lint.
UNFOLD = """
for (const each of document.querySelectorAll("details:not(#requests)")) each.open = true;
document.querySelector(".choose")?.click();
document.querySelector("#finder input")?.setRangeText("div");
document.querySelector("#finder input")?.dispatchEvent(new Event("input"));
"""


def run_with_everything(folder):
    others = (
        Result("gone", error="The server answered 404 Not Found."),
        Result("fine", minor=EVERYTHING.minor),
        Result("slow", verdict=Verdict.UNCHECKED, reason=f"{SITE}{LONG} did not finish loading."),
        Result("file.pdf", skipped="It is a download, not a page."),
    )
    archives = {Side.SUBJECT: ArchiveFiles(("/site.wacz",), "index")}
    run_of(folder, Result(EVERYTHING.path, state=EVERYTHING.state))  # an earlier analysis
    return run_of(folder, EVERYTHING, *others, views=VIEWS, archives=archives)


def submit(client, path, control, **fields):
    form = client.page(path).select_one(control).find_parent("form")
    hidden = {each["name"]: each["value"] for each in form.select("[type=hidden]")}
    client.post(form["action"], **hidden, **fields)


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    """Of the review and of the export."""
    folder = run_with_everything(tmp_path_factory.mktemp("everything") / "run")
    with reviewing(folder) as client, Site() as site:
        submit(client, "/finish", "#submit", rating="Good", description=LONG)
        submit(client, "/pages/0", "#note", text=f"See {SITE}{LONG}")
        submit(client, "/", "#approve-group-cause", choice="approve")
        submit(client, "/pages/1", "#reject-1", choice="reject")
        with Run(folder) as run:
            write_html(run, export := folder.with_name("report.html"))
        site.routes["/"] = export.read_text()
        yield client.url, f"{site.url}/"


@pytest.fixture(scope="module")
def lint(tmp_path_factory):
    """Examines one page as `rendler lint` does, and gives the messages of all its faults."""

    def lint(url, scheme):
        task = RenderTask("1-rndr", url, View(), replace(sweeping, color_scheme=scheme))
        capture = executor.run(task)
        assert not capture.is_partly_examined
        return [each.message for each in (*capture.faults, *capture.minor_faults)]

    sweeping = RenderOptions(
        finds_faults=True, sweeps=True, picture=False, script=UNFOLD, timeout=120
    )
    blobs = BlobFolder(tmp_path_factory.mktemp("blobs"))
    with contextlib.closing(RenderExecutor(blobs, Folders.local({}))) as executor:
        yield lint


# The schemes differ only in colours that all pages share. The overview has the missing URLs.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "scheme"),
    [
        ("/", LIGHT),
        ("/pages?group=cause", DARK),
        ("/pages/0", DARK),
        ("/pages/0?tab=text", LIGHT),
        ("/pages/0?tab=resources", DARK),
        ("/pages/0?tab=replay", DARK),
        ("/pages/0/vdom?view=firefox+1280x800", DARK),
        ("/graph", DARK),
        ("/finish", LIGHT),
    ],
)
def test_the_review_has_no_faults(lint, addresses, path, scheme):
    assert lint(addresses[0] + path, scheme) == []


@pytest.mark.slow
def test_the_export_has_no_faults(lint, addresses):
    assert lint(addresses[1], DARK) == []


@pytest.mark.slow
def test_a_fault_in_what_the_export_folds_away_would_be_found(lint, site, tmp_path):
    with Run(run_of(tmp_path / "run", Result("", (finding("Off."),)))) as run:
        write_html(run, export := tmp_path / "report.html")
    site.routes["/"] = export.read_text() + "<style>.resources code { color: var(--card) }</style>"
    (message,) = lint(f"{site.url}/", LIGHT)
    assert "a.css” can hardly be seen" in message


def test_on_a_phone_nothing_is_squeezed_and_deciding_is_within_reach(any_tab, addresses):
    """Lint takes no offence at a column of single letters, or at a table that scrolls."""
    narrowest = "Math.min(...all('{}').map((each) => each.getBoundingClientRect().width))".format
    is_on_top = """all('{}').map((each) => {{
      const {{ x, y, width, height }} = each.getBoundingClientRect();
      return each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }})""".format
    (review, export), tab = addresses, any_tab
    tab.resize(320, 640)
    tab.open(export)
    tab(f"(() => {{ {UNFOLD} }})()")
    assert tab(narrowest(".viewer, .resources ul, .excerpts figure, .words .differs > div")) > 240
    assert tab("$('.table').scrollWidth === $('.table').clientWidth")

    tab.open(f"{review}/pages/0")
    tab("$('[data-jump=finding-1]').scrollIntoView({block: 'center'})")
    reachable = "#approve-0, #reject-0, #next, #undo, [data-jump=finding-1], .stage .switch"
    assert tab(is_on_top(reachable)) == [True] * 6
