"""The options that say how pages are seen."""

import re

import click

from rendler.model.devices import DEVICES
from rendler.model.plan import LOCALE, LOCALE_PATTERN
from rendler.model.views import VIEWPORT_SIDES, ColorScheme, Viewport
from rendler_scheduler.cli.values import Options, Parsed, together

_NAMED = {"mobile": Viewport(390, 844), "tablet": Viewport(820, 1180), "desktop": Viewport()}


def _viewport(text: str) -> Viewport:
    if named := _NAMED.get(text.strip().lower()):
        return named
    found = re.fullmatch(r"\s*(\d+)\s*[xX\u00d7]\s*(\d+)\s*", text)
    if not (found and (viewport := Viewport(int(found[1]), int(found[2]))).is_usable):
        least, most = VIEWPORT_SIDES[0], VIEWPORT_SIDES[-1]
        raise ValueError(
            f"give WIDTHxHEIGHT, such as 1280x800, from {least} to {most}, or {', '.join(_NAMED)}"
        )
    return viewport


def _device(text: str) -> Viewport:
    """Spaces, hyphens and capitals do not matter."""
    by_letters = {name.replace("-", ""): each for name, each in DEVICES.items()}
    if device := by_letters.get(re.sub(r"[\W_]", "", text.lower())):
        return device
    raise ValueError(f"give one of {', '.join(DEVICES)}")


def viewport_or_device(text: str) -> Viewport:
    try:
        return _device(text)
    except ValueError:
        return _viewport(text)


def _locale(text: str) -> str:
    """It may also be written as $LANG is: de_DE.UTF-8."""
    language, *rest = re.split("[-_]", text.strip().partition(".")[0])
    tag = "-".join([language.lower(), *(x.title() if len(x) == 4 else x.upper() for x in rest)])
    if not re.match(LOCALE_PATTERN, tag):
        raise ValueError("give a language, or one with its region, such as de or pt-BR")
    return tag


VIEWPORT = Parsed("WxH", _viewport)


def preference_options(*, multiple: bool) -> Options:
    repeatable = " Repeatable." * multiple
    return together(
        click.option(
            "--color-scheme",
            type=click.Choice(ColorScheme, case_sensitive=False),
            multiple=multiple,
            help=f"What pages are told that the user prefers.{repeatable}  [default: light]",
        ),
        click.option(
            "--locale",
            type=Parsed("TAG", _locale),
            multiple=multiple,
            help="The language to ask for, and the format of dates and numbers."
            f"{repeatable}  [default: {LOCALE}]",
        ),
    )


VIEW_OPTIONS = (
    click.option(
        "--browser",
        metavar="A,B",
        multiple=True,
        help="chromium, firefox, webkit, LABEL=PATH or LABEL=GRID_URL. The first is the "
        "reference.  [default: chromium and firefox; only the first with --against, --pairs or qa]",
    ),
    click.option(
        "--viewport",
        type=VIEWPORT,
        metavar="WxH",
        multiple=True,
        help=f"The window's size, or {', '.join(_NAMED)}. Repeatable.  [default: {Viewport()}]",
    ),
    click.option(
        "--device",
        type=Parsed("NAME", _device),
        multiple=True,
        help=f"A phone or tablet, emulated in Chromium: {', '.join(DEVICES)}. Repeatable.",
    ),
    preference_options(multiple=True),
)
