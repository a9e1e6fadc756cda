"""What may differ without a finding: one profile for each way in which two sides are related.

Lengths are in CSS pixels, colours in levels from 0 to 255, and shares in parts of 1.
"""

from dataclasses import dataclass, replace

from rendler.model.captures import Capture

# These are the same in every profile.
UNSEEN = 3  # levels by which a colour may change before anyone could see it
ONE_COLOUR = 9  # levels by which the pixels of a plain area may differ, as after dithering
LEAST_AREA = 12  # px²; a smaller element is a spacer or a tracking pixel
SPACING = 1  # Each browser rounds a margin or a padding in its own way.
STRETCHED_LEVELS = 24  # in a background image that is scaled to another size

# Across browsers: by how many levels how many pixels must differ, to be seen and to be plain.
SEEN = 4, 12
PLAIN = (48, 24), (28, 100)
PLAIN_LINE = 15, 100  # where the other side has one flat colour: a separator is often this faint


@dataclass(frozen=True)
class PixelTolerance:
    """A pixel is wrong if no pixel near its place on the other side could have become it."""

    reach: int
    levels: int  # on a plain background
    share: float  # of the contrast near by, since edges are smoothed in different ways
    least: int  # wrong pixels that make an area


IN_PLACE = PixelTolerance(reach=0, levels=UNSEEN, share=0, least=1)  # where nothing has shifted


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """The defaults are for one browser version with one set of fonts."""

    name: str = "one browser"
    is_exact: bool = True  # Equal pages give equal screenshots.

    # Boxes are rounded, so a push by a fraction of a pixel can look like a whole one.
    position: int = 1
    in_line: int = 1  # times `position`, between the pieces of a line
    bullet: int = 0  # the width of a list's marker within the line
    block_gap: int = 0  # white space between blocks that no margin asks for
    width_share: float = 0
    height_share: float = 0
    row_height: int = 0  # of a table's row, and the most that `height_share` gives
    table_share: float = 0  # of a table's width, for its columns
    sideways_share: float = 0  # of the viewport, for how far the page sticks out
    least_cut: int = 5  # Less may be only the room below a line's letters.
    rewrapped_line: int = 8  # A line is as tall as its tallest piece, which may have wrapped.
    float_margin: int = 40  # what a float may take beyond its box

    colour: int = 0
    opacity: int = 5  # per cent; a smaller change is left to the pixels
    paint_share: float = 0.02  # Browsers round the numbers of a shadow or a gradient.
    font_size_share: float = 0
    line_height: int = 2  # `normal` is known only from a line's rounded box.
    text_width_share: float = 0.01  # Each line's box is rounded.
    rewrapped_width_share: float = 0.1  # more of it: justified lines are stretched
    line_spacing: int = 1
    line_spacing_share: float = 0
    font_spacing_share: float = 0  # more of it, which other fonts may add

    # Each browser sizes and colours its own controls.
    control_size: int = 12
    control_size_share: float = 0.4
    control_colour: int = 96
    control_font_share: float = 0.2

    # A box that is pushed by a fraction of a pixel has its edges smoothed in another way.
    pixels: PixelTolerance = PixelTolerance(reach=1, levels=UNSEEN, share=0.2, least=4)
    # Text with other glyphs is measured as a whole.
    text_contrast_share: float = 0.5
    text_contrast: int = 16  # more of it, for text that is faint on both sides
    text_brightness: int = 5
    text_brightness_share: float = 0.05  # of its contrast
    text_tint: int = 48  # by which one side's strongest tint may pass twice the other's

    # An image that is scaled in another way is compared by cells: the worst one, and the mean.
    image_cell: int = 40
    image_mean: int = 6

    # A smaller change is minor: it is shown, and does not fail the page.
    plain_shift: int = 0
    plain_size: int = 0
    plain_size_share: float = 0
    plain_spill: int = 0
    plain_colour: int = 0
    plain_font_share: float = 0

    # Without a VDOM, nothing explains a page's size.
    page_width_share: float = 0
    page_height: int = 0
    page_height_share: float = 0


ONE_BROWSER = Tolerance()
TWO_BROWSERS = Tolerance(
    name="two browsers",
    is_exact=False,
    position=3,  # They round borders and lines differently, and the errors add up.
    in_line=2,  # Baselines and spaces follow from each browser's font metrics.
    bullet=8,
    block_gap=40,  # They differ in which margins collapse, and whether an anchor takes a line.
    width_share=0.02,  # They differ in how far a box shrinks to fit.
    height_share=0.004,  # A script may work out a height from those of lines elsewhere.
    row_height=8,  # No standard says how a table's height or width is shared out.
    table_share=0.04,
    sideways_share=0.01,
    colour=6,  # Their own defaults, and how they round a mixed colour.
    font_size_share=0.035,  # for `smaller`, `larger` and monospace text
    text_width_share=0.08,  # One rounds each glyph's width, and another does not.
    line_spacing=2,
    line_spacing_share=1 / 8,
    pixels=PixelTolerance(reach=2, levels=ONE_COLOUR, share=0.35, least=14),
    text_brightness=14,  # Glyphs are drawn with another weight.
    text_brightness_share=0.1,
    plain_shift=12,  # Less than a line's height, by which a box may follow its baseline.
    plain_size=6,
    plain_size_share=0.15,
    plain_spill=8,
    plain_colour=40,
    plain_font_share=0.18,
    page_width_share=0.02,
    page_height=80,  # Lines break in other places.
    page_height_share=0.08,
)
OTHER_FONTS = replace(
    TWO_BROWSERS,
    name="other fonts",
    position=6,
    text_width_share=0.35,  # A wide sans-serif against a narrow serif.
    font_spacing_share=1 / 4,
)


def tolerance_for(reference: Capture, subject: Capture) -> Tolerance:
    if reference.environment == subject.environment:
        return ONE_BROWSER
    return TWO_BROWSERS if reference.fonts == subject.fonts else OTHER_FONTS
