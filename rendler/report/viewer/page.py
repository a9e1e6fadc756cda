"""Putting the page together. It holds all that it needs, and may load nothing."""

import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template

import msgspec

from rendler.common.wording import printable
from rendler.report.viewer.extractor import Extraction
from rendler.vdom import Document, Element, Node, Rect, Text, TextRun, Window
from rendler.vdom.geometry import Stage
from rendler.vdom.stacking import paint_order, shapes_of

_KINDS = {Window: "w", Document: "d", Element: "e", Text: "t", TextRun: "r"}
_SCRIPTS = ("model.js", "tree.js", "screenshot.js", "viewer.js", "search.js", "keys.js")
_STYLES = ("../html/static/base.css", "viewer.css")


def viewer_page(window: Window, png: bytes | None, extraction: Extraction | None) -> str:
    document = window.document
    title = (document and document.title) or window.location or "VDOM"
    nodes, styles, numbers = _flatten(window)
    painted = [node for node, _ in paint_order(window)]
    whole = Rect.around(each.page_box for each in document.child_nodes) if document else None
    data = {
        "nodes": nodes,
        "styles": styles,
        "painted": [numbers[each] for each in painted],
        "shapes": [numbers[shape] for each in painted for shape in shapes_of(each)],
        "width": (document and document.width) or (whole and whole.right) or 800,
        "height": (document and document.height) or (whole and whole.bottom) or 600,
        "screenshot": png and f"data:image/png;base64,{base64.b64encode(png).decode()}",
        "extraction": msgspec.to_builtins(extraction),
    }
    script = "\n".join(map(_read, _SCRIPTS))
    return Template(_read("viewer.html")).substitute(
        title=html.escape(printable(title)),
        location=html.escape(printable(window.location or "")),
        style="\n".join(map(_read, _STYLES)),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _flatten(window: Window) -> tuple[list[list[object]], list[object], dict[Node, int]]:
    """Rows in document order as model.js reads them, their styles, and each node's row."""
    numbers: dict[Node, int] = {}
    rows: list[list[object]] = []
    styles: dict[int, tuple[int, object]] = {}
    stack: list[tuple[Node, int, Stage]] = [(window, -1, Stage())]
    while stack:
        node, parent, stage = stack.pop()
        name = (
            node.node_value if isinstance(node, Text | TextRun) else getattr(node, "tag_name", "")
        )
        style, _ = styles.setdefault(id(node.inherited), (len(styles), node.inherited))
        box, placed, shown = node.box, stage.place(node.box), stage.shown(node)
        boxes = [box, placed != box and placed, shown != placed and shown]
        numbers[node] = len(rows)
        rows.append([parent, _KINDS[type(node)], name, node.own, style, *boxes])
        stage = stage.enter(node) if isinstance(node, Window) else stage
        stack += [(child, numbers[node], stage) for child in reversed(node.child_nodes)]
    return rows, [style for _, style in styles.values()], numbers


def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
