"""From the lines of a list to cells.

URLs may hold commas, semicolons and bars. So a file is read as CSV only if its header or its rows
show that it has columns. Any other line is split only where no URL could go on.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rendler import urls
from rendler.wording import shorten

DELIMITERS = "\t;,|"
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "<": ">"}  # noqa: RUF001
_PADDING = " \u00a0\u200b\ufeff\x1a"
_FILLING = _PADDING + DELIMITERS + '"-='  # all that an empty row or a rule holds
_MAX_LINE = 4 * urls.MAX_LENGTH
_SAMPLE_ROWS = 100

_BEFORE_URL = rf"(?=[{''.join(_QUOTES)}]?(?i:https?)://)"
_TYPED_GAP = rf'(?<![^\s;,|])("[^"]*")|\t|[;,|](?:\s|$)|\s[;,|]|\s{_BEFORE_URL}'
_COMMENT = re.compile(r"\s#")
# A URL without its scheme. A date, a version and a file's name are none.
_BARE_URL = re.compile(
    r"(localhost|[\w.-]+\.(?!(html?|php|aspx?|jsp|pdf|txt|csv|url)\b)[^\W\d][\w-]+|\d+(\.\d+){3}"
    r"|\[[\da-f:]+\]|[a-z][\w-]*(?=:\d))(:\d+)?([/?#].*)?",
    re.IGNORECASE,
)


class RowError(ValueError):
    def __init__(self, line: int, value: str, problem: str) -> None:
        value = re.sub(r"(?<![^\s/;,|])[^\s/:]*:[^\s/]*@", "…@", value[:4000])  # a password
        super().__init__(f"line {line}: “{shorten(value, 80)}” {problem}.")


class Row(NamedTuple):
    number: int
    text: str
    cells: Sequence[str] = ()


def is_url(cell: str) -> bool:
    """Whether it is meant as one. It may still be invalid."""
    return bool(re.match(r"\S*://", cell) or _BARE_URL.fullmatch(cell))


def lines_of(text: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if len(line) > _MAX_LINE:
            raise RowError(number, line, "is too long to be a row of URLs")
        if line := line.rstrip(_PADDING + "\n").lstrip(_PADDING):
            yield Row(number, line)


def is_filled(line: Row) -> bool:
    """It is neither an empty row nor a comment."""
    text = line.text.lstrip(_FILLING)
    return bool(text) and not text.startswith(("#", "sep="))


def without_comment(text: str) -> str:
    """Before the URL, a `#` is text, as in `Bug #12`."""
    found = _COMMENT.search(text, max(text.find("://"), 0))
    return text[: found.start()].rstrip() if found else text


def csv_cells(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> list[str]:
    """Of the first row. It takes more than one line only if a quoted cell has line breaks."""
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return [unquoted(cell) for cell in next(rows)]


def typed_cells(text: str, wanted: int) -> list[str]:
    gap = _TYPED_GAP + f"|[;,|]{_BEFORE_URL}" * (wanted == 2)
    parts = re.split(gap, without_comment(text))
    cells = [cell for part in parts if part and (cell := unquoted(part))]
    if cells and sum(map(is_url, cells)) < wanted:  # A pair may leave its schemes out.
        words = re.split(r"[\s;,|]+", cells[0])
        return words + cells[1:] if all(map(is_url, words)) else cells
    return cells


def unquoted(cell: str) -> str:
    cell = cell.strip(_PADDING + "\t")
    is_quoted = len(cell) > 1 and _QUOTES.get(cell[0]) == cell[-1]
    return cell[1:-1].strip(_PADDING) if is_quoted else cell


def delimiter_shown_by(lines: Sequence[Row]) -> str | None:
    """For a file whose header does not say, or that has none."""
    texts = [re.sub(r'"[^"]*"', '""', without_comment(x.text)) for x in lines[:_SAMPLE_ROWS]]
    votes = {each: sum(_shows_columns(text, each) for text in texts) for each in DELIMITERS}
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def _shows_columns(text: str, delimiter: str) -> bool:
    first, *rest = text.split(delimiter)
    if not rest or delimiter == "\t" or not rest[-1]:
        return bool(rest)
    if first.rstrip().endswith('"') or any(cell.lstrip().startswith('"') for cell in rest):
        return True
    is_label = not any(is_url(unquoted(word)) for word in first.split())
    is_host = not re.search(r"[/?]", first.rpartition("://")[2]) and not is_url(rest[0])
    return ((is_label or is_host) and not rest[0].startswith(" ")) or any(map(_is_remark, rest))


def _is_remark(cell: str) -> bool:
    return bool(re.match(r"[^\s;,|]+ +[^\s;,|]", cell)) and not any(
        is_url(unquoted(word)) for word in cell.split()
    )


def rows_of(lines: Iterable[Row], delimiter: str | None, wanted: int) -> Iterator[Row]:
    rest = iter(lines)
    for line in rest:
        if not is_filled(line):
            _check_is_no_row(line, delimiter)
        elif delimiter and (delimiter in line.text or line.text.count('"') % 2):
            yield _csv_row(line, rest, delimiter)
        else:
            yield line._replace(cells=typed_cells(line.text, wanted))


def _check_is_no_row(line: Row, delimiter: str | None) -> None:
    if delimiter and re.match(r"#\w", line.text):
        first, *others = csv_cells([line.text], delimiter)
        if not is_url(first[1:]) and any(map(is_url, others)):
            problem = "may be a comment or a row. Put a space after the #, or remove it"
            raise RowError(line.number, line.text, problem)


def _csv_row(line: Row, rest: Iterator[Row], delimiter: str) -> Row:
    taken = [line.text]

    def lines() -> Iterator[str]:
        yield line.text
        for each in rest:
            taken.append(f" {each.text}")
            yield taken[-1]

    try:
        cells = csv_cells(lines(), delimiter)
        if len(taken) > 1:  # A stray quote must not swallow the rows below it.
            csv_cells(taken, delimiter, strict=True)
    except csv.Error:
        raise RowError(line.number, line.text, "opens a quote that it does not close") from None
    return Row(line.number, "".join(taken), cells)
