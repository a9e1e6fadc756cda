"""Which cells of a list are its URLs. A row that can be read in two ways is refused."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rendler import urls
from rendler.wording import count
from rendler_scheduler.planning.list_cells import (
    DELIMITERS,
    Row,
    RowError,
    csv_cells,
    delimiter_shown_by,
    is_filled,
    is_url,
    lines_of,
    rows_of,
    typed_cells,
    unquoted,
    without_comment,
)

_MAX_TITLE_ROWS = 10
_NO_TITLE = re.compile(r"://|^\W*(h?tt?ps?:|www\.)|^/|^\S+\.html?$", re.IGNORECASE)
_URL_NAME = re.compile(r"((page|full|web) ?)?(url|uri|address|loc|link|page)")
_SIDES = ("reference", "subject")
_QUOTE_IT = "Put the URL in double quotes"


class _Table(NamedTuple):
    names: Sequence[str]  # the header's, in lower case
    delimiter: str | None
    columns: Sequence[int]  # of the URLs, if the header names them
    is_ragged: bool  # Its rows differ in their number of cells.
    is_spaced: bool  # The header and the rows have a space after their delimiters.


def read_rows(text: str, wanted: int) -> Iterator[tuple[str, ...]]:
    """For each row its URL or, if two are `wanted`, its reference and its subject."""
    lines = list(lines_of(text))
    filled = list(filter(is_filled, lines))
    # Title and header rows stand before the first URL.
    top = enumerate(filled[: _MAX_TITLE_ROWS + 1])
    start = next((index for index, line in top if _starts_data(line.text)), 0)
    header, delimiter = _header(filled[:start], filled[start:], wanted)
    if len(header.cells) <= wanted:
        delimiter = delimiter_shown_by(filled[start:])
    rows = list(rows_of((x for x in lines if x.number > header.number), delimiter, wanted))
    table = _Table(
        header.cells,
        delimiter,
        _named_columns(header.cells, rows, wanted) if len(header.cells) > wanted else (),
        is_ragged=len({len(row.cells) for row in rows}) > 1,
        is_spaced=f"{delimiter} " in header.text and any(f"{delimiter} " in x.text for x in rows),
    )
    read = _row_by_header if len(header.cells) > wanted else _row_by_itself
    return (read(row, table, wanted) for row in rows)


def _row_by_header(row: Row, table: _Table, wanted: int) -> tuple[str, ...]:
    width, spaced = len(table.names), row.text.split(f"{table.delimiter} ")
    if table.is_spaced and len(spaced) == width < len(row.cells):
        row = row._replace(cells=list(map(unquoted, spaced)))
    columns = table.columns or _url_columns(row, wanted)
    if any(row.cells[width:]) and max(columns) >= wanted:  # Its URLs may have been pushed aside.
        problem = f"has more cells than the header. Quote any cell that holds “{table.delimiter}”"
        raise RowError(row.number, row.text, problem)
    if table.is_spaced or any(row.cells[width:]) or (table.is_ragged and len(row.cells) > width):
        _check_is_whole(row, columns, table.delimiter)
    found = tuple(_url_in(row, column) for column in columns)
    return _in_order(found, [name for x in columns for name in table.names[x : x + 1]])


def _row_by_itself(row: Row, table: _Table, wanted: int) -> tuple[str, ...]:
    columns = _url_columns(row, wanted)
    _check_is_whole(row, columns if table.is_ragged else columns[:-1], table.delimiter)
    found = tuple(_url_in(row, column) for column in columns)
    if wanted == 2:
        _check_pair(row, *(row.cells[column] for column in columns))
    return _in_order(found, table.names)


def _in_order(found: tuple[str, ...], names: Sequence[str]) -> tuple[str, ...]:
    """One name is enough to swap a pair, unless it is a word in a longer one."""
    if len(names) != 2:
        return found
    first, second = (_URL_NAME.sub("", name).strip() for name in names)
    names_both = "subject" in first and "reference" in second
    return found[::-1] if names_both or first == "subject" or second == "reference" else found


def parse_url(line: int, text: str) -> str:
    if urls.has_password(text):
        raise RowError(line, text, "holds a password, which is not supported. Use --auth")
    if not (url := urls.from_user(text)):
        raise RowError(line, text, "is not a URL. Give it whole, as in https://example.com/a")
    return url


def _starts_data(line: str) -> bool:
    cells = (cell for each in DELIMITERS for cell in csv_cells([line], each))
    return bool(_NO_TITLE.search(line)) or any(map(is_url, [*cells, *typed_cells(line, 2)]))


def _header(top: Sequence[Row], data: Sequence[Row], wanted: int) -> tuple[Row, str | None]:
    """The last row that names a column of URLs, or else the last. Its cells are in lower case."""
    tables = [
        (line._replace(cells=[re.sub(r"[\W_]+", " ", x).strip().lower() for x in cells]), each)
        for line in reversed(top)
        for each in DELIMITERS
        if len(cells := csv_cells([line.text], each)) > 1
    ]
    for header, delimiter in tables:
        if any(_URL_NAME.fullmatch(name) or name in _SIDES for name in header.cells):
            return header, delimiter
    if not top:
        return Row(0, ""), None
    if not tables or tables[0][0].number != top[-1].number:
        return _typed_header(top[-1], wanted), None
    header, delimiter = tables[0]
    if delimiter == "\t" or f"{delimiter} " not in header.text or len(header.cells) == wanted:
        return header, delimiter
    # It is written as a sentence is, and so may be a title.
    unspaced = re.compile(rf"[{delimiter}](?! )")
    fits = all(len(unspaced.findall(x.text)) == len(header.cells) - 1 for x in data)
    if fits and not delimiter_shown_by(data):
        problem = "may be a title or a header. Put # before a title, or name a column url"
        raise RowError(header.number, header.text, problem)
    return _typed_header(top[-1], wanted), None


def _typed_header(line: Row, wanted: int) -> Row:
    """A title, or names with spaces between. All that it can tell is the order of a pair."""
    words = [x for x in re.findall(r"[a-z]+", line.text.lower()) if not _URL_NAME.fullmatch(x)]
    if wanted == 2 and len(words) > 2 and re.search("subject.*reference", line.text.lower()):
        problem = "may be a title or a header. Put # before it, or write it as subject,reference"
        raise RowError(line.number, line.text, problem)
    return line._replace(cells=words if wanted == 2 and set(words) == set(_SIDES) else ())


def _named_columns(names: Sequence[str], rows: Sequence[Row], wanted: int) -> list[int]:
    """Empty unless the header leaves no doubt. A column named `Page` may hold titles."""
    if wanted == 1 and names.count("url") == 1:
        return [names.index("url")]

    def has_urls(column: int) -> bool:
        cells = (cell for row in rows for cell in row.cells[column : column + 1])
        return any(is_url(cell) or cell.startswith("/") for cell in cells)

    patterns = [f"{_URL_NAME.pattern}s?"] if wanted == 1 else [f".*{side}.*" for side in _SIDES]
    found = [
        [index for index, name in enumerate(names) if re.fullmatch(each, name) and has_urls(index)]
        for each in patterns
    ]
    return [each[0] for each in found] if all(len(each) == 1 for each in found) else []


def _url_columns(row: Row, wanted: int) -> list[int]:
    found = [index for index, cell in enumerate(row.cells) if is_url(cell)]
    # Beside full URLs, a cell such as `Node.js` is a remark and not a host.
    full = [index for index in found if "/" in row.cells[index]]
    found = full if len(full) >= wanted else found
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


def _check_is_whole(row: Row, columns: Sequence[int], delimiter: str | None) -> None:
    """Where the other rows do not settle it, the cell after a URL may be the rest of that URL."""
    for column in columns:
        url, after = [*row.cells[column:], "", ""][:2]
        may_go_on = after and not is_url(after) and not re.search(r"\s", url + after)
        if may_go_on and delimiter != "\t" and f"{url}{delimiter}{after}" in row.text:
            problem = f"may be one URL, or a URL and another cell. {_QUOTE_IT}"
            raise RowError(row.number, f"{url}{delimiter}{after}", problem)


def _check_pair(row: Row, first: str, second: str) -> None:
    """In `A,B,home`, the end may belong to B. It does if A has the like, or B alone a query."""
    for delimiter in DELIMITERS:
        if f"{first}{delimiter}{second}" in row.text:
            both = (first, second)
            parts = both if all("?" in x for x in both) else [x.partition("?")[0] for x in both]
            if len({part.count(delimiter) for part in parts}) > 1:
                problem = f"may have a further column. {_QUOTE_IT}, or add a header that names it"
                raise RowError(row.number, row.text, problem)


def _url_in(row: Row, column: int) -> str:
    cell = without_comment(row.cells[column]) if column < len(row.cells) else ""
    if not cell:
        problem = f"has no URL in column {column + 1}. Add one, or put # before the row"
        raise RowError(row.number, row.text, problem)
    url = parse_url(row.number, cell)
    if re.search(r"(?i)[\s;,|]https?://", cell.partition("?")[0]):
        problem = "holds 2 URLs. Give each a line or a cell of its own; for pairs, use --pairs"
        raise RowError(row.number, cell, problem)
    if re.search(r'[\s"]', cell) and '"{}"'.format(cell.replace('"', '""')) not in row.text:
        problem = f"holds a space or a quote. Put # before a remark. {_QUOTE_IT} if it is all one"
        raise RowError(row.number, cell, problem)
    return url
