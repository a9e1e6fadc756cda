"""The cards and the legend, as Graphviz's HTML-like labels."""

import bisect
import html
import itertools
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from rendler.common.wording import count, percent, printable
from rendler.model.findings import Scores, Verdict, worst
from rendler.report.overview import Entry, Face

TEXT, FAINT_TEXT, LINK, FAINT_LINK = "#1f2933", "#616e7c", "#7b8794", "#c3cad2"
_WIDTH, _IMAGE_HEIGHT, _LEADING, _BORDER = 200, 125, 5, 4


@dataclass(frozen=True)
class Paint:
    frame: str
    background: str
    foreground: str
    meaning: str


# Problems are dark and solid and the rest is pale, which also tells them apart without colour.
PAINTS = {
    Verdict.DIFFER: Paint("#d81b2a", "#d81b2a", "#ffffff", "looks different"),
    Verdict.BROKEN: Paint("#c2500a", "#c2500a", "#ffffff", "has a fault of its own"),
    Verdict.ERROR: Paint("#6a1b9a", "#6a1b9a", "#ffffff", "failed to load"),
    Verdict.UNCHECKED: Paint("#5b93d1", "#d3e3f7", TEXT, "not checked in full"),
    Verdict.MATCH: Paint("#a8d8b4", "#e3f4e7", TEXT, "looks the same"),
    Verdict.CLEAN: Paint("#9fd6cf", "#e2f5f2", TEXT, "sound by itself"),
    Verdict.SKIPPED: Paint("#d5d9de", "#f1f3f5", FAINT_TEXT, "left out"),
}


@dataclass(frozen=True)
class Label:
    markup: str
    width: float
    height: float


def page_label(entry: Entry, face: Face, name: str, scale: float, *, explained: bool) -> Label:
    title = face.title or name.rstrip("/").rpartition("/")[2] or name
    lines = [_bold(title), _Line(name, tail=True), _Line(_scores(entry.verdict, face.scores))]
    if explained:
        lines += _wrapped(printable(entry.why))
        lines += (_bold(x.text, 9) for x in _wrapped(printable(entry.cause), 3))
    if explained and entry.group and entry.group.pages > 1:
        shared = f"Problem {entry.group.number}, on {count(entry.group.pages, 'page')}"
        lines.append(_bold(shared, 10))
    if face.failed_resources:
        lines.append(_bold(f"{count(face.failed_resources, 'resource')} failed to load", 10))
    paint = PAINTS[entry.verdict]
    if face.thumbnail:
        thumbnail = f'<IMG SRC="{html.escape(face.thumbnail)}" SCALE="BOTH"/>'
        return _card(paint, thumbnail, lines, scale)
    sign = face.status if (face.status or 0) >= 400 else entry.verdict
    return _card(paint, _text(str(sign), 30 * scale, paint.frame, bold=True), lines, scale)


def fold_label(folded: Counter[Verdict]) -> Label:
    paint = PAINTS[worst(folded)]
    lines = [_bold("more pages, folded" if folded.total() > 1 else "more page, folded")]
    lines += (_Line(f"{folded[each]:,} {each}") for each in Verdict if folded[each])
    sign = _text(f"+{folded.total():,}", 34, FAINT_TEXT, bold=True)
    return _card(paint, sign, lines, 1)


def legend_label(
    title: str, notes: Sequence[str], verdicts: dict[Verdict, int], scale: float
) -> Label:
    width, spacing = 180, 6

    def chip(verdict: Verdict, paint: Paint) -> str:
        # A verdict that no page has is only outlined: a red zero would alarm for nothing.
        background, foreground = (
            (paint.background, paint.foreground) if verdicts[verdict] else ("#ffffff", FAINT_TEXT)
        )
        number = _text(f"{verdicts[verdict]:,} {verdict}", 17 * scale, foreground, bold=True)
        look = f'BGCOLOR="{background}" COLOR="{paint.frame}" BORDER="{min(60, 2 * scale):.0f}"'
        content = f"{number}<BR/>{_text(paint.meaning, 12 * scale, foreground)}"
        gap = _cell("", spacing * scale, 50 * scale)
        return _cell(content, (width - spacing) * scale, 50 * scale, look) + gap

    chips = "".join(
        chip(verdict, paint) for verdict, paint in PAINTS.items() if verdict in verdicts
    )
    full = width * len(verdicts)

    def row(line: "_Line", colour: str) -> str:
        text = _text(line.fitted(full), line.size * scale, colour, bold=line.bold)
        span = f'COLSPAN="{2 * len(verdicts)}" ALIGN="LEFT"'
        return f"<TR>{_cell(text, full * scale, 1.7 * line.size * scale, span)}</TR>"

    heading = row(_bold(title, 26), TEXT)
    small_print = "".join(row(_Line(note, 12), FAINT_TEXT) for note in notes)
    markup = f"{_TABLE}>{heading}<TR>{chips}</TR>{row(_Line('', 5), TEXT)}{small_print}</TABLE>"
    return Label(markup, full * scale, (1.7 * (31 + 12 * len(notes)) + 50) * scale)


