"""The graph in the DOT language, with every position fixed."""

import functools
import math
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import quote

import graphviz

from rendler.common.wording import count
from rendler.model.causes import message_of
from rendler.model.findings import Verdict, worst
from rendler.model.views import Side
from rendler.report import sources
from rendler.report.graph import labels
from rendler.report.graph.layout import Layout, Place, Point, lay_out
from rendler.report.graph.tree import Card, build_forest
from rendler.report.overview import Entry, Overview
from rendler.web import urls

_MAX_CROSS_LINKS = 120
_LISTED_PROBLEMS = 5
_ARROW = 7
_FONT = "Liberation Sans,Arial,sans-serif"


def to_dot(overview: Overview, notes: list[str]) -> tuple[str, Point]:
    """The source, and the drawing's width and height in points."""
    label_of = functools.cache(functools.partial(_label, overview, _problem_scale(overview)))
    forest = build_forest(overview.entries)
    layout = lay_out(forest, lambda card: (label_of(card).width, label_of(card).height))
    graph = graphviz.Digraph(
        "rendler",
        # nop2 is Graphviz's engine for graphs that are laid out already.
        graph_attr={"layout": "nop2", "outputorder": "edgesfirst", "pad": "0.5"},
        node_attr={"shape": "box", "fixedsize": "true", "margin": "0", "fontname": _FONT},
        edge_attr={"color": labels.LINK, "penwidth": "1.6", "arrowsize": "0.6"},
    )
    scale = max(1.0, layout.width / 1500)
    notes = [*notes, *_worst_problems(overview), *_explanation(overview)]
    counts = {each: overview.verdicts[each] for each in sources.verdicts_of(overview.plan)}
    legend = labels.legend_label(_title(overview), notes, counts, scale)
    above = legend.height + 30 * scale
    graph.node("legend", f"<{legend.markup}>", penwidth="0", **_box(0, -above, legend))
    for source, target in _cross_links(overview, layout):
        curve = _curve(source, target)
        graph.edge(source.card.id, target.card.id, pos=curve, color=labels.FAINT_LINK, penwidth="1")
    for place in layout.places:
        card, entry = place.card, place.card.entry
        frame = labels.PAINTS[entry.verdict if entry else worst(card.folded)].frame
        graph.node(
            card.id,
            f"<{label_of(card).markup}>",
            style="filled",
            color=frame,
            **_box(place.x, place.y, label_of(card)),
            **(_link(overview, entry) if entry else {}),
        )
        if place.parent:
            style = "dotted" if entry and entry.state else "solid" if card.is_linked else "dashed"
            graph.edge(place.parent.id, card.id, pos=_polyline(place.route), style=style)
    return graph.source, (max(layout.width, legend.width), layout.height + above)


def _problem_scale(overview: Overview) -> float:
    """Problems are drawn larger, the more so the more cards there are to find them among."""
    cards = min(len(overview.entries), 600)
    problems = sum(not entry.is_repeat for entry in overview.problems())
    return min(3.0, max(1.25, math.sqrt(cards / max(problems, 1) / 4)), 1 + cards / 60)


def _label(overview: Overview, problem_scale: float, card: Card) -> labels.Label:
    if card.entry is None:
        return labels.fold_label(card.folded)
    # One card stands out for each problem, however many pages have it.
    scale = problem_scale if card.entry.verdict.is_problem and not card.entry.is_repeat else 1
    # Where nothing is compared, the one reason for that need not stand on every card.
    explained = card.entry.verdict is not Verdict.UNCHECKED or sources.can_pass(overview.plan)
    face, name = overview.face(card.entry), overview.name_of(card.entry)
    return labels.page_label(card.entry, face, name, scale, explained=explained)


def _title(overview: Overview) -> str:
    plan, pages = overview.plan, overview.counts()
    if plan.is_qa:
        return f"{sources.archive_of(plan, Side.SUBJECT)} · {pages}"
    if not plan.seeds:
        return f"{pages} from a list"
    first = overview.entries.get(0)
    is_folder = urls.host(plan.seeds[0]) in plan.folders
    title = overview.face(first).title if first and is_folder else ""
    return f"{title or plan.seeds[0]} · {pages}"


def _worst_problems(overview: Overview) -> Iterator[str]:
    for group in overview.groups[:_LISTED_PROBLEMS]:
        message = group.in_words(overview.plan)
        yield f"Problem {group.number}, on {count(group.pages, 'page')}. {message}"
        if group.cause:
            yield message_of(group.cause)
    if more := overview.groups[_LISTED_PROBLEMS:]:
        yield f"There {'is' if len(more) == 1 else 'are'} {count(len(more), 'lesser problem')}."


def _explanation(overview: Overview) -> Iterator[str]:
    plan = overview.plan
    seen, first = sources.how_seen(plan), plan.views[0].browser.label
    if plan.can_outvote:
        yield from (f"{seen}.", f"Cards show the odd one out, or the differences from {first}.")
    elif plan.pairs() and Side.REFERENCE not in plan.sides:
        yield f"{seen}. Cards show the differences from {first}."
    else:
        yield f"{seen}."
    scores = "Scores say how much of the layout, pixels and text agree. " if plan.pairs() else ""
    yield f"{scores}A click opens the page."
    states = "Dotted: a state of the page. " * bool(plan.states or plan.render.explores)
    yield (
        "Dark arrow: a link towards the page. Pale arrow: another link. "
        f"Dashed: by way of other pages. {states}Site-wide links are left out."
    )


def _link(overview: Overview, entry: Entry) -> dict[str, str]:
    # Quotes, backslashes and parentheses are syntax to Graphviz, or to the PDF library behind it.
    url = quote(overview.address(entry.url), safe="%/:?#[]@!$&*+,;=")
    return {"URL": url, "tooltip": entry.verdict, "class": entry.verdict}


def _cross_links(overview: Overview, layout: Layout) -> list[tuple[Place, Place]]:
    """The links beside the tree's: all where they are few, or else those to problems."""
    places = {place.card.entry.id: place for place in layout.places if place.card.entry}
    links, to_problems = [], []
    for page_id, target in places.items():
        entry = overview.entries[page_id]
        if entry.referrer_count > len(entry.referrers):
            continue
        for source in filter(None, map(places.get, entry.referrers)):
            if source.card is not target.parent and source.parent is not target.card:
                links.append((source, target))
                to_problems += [(source, target)] * entry.verdict.is_problem
    return next((each for each in (links, to_problems) if len(each) <= _MAX_CROSS_LINKS), [])


def _box(x: float, y: float, label: labels.Label) -> dict[str, str]:
    return {
        "pos": _point((x + label.width / 2, y + label.height / 2)),
        "width": f"{label.width / 72:.3f}",
        "height": f"{label.height / 72:.3f}",
    }


def _polyline(route: tuple[Point, ...]) -> str:
    """Straight pieces as a spline, down into an arrowhead."""
    *corners, (x, y) = route
    pieces = pairwise([*corners, (x, y - _ARROW)])
    return _spline([route[0], *(point for a, b in pieces for point in (a, b, b))], (x, y))


def _curve(source: Place, target: Place) -> str:
    start = (source.x + 0.7 * source.width, source.y + source.height)
    x, y = target.x + 0.3 * target.width, target.y
    return _spline([start, (start[0], start[1] + 70), (x, y - 70), (x, y - _ARROW)], (x, y))


def _spline(points: list[Point], tip: Point) -> str:
    return f"e,{_point(tip)} " + " ".join(map(_point, points))


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{-point[1]:.1f}"
