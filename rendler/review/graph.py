"""The link graph as SVG, with cards that lead to the review's pages."""

import re
import tempfile
from pathlib import Path

from lxml import etree

from rendler.common.wording import printable
from rendler.net.serving import Response
from rendler.report.graph.draw import Graph
from rendler.report.overview import Overview
from rendler.review.state import Context
from rendler.store.run import Run

_SVG = "{http://www.w3.org/2000/svg}"


def graph_svg(context: Context) -> Response:
    state, run = context.state, context.run
    with state.graph_lock:
        if state.graphs.get(run.analysis, (None,))[0] != context.progress:
            state.graphs[run.analysis] = context.progress, _draw(run)
        return Response(state.graphs[run.analysis][1], media_type="image/svg+xml")


def _draw(run: Run) -> bytes:
    overview = Overview(run)
    with tempfile.TemporaryDirectory() as scratch:
        Graph(run, overview).write(drawn := Path(scratch, "graph.svg"))
        parser = etree.XMLParser(huge_tree=True, resolve_entities=False, remove_comments=True)
        svg = etree.fromstring(drawn.read_bytes(), parser)
    for node in svg.iterfind(f".//{_SVG}g[{_SVG}title]"):
        name = node.findtext(f"{_SVG}title")
        page = re.fullmatch(r"p(\d+)", name)
        node.set("class", "legend" if name == "legend" else "part")
        node.remove(node.find(f"{_SVG}title"))  # The node's id would show as a tooltip.
        for link in node.iterfind(f".//{_SVG}a") if page else ():
            assert page
            entry = overview.entries[int(page[1])]
            link.attrib.clear()
            link.set("href", f"/pages/{entry.id}?analysis={run.analysis}")
            link.set("aria-label", printable(f"{overview.name_of(entry)}: {entry.verdict}"))
    return bytes(etree.tostring(svg))
