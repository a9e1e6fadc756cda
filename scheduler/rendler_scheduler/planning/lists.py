"""Lists of URLs, as editors, spreadsheets and sitemap generators save them."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from rendler import urls
from rendler.errors import InputError
from rendler.saved_text import decode
from rendler.wording import byte_size, count, shorten

MAX_BYTES = 200_000_000
_DELIMITERS = "\t;,|"
_QUOTES = "\"'“”‘’<>"  # noqa: RUF001
_PADDING = " \t\u00a0\u200b\ufeff\x1a"
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_HAS_URL = re.compile(r"://|^\W*(h?tt?ps?\W|www\.)|^/", re.IGNORECASE)
_SITEMAP = re.compile(r"\s*<(\?xml|!--|(\w+:)?(urlset|sitemapindex))")
_MAX_TITLE_ROWS = 10
_SAMPLE_ROWS = 100
_MAX_LINE = 4 * urls.MAX_LENGTH


@dataclass(frozen=True)
class _Line:
    number: int
    text: str


def read_urls(path: Path) -> list[str]:
    """Each URL once, in the file's order."""
    data = _read(path)
    text = decode(data)
    if _SITEMAP.match(text):
        found = list(_sitemap(path, data))
    else:
        found = [url for (url,) in _table(path, text, 1)]
    if not found:
        raise InputError(f"{path} holds no URLs.")
    return list(dict.fromkeys(found))


def is_sitemap(path: Path) -> bool:
    return _SITEMAP.match(decode(_read(path))) is not None


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """Each (reference, subject) once, in the file's order."""
    pairs = [(a, b) for a, b in _table(path, decode(_read(path)), 2)]
    if not pairs:
        raise InputError(f"{path} holds no pairs of URLs.")
    return list(dict.fromkeys(pairs))


def _read(path: Path) -> bytes:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {cause}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {byte_size(MAX_BYTES)}. Split it.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook or a ZIP file. Save the list as CSV or text.")
    return data


def _sitemap(path: Path, data: bytes) -> Iterator[str]:
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error.msg}.") from None
    if etree.QName(root).localname == "sitemapindex":
        raise InputError(f"{path} is an index of sitemaps. Give one of those that it lists.")
    for location in root.iterfind("{*}url/{*}loc"):
        line = _Line(location.sourceline, (location.text or "").strip())
        if not (url := _url(path, line, line.text)):
            raise _complaint(path, line, "is not a URL")
        yield url


def _table(path: Path, text: str, wanted: int) -> Iterator[tuple[str, ...]]:
    lines = list(_lines(path, text))
    # Title and header rows stand before the first URL, and hold nothing that is meant as one.
    start = next((i for i, line in enumerate(lines) if _starts_data(line.text)), 0)
    start = start if start <= _MAX_TITLE_ROWS else 0
    header, rows = lines[start - 1].text if start else "", lines[start:]
    delimiter = _delimiter(header, [row.text for row in rows])
    names = header.lower()
    swapped = 0 <= names.find("subject") < names.find("reference")
    for row in rows:
        cells = _cells(row.text, delimiter) if delimiter else _split_at_urls(row.text, wanted)
        found = _urls_among(path, row, cells, wanted)
        if not found:
            raise _complaint(path, row, "is not a URL")
        if len(found) != wanted and not (wanted == 1 and header and delimiter):
            expected = (
                "one (for pairs, use --pairs)" if wanted == 1 else "a reference and a subject"
            )
            raise _complaint(path, row, f"holds {count(len(found), 'URL')}, not {expected}")
        yield tuple(reversed(found) if swapped and wanted == 2 else found[:wanted])


def _lines(path: Path, text: str) -> Iterator[_Line]:
    for number, raw in _rows(text):
        if len(raw) > _MAX_LINE:
            raise _complaint(path, _Line(number, raw), "is too long to be a row of URLs")
        line = re.sub(r'\s#\s[^"]*$', "", raw).strip(_PADDING)
        content = line.strip(_PADDING + _DELIMITERS + _QUOTES)
        if content and not content.startswith("#") and not line.startswith("sep="):
            yield _Line(number, line)


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """A quoted cell may hold line breaks. A stray quote must not swallow the next URL, though."""
    start, row = 1, ""
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        is_open = row.count('"') % 2 and not row.startswith("#") and len(row) <= _MAX_LINE
        if is_open and not _SCHEME.match(line.lstrip(_QUOTES)):
            row += " " + line.rstrip("\n")
        else:
            yield start, row
            start, row = number, line.rstrip("\n")
    yield start, row


