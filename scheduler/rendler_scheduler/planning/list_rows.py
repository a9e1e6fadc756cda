"""The URLs in the rows of a list. A row that can be read in two ways is refused.

URLs may hold commas and semicolons. So a file is read as CSV only if its header has columns, or if
its lines are more than their URLs.
"""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rendler.common.wording import count, shorten
from rendler.web import urls

_DELIMITERS = "\t;,|"
_PADDING = " \t\u00a0\u200b\ufeff\x1a"
_QUOTED = re.compile(r"[\"'“‘<](.*)[\"'”’>]", re.DOTALL)  # noqa: RUF001
_EMPTY = re.compile(rf'[{_PADDING};,|"=-]*(#.*|sep=.*)?')  # a blank row, a rule or a comment
_COMMENT = re.compile(r'(://[^"]*?"?)\s+#[^"]*$')
_BETWEEN_TWO = re.compile(r"""\s*[;,|\s]\s*(?=["'“‘<]?https?://)""")  # noqa: RUF001
# With its scheme or without. A date, a version and a file's name are none.
_URL = re.compile(
    r"\S*://.*|(localhost|[\w.-]+\.(?!(html?|php|aspx?|jsp|pdf|txt|csv|js|url)\b)[^\W\d][\w-]+"
    r"|\d+(\.\d+){3}|\[[\da-f:]+\]|[a-z][\w-]*(?=:\d))(:\d+)?([/?#].*)?",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(r"^\W*(h?tt?ps?:|www\.)|^/|^\S+\.html?$", re.IGNORECASE)
_URL_NAME = "((page|full|web).?)?(url|uri|address|loc|link|page)"
_MAX_TITLE_ROWS = 10
_MAX_LINE = 4 * urls.MAX_LENGTH
_QUOTE_IT = "Put the URL in double quotes"


class RowError(ValueError):
    def __init__(self, line: int, value: str, problem: str) -> None:
        value = re.sub(r"(?<![^\s/;,|])[^\s/:]*:[^\s/]*@", "…@", value[:4000])  # a password
        super().__init__(f"line {line}: “{shorten(value, 80)}” {problem}.")


class _Row(NamedTuple):
    number: int
    text: str
    cells: Sequence[str] = ()


def read_rows(text: str, wanted: int) -> Iterator[tuple[str, ...]]:
    """For each row its URL or, if two are `wanted`, its reference and its subject."""
    header, data = _header_and_data(list(_lines(text)))
    if delimiter := _delimiter(header, data, wanted):
        names, rows = _cells(header.text.lower(), delimiter), list(_csv_rows(data, delimiter))
    else:
        names = re.split(r"[\t;,|]|\s+(?=reference|subject)", header.text.lower())
        rows = [line._replace(cells=_typed_cells(line.text, wanted)) for line in data]
    named = _named_columns(names, rows, wanted)
    widths = (len(row.cells) for row in rows if len(row.cells) > wanted)
    width = len(names) if len(names) > wanted else min(widths, default=wanted)
    for row in rows:
        columns = named or _url_columns(row, wanted)
        if len(row.cells) > width:
            _check_not_pushed_aside(row, wanted)
            _check_not_split(row, columns, delimiter or "")
        elif delimiter and not named:
            _check_not_split(row, columns[:-1], delimiter)
        if wanted == 2 and not delimiter:
            _check_no_further_column(row)
        yield tuple(_url_in(row, column) for column in columns)


def parse_url(line: int, text: str) -> str:
    if urls.has_password(text):
        raise RowError(line, text, "holds a password, which is not supported. Use --auth")
    if not (url := urls.from_user(text)):
        raise RowError(line, text, "is not a URL. Give it whole, as in https://example.com/a")
    return url


def _lines(text: str) -> Iterator[_Row]:
    """Less blank rows and comments. A line within a quoted cell is neither."""
    is_in_quotes = False
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if len(line) > _MAX_LINE:
            raise RowError(number, line, "is too long to be a row of URLs")
        line = line.rstrip(_PADDING + "\n").lstrip(_PADDING.replace("\t", ""))
        if re.match(r"#\w*[\t;,|].*://", line):
            raise RowError(number, line, "may be a comment or a row. Put a space after the #")
        if is_in_quotes or not _EMPTY.fullmatch(line):
            yield _Row(number, line)
            is_in_quotes ^= line.count('"') % 2 == 1 and (is_in_quotes or _opens_quote(line))


def _opens_quote(line: str) -> bool:
    return bool(re.search(r'(^|[\t;,|]) *"([^"]|"")*$', line))


def _header_and_data(lines: Sequence[_Row]) -> tuple[_Row, Sequence[_Row]]:
    """Of the rows before the first URL, the header is the last that names one, or else the last."""
    top = list(itertools.takewhile(lambda line: _is_title(line.text), lines[:_MAX_TITLE_ROWS]))
    if not top or len(top) == len(lines):
        return _Row(0, ""), lines
    header = next((line for line in reversed(top) if _names_urls(line.text)), top[-1])
    return header, lines[top.index(header) + 1 :]


def _names_urls(line: str) -> bool:
    names = [_unquoted(each).lower() for each in re.split(f"[{_DELIMITERS}]", line)]
    return len(names) > 1 and any(re.fullmatch(_URL_NAME, each) for each in names)


def _is_title(line: str) -> bool:
    words = map(_unquoted, re.split(r"[\s;,|]+", line))
    return not (_NO_TITLE.search(line) or "://" in line or any(map(_URL.fullmatch, words)))


def _delimiter(header: _Row, data: Sequence[_Row], wanted: int) -> str | None:
    """None if the file has no columns but its URLs."""
    for each in _DELIMITERS:
        width = len(_cells(header.text, each))
        # A title has a space after its commas.
        if width > wanted and (f"{each} " not in header.text or _names_urls(header.text)):
            return each
        if width > wanted and all(
            _is_only_urls(x.text, wanted) and len(_cells(x.text, each)) == width for x in data
        ):
            problem = "may be a title or a header. Put # before a title, or name a column url"
            raise RowError(header.number, header.text, problem)
    other = next((line.text for line in data if not _is_only_urls(line.text, wanted)), "")
    other = _COMMENT.sub(r"\1", other)
    fitting = (
        each
        for each in _DELIMITERS
        if len(cells := _cells(other, each)) > 1
        and sum(bool(_URL.fullmatch(x)) and not re.search(r"\s", x) for x in cells) >= wanted
    )
    return min(fitting, key=lambda each: (each != "\t", other.index(each)), default=None)


def _is_only_urls(line: str, wanted: int) -> bool:
    cells = _typed_cells(line, wanted)
    ends_as_a_cell = r'[\s"]|[;,|]$|^(\w+://)?[^/]*[;,|]'
    return len(cells) == wanted and not any(re.search(ends_as_a_cell, each) for each in cells)


def _typed_cells(line: str, wanted: int) -> list[str]:
    line = _COMMENT.sub(r"\1", line)
    if wanted == 1 or "://" in line:
        cells = _BETWEEN_TWO.split(line) if wanted == 2 else re.split(r"\s+(?=https?://)", line)
    else:
        cells = re.split(r"[\s;,|]+", line)
    return [cell for each in cells if (cell := _unquoted(each))]


def _cells(line: str, delimiter: str) -> list[str]:
    (row,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return list(map(_unquoted, row))


def _csv_rows(lines: Sequence[_Row], delimiter: str) -> Iterator[_Row]:
    texts = (f"{line.text}\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    while reader.line_num < len(lines):
        line = lines[reader.line_num]
        try:
            yield line._replace(cells=list(map(_unquoted, next(reader))))
        except csv.Error:
            raise RowError(line.number, line.text, "opens a quote that ends no cell") from None


def _unquoted(cell: str) -> str:
    cell = cell.strip(_PADDING)
    return found[1].strip(_PADDING) if (found := _QUOTED.fullmatch(cell)) else cell


def _named_columns(names: Sequence[str], rows: Sequence[_Row], wanted: int) -> list[int]:
    """Empty unless the header leaves no doubt. A column named `Page` may hold titles."""

    def named(pattern: str) -> list[int]:
        return [
            at
            for at, name in enumerate(names)
            if re.fullmatch(pattern, name)
            and any(_URL.fullmatch(x) or x[:1] == "/" for row in rows for x in row.cells[at:][:1])
        ]

    if wanted == 1:
        return next(
            (found for each in ("url", f"{_URL_NAME}s?") if len(found := named(each)) == 1), []
        )
    reference, subject, filled = named(".*reference.*"), named(".*subject.*"), named(".*")
    if len(reference) == len(subject) == 1 and reference != subject:
        return reference + subject
    is_swapped = named("reference.{0,4}") == filled[1:] or named("subject.{0,4}") == filled[:1]
    return filled[::-1] if len(filled) == 2 and is_swapped else []


def _url_columns(row: _Row, wanted: int) -> list[int]:
    found = [at for at, cell in enumerate(row.cells) if _URL.fullmatch(cell)]
    if len(found) == wanted:
        return found
    if not found:
        raise RowError(row.number, row.text, "is not a URL. Correct it, or put # before it")
    problem = (
        "one. For pairs, use --pairs; or else name the column to check url, in a header"
        if wanted == 1
        else "a reference and a subject. Give both, and name their columns so if there are more"
    )
    raise RowError(row.number, row.text, f"holds {count(len(found), 'URL')}, not {problem}")


def _check_not_split(row: _Row, columns: Sequence[int], delimiter: str) -> None:
    """Where the header and the other rows do not account for a cell, it may be a URL's end."""
    for column in columns:
        url, after = [*row.cells[column:], "", ""][:2]
        whole = f"{url}{delimiter}{after}"
        if (
            after
            and not _URL.fullmatch(after)
            and not re.search(r"\s", whole)
            and whole in row.text
        ):
            problem = f"may be one URL, or a URL and another cell. {_QUOTE_IT}"
            raise RowError(row.number, whole, problem)


def _check_not_pushed_aside(row: _Row, wanted: int) -> None:
    if sum(bool(_URL.fullmatch(each)) for each in row.cells) > wanted:
        problem = "has more cells than the header. Quote any cell that holds a delimiter"
        raise RowError(row.number, row.text, problem)


def _check_no_further_column(row: _Row) -> None:
    """In `A,B,home`, the end may belong to B. It does if it is in a query, or A has the like."""
    for each in _DELIMITERS:
        paths = {cell.partition("?")[0].count(each) for cell in row.cells}
        if each.join(row.cells) in row.text and len(paths) > 1:
            problem = f"may have a further column. {_QUOTE_IT}, or add a header that names it"
            raise RowError(row.number, row.text, problem)


def _url_in(row: _Row, column: int) -> str:
    if not (cell := _COMMENT.sub(r"\1", "".join(row.cells[column : column + 1]))):
        problem = f"has no URL in column {column + 1}. Add one, or put # before the row"
        raise RowError(row.number, row.text, problem)
    url = parse_url(row.number, cell)
    if re.search(r"(?i)[\s;,|]https?://", cell.partition("?")[0]):
        problem = "holds 2 URLs. Give each a line or a cell of its own; for pairs, use --pairs"
        raise RowError(row.number, cell, problem)
    if re.search(r'[\s"]', cell) and f'"{cell}"' not in row.text:
        problem = f"holds a space or a quote. Put # before a remark. {_QUOTE_IT} if it is all one"
        raise RowError(row.number, cell, problem)
    return url
