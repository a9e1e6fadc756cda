"""The Visual DOM: a page's tree with boxes, fonts and colours. It needs no browser.

docs/vdom.md has the format and the API.
"""

from rendler.vdom.color import Color
from rendler.vdom.group import Group
from rendler.vdom.nodes import Document, Element, Node, Text, TextRun, Window
from rendler.vdom.reader import VdomError, load, parse
from rendler.vdom.rect import Rect
from rendler.vdom.writer import dump, dump_json

__all__ = [
    "Color",
    "Document",
    "Element",
    "Group",
    "Node",
    "Rect",
    "Text",
    "TextRun",
    "VdomError",
    "Window",
    "dump",
    "dump_json",
    "load",
    "parse",
]