def _starts_data(line: str) -> bool:
    cells = re.split(r"[\t;,|]", line)
    words = line.split()
    return bool(
        _HAS_URL.search(line)
        or any(_bare_url(cell.strip(_PADDING + _QUOTES)) for cell in cells)
        or all(map(_bare_url, words))
    )


def _delimiter(header: str, rows: list[str]) -> str | None:
    """What separates the columns, where the file shows that it has any: URLs hold commas too."""
    sample = rows[:_SAMPLE_ROWS]
    for delimiter in _DELIMITERS:
        if not all(delimiter in row for row in rows):
            continue
        table = [_cells(row, delimiter) for row in sample]
        if (
            delimiter == "\t"
            or {len(cells) for cells in table} == {len(_cells(header, delimiter))}
            or all(not cells[-1] for cells in table)
            or any(f'"{delimiter}' in row or f'{delimiter}"' in row for row in sample)
            or any(map(_has_a_remark, table))
        ):
            return delimiter
    return None


def _has_a_remark(cells: list[str]) -> bool:
    """Whether the row begins or ends with a cell that cannot be a part of a URL."""
    first, last = cells[0], cells[-1].strip()
    numbered = not _HAS_URL.search(first) and any(map(_SCHEME.match, cells))
    return numbered or (" " in last and not _HAS_URL.search(last))


def _cells(row: str, delimiter: str) -> list[str]:
    if f"{delimiter} " in row and delimiter != "\t" and '"' not in row:
        return row.split(f"{delimiter} ")  # It is typed, so nothing is quoted.
    return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])


def _split_at_urls(row: str, wanted: int) -> list[str]:
    """Split a row of no known delimiter only where another URL begins."""
    for separator in (r"\s*[;,|]?\s+", ";", ","):
        cells = re.split(rf"{separator}(?=[{_QUOTES}]?https?://)|\t", row, flags=re.IGNORECASE)
        if len(cells) > 1 and not (wanted == 1 and separator in ";," and "?" in cells[0]):
            return cells
    return re.split(r"[\s;,]+", row) if wanted == 2 else [row]


def _urls_among(path: Path, row: _Line, cells: list[str], wanted: int) -> list[str]:
    cells = [cell.strip(_PADDING) for cell in cells]
    cells = [cell[1:].removesuffix(_closing(cell)) if _closing(cell) else cell for cell in cells]
    # Beside full URLs, a cell such as `notes.txt` is a remark and not a host.
    full = [cell for cell in cells if "://" in cell]
    candidates = full if len(full) >= wanted else cells
    found = (_url(path, row, cell) for cell in candidates if "://" in cell or _bare_url(cell))
    return [url for url in found if url]


def _closing(cell: str) -> str:
    """The quote that would close the cell's opening one."""
    return {'"': '"', "'": "'", "“": "”", "‘": "’", "<": ">"}.get(cell[:1], "")  # noqa: RUF001


def _bare_url(cell: str) -> bool:
    """Whether this is a URL without its scheme, and not a date, a version or a sentence."""
    shape = (
        r"(localhost|[\w.-]+\.[^\W\d][\w-]+|\d+(\.\d+){3}|\[.+\]|[a-z][\w-]*(?=:\d))(:\d+)?(/.*)?"
    )
    return re.fullmatch(shape, cell, re.IGNORECASE) is not None


def _url(path: Path, line: _Line, text: str) -> str | None:
    if urls.has_password(text):
        raise InputError(f"{path}, line {line.number}: URLs with a password are not supported.")
    return urls.from_user(text)


def _complaint(path: Path, line: _Line, problem: str) -> InputError:
    return InputError(f"{path}, line {line.number}: “{shorten(line.text, 80)}” {problem}.")
