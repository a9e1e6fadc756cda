"""Which attributes pass from a node to its children, and how long a string may be."""

from collections.abc import Mapping

Value = int | str
Attributes = Mapping[str, Value]

BOX = ("x", "y", "w", "h")
# Every other key that a line leaves out has its parent's value.
OWN = frozenset(
    {"id", "className", "href", "name", "target", "alt", "src", "title", "width", "height"}
    | {"pos", "len", "nodeValue"}
)
# VDOM.pm's pattern for a string gives up after 65,534 steps. A UTF-16 unit takes up to 5.
LONGEST_STRING = 12_000
# A longer attribute goes on under its key with this and 2, 3 and so on.
CONTINUED = "__"