def _scores(verdict: Verdict, scores: Scores) -> str:
    if scores.screenshot is None or scores.text is None:
        return verdict
    if verdict is Verdict.DIFFER and scores.layout is not None:
        return f"{verdict} · layout {percent(scores.layout)} · pixels {percent(scores.screenshot)}"
    return f"{verdict} · pixels {percent(scores.screenshot)} · text {percent(scores.text)}"


@dataclass(frozen=True)
class _Line:
    text: str
    size: float = 10
    bold: bool = False
    tail: bool = False  # its end matters more than its start

    def fitted(self, width: float) -> str:
        text = printable(self.text)[-500:] if self.tail else printable(self.text)[:500]
        characters = text[::-1] if self.tail else text
        room = width / self.size / (1.08 if self.bold else 1)
        ends = list(itertools.accumulate(map(_ems, characters)))
        if not ends or ends[-1] <= room:
            return text
        kept = characters[: bisect.bisect(ends, room - _ems("…"))].rstrip() + "…"
        return kept[::-1] if self.tail else kept


def _wrapped(text: str, most: int = 4) -> list[_Line]:
    """For a card. With wide letters or digits, fewer fit on a line."""
    for columns in range(38, 29, -2):
        lines = list(map(_Line, textwrap.wrap(text, columns, max_lines=most, placeholder="…")))
        if all(each.fitted(_WIDTH - 4) == each.text for each in lines):
            break
    return lines


def _ems(character: str) -> float:
    """About how wide it is. Graphviz lets text overflow a cell, and reports no sizes."""
    if character in " !'(),-./:;I[]fijlrt|":
        return 0.32
    if character in "@%MWmw…—" or cell_len(character) > 1:
        return 1.0
    return 0.74 if character.isupper() else 0.57


def _bold(text: str, size: float = 13) -> _Line:
    return _Line(text, size, bold=True)


_TABLE = '<TABLE BORDER="0" CELLBORDER="0" CELLPADDING="0" CELLSPACING="0"'


def _card(paint: Paint, image: str, lines: Sequence[_Line], scale: float) -> Label:
    """The frame is the node's own fill, which shows round the table."""
    width = _WIDTH * scale
    rows = [_cell(image, width, _IMAGE_HEIGHT * scale, 'BGCOLOR="#ffffff"')]
    rows.append(_cell("", width, _BORDER * scale))
    heights: list[float] = [_IMAGE_HEIGHT, _BORDER]
    for line in lines:
        text = _text(
            f" {line.fitted(_WIDTH - 4)}", line.size * scale, paint.foreground, bold=line.bold
        )
        heights.append(line.size + _LEADING)
        rows.append(_cell(text, width, heights[-1] * scale, 'ALIGN="LEFT"'))
    body = "".join(f"<TR>{row}</TR>" for row in rows)
    markup = f'{_TABLE} BGCOLOR="{paint.background}">{body}</TABLE>'
    return Label(markup, width + 2 * _BORDER * scale, (sum(heights) + 2 * _BORDER) * scale)


def _cell(content: str, width: float, height: float, more: str = "") -> str:
    size = f'FIXEDSIZE="TRUE" WIDTH="{width:.0f}" HEIGHT="{height:.0f}"'
    return f"<TD {size} {more}>{content}</TD>"


def _text(text: str, size: float, colour: str, *, bold: bool = False) -> str:
    # Graphviz expands \N, \G and the like even in HTML-like labels, and a doubled one to one.
    safe = html.escape(text).replace("\\", "\\\\") or " "
    safe = f"<B>{safe}</B>" if bold else safe
    return f'<FONT POINT-SIZE="{size:.1f}" COLOR="{colour}">{safe}</FONT>'
