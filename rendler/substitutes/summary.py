"""What a page shows, as browser/scripts/summary.js reports it. The rules read only this."""

from typing import Literal

from msgspec import Struct

LONGEST = 1500  # characters of content, links aside, up to which a page is summarized


class Block(Struct, frozen=True):
    """A heading, a paragraph, a link or the like. An item is in a list, a table or a quotation."""

    text: str
    role: Literal["heading", "text", "item", "link", "button"] = "text"
    size: float = 16  # of its font
    in_surround: bool = False  # the site's header, footer, menus or cookie banner


class Field(Struct, frozen=True):
    type: str  # an input's, or `select` or `textarea`
    hints: str = ""  # its name, placeholder and so on
    action: str = ""  # of its form
    in_surround: bool = False


class Shape(Struct, frozen=True):
    """A picture is also a canvas, a video or a frame. A box has a background or a border."""

    kind: Literal["picture", "box"]
    width: float
    height: float
    colour: str = ""  # of a box, as CSS
    source: str = ""  # of a frame
    is_animated: bool = False  # without end
    in_surround: bool = False


class Summary(Struct, frozen=True, kw_only=True):
    url: str  # after redirects, and a router's changes
    title: str = ""
    window: tuple[int, int] = (1280, 800)
    is_long: bool = False  # then only its first headings are reported
    has_markup: bool = True
    has_scripts: bool = False
    has_password_field: bool = False  # one alone, and not for a new password
    offers_logout: bool = False
    blocks: tuple[Block, ...] = ()
    fields: tuple[Field, ...] = ()
    shapes: tuple[Shape, ...] = ()
    has_empty_mount: bool = False  # an element such as #root or <main>, which a script is to fill
    has_loading_indicator: bool = False  # by its role or its name
    script_error: str = ""  # the first, as a clause

    @property
    def content(self) -> list[Block]:
        return [each for each in self.blocks if not (each.in_surround or _is_copyright(each))]

    @property
    def prose(self) -> list[Block]:
        return [each for each in self.content if each.role not in ("link", "button")]

    @property
    def inputs(self) -> list[Field]:
        """The content's fields that are typed into, but for a search box."""
        others = ("checkbox", "radio", "select", "search")
        return [each for each in self.fields if not each.in_surround and each.type not in others]

    @property
    def headlines(self) -> list[Block]:
        """The content's largest headings. Without any, its largest text if that stands out."""
        some = [each for each in self.content if each.role == "heading"]
        some = some or [each for each in self.prose if each.size >= 20]
        largest = max((each.size for each in some), default=0)
        return [each for each in some if each.size == largest]


def _is_copyright(block: Block) -> bool:
    """A footer that nothing else marks as one."""
    return block.text.lstrip().lower().startswith(("©", "copyright ©", "(c) "))


def length_of(blocks: list[Block]) -> int:
    return sum(len(" ".join(each.text.split())) for each in blocks)
