import itertools
import subprocess
from collections import Counter
from urllib.parse import unquote

import pypdf
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree
from PIL import Image

from rendler.model.findings import Verdict
from rendler.report.graph import tree
from rendler.report.graph.draw import Graph
from rendler.report.graph.layout import lay_out
from rendler.report.graph.tree import Card, build_forest
from rendler.report.overview import Overview
from rendler.store.run import Run
from rendler.web import urls
from tests.support.reviewing import reviewing
from tests.support.runs import make_run


def draw(folder, target):
    with Run(folder) as run:
        Graph(run, Overview(run)).write(target)
    return target


def cards(forest):
    for card in forest:
        yield card
        yield from cards(card.children)


@pytest.mark.slow
def test_a_card_has_thumbnail_title_scores_and_link(tmp_path):
    make_run(tmp_path, [None, 0, 0, 1], broken={3})
    (sheet,) = pypdf.PdfReader(draw(tmp_path, tmp_path / "result.pdf")).pages
    text = " ".join(sheet.extract_text().split())
    for expected in ("Page 3", "differ · pixels 97% · text 100%", "1 differ", "3 match"):
        assert expected in text
    assert len(sheet.images) == 4
    links = {each.get_object()["/A"]["/URI"] for each in sheet["/Annots"]}
    assert links == {f"http://site.test/{number}" for number in range(4)}


@pytest.mark.parametrize("place", ["run", "elsewhere"])
def test_plain_graphviz_draws_the_dot_file(tmp_path, place):
    make_run(tmp_path / "run", [None, 0, 0, 1], broken={3})
    (tmp_path / place).mkdir(exist_ok=True)
    draw(tmp_path / "run", tmp_path / place / "result.dot")
    done = subprocess.run(["dot", "-Tsvg", "result.dot"], cwd=tmp_path / place, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    titles = etree.fromstring(done.stdout).iterfind(".//{*}g[@class='edge']/{*}title")
    assert {title.text for title in titles} == {"p0->p1", "p0->p2", "p1->p3", "p3->p0"}


@pytest.mark.parametrize(
    "title",
    ['"]; x -> y //', "</TD><IMG SRC='/x'/>", "a &amp; b <", "\\N \\G \\\\ \\l \\", "]]> é 中文"],
)
@pytest.mark.slow
def test_titles_and_urls_stay_text(tmp_path, title):
    odd_path = "?a=1&amp;b='\\N"
    make_run(tmp_path, [None], {0}, lambda _: f"{title}\x00\x1b", lambda _: odd_path)
    svg = etree.parse(draw(tmp_path, tmp_path / "graph.svg"))
    texts = [each.text.strip().replace("\xa0", " ") for each in svg.iterfind(".//{*}text")]
    assert title in texts
    (picture,) = svg.iterfind(".//{*}image")
    assert picture.get("{http://www.w3.org/1999/xlink}href").startswith("data:image/png")
    (sheet,) = pypdf.PdfReader(draw(tmp_path, tmp_path / "graph.pdf")).pages
    assert sheet["/Annots"][0].get_object()["/A"]["/URI"] == "http://site.test/?a=1&amp;b=%27%5CN"


PIECES = [
    "&",
    "&amp;",
    "&x;",
    "&#0;",
    "<",
    ">",
    '"',
    "'",
    "\\",
    "\\N",
    "%00",
    "%5C",
    "%22",
    "(",
    "]",
]
PIECES += ["--", "\x00", "\x1b", "\n", "\x85", "\uffff", "😀", " ", "a", ' URL="']


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=8, max_size=8))
@example(PIECES)
@pytest.mark.slow
def test_any_url_title_and_finding_gives_a_sound_graph_with_working_links(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("odd")
    paths = [urls.path(urls.canonical(f"http://a/{n}?a=1&{x}"))[1:] for n, x in enumerate(texts)]
    make_run(folder, [None] * len(texts), range(99), texts.__getitem__, paths.__getitem__)
    expected = {unquote(f"http://site.test/{path}") for path in paths}
    links = etree.parse(draw(folder, folder / "graph.svg")).iterfind(".//{*}a")
    assert {unquote(each.get("{http://www.w3.org/1999/xlink}href")) for each in links} == expected
    (sheet,) = pypdf.PdfReader(draw(folder, folder / "graph.pdf")).pages
    assert {unquote(x.get_object()["/A"]["/URI"]) for x in sheet["/Annots"]} == expected
    with reviewing(folder) as client:
        assert client.request("GET", "/graph.svg").status == 200


@pytest.mark.slow
def test_a_broken_page_stands_out_among_hundreds(tmp_path):
    make_run(tmp_path, [None] + [number // 20 for number in range(299)], broken={250})
    image = Image.open(draw(tmp_path, tmp_path / "graph.png")).convert("RGB")
    assert 0.7 < image.width / image.height < 2.6
    below_legend = image.crop((0, image.height // 5, image.width, image.height))
    colours = {colour: number for number, colour in below_legend.getcolors(1 << 24)}
    assert colours[0xD8, 0x1B, 0x2A] > image.width * image.height / 500


@pytest.mark.parametrize(
    "parents",
    [
        [None] + [number // 12 for number in range(2999)],
        [None, *range(2999)],
        [None] * 3000,
    ],
    ids=["tree", "chain", "list"],
)
@pytest.mark.parametrize("broken", [{77, 2950}, range(0, 3000, 2)], ids=["few", "half"])
def test_folding_bounds_the_cards_and_loses_no_page(tmp_path, parents, broken):
    with Run(make_run(tmp_path, parents, broken)) as run:
        overview = Overview(run)
    drawn = list(cards(build_forest(overview.entries)))
    shown = Counter(card.entry.verdict for card in drawn if card.entry)
    assert len(drawn) < 1.5 * tree.MAX_PAGES
    assert sum((card.folded for card in drawn), shown) == overview.verdicts
    assert shown[Verdict.DIFFER] >= min(len(broken), 100)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 999), min_size=1, max_size=60))
def test_no_two_cards_overlap(picks):
    made = [Card("top", None)]
    for number, pick in enumerate(picks):
        parent = made[pick % len(made)]
        parent = parent if parent.level < 7 else made[0]
        made.append(Card(str(number), None, level=parent.level + 1))
        parent.children.append(made[-1])
    layout = lay_out(made[0].children, lambda card: (600, 500) if "7" in card.id else (200, 180))
    assert len(layout.places) == len(picks)
    for a, b in itertools.combinations(layout.places, 2):
        apart = a.x + a.width <= b.x or b.x + b.width <= a.x
        assert apart or a.y + a.height <= b.y or b.y + b.height <= a.y
