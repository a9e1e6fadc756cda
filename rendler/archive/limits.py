"""Bounds on what an archive can cost, whatever it holds."""

MB = 1 << 20

MAX_EXPANSION = 100  # bytes that indexing may read and unpack for each byte of a file,
EXPANSION_ALLOWANCE = 512 * MB  # on top of this much
ITEM_COST = 2048  # what a record, a line or a ZIP member counts as, however small it is

MAX_ZIP_DEPTH = 3  # a multi-WACZ has 2
MAX_ZIP_DIRECTORY = 8 * MB
MAX_HEAD = 64 * 1024  # a record's WARC header, and its HTTP header
MAX_REQUEST_BODY = 16 * MB
MAX_FIELDS = 16 * 1024  # a request's body whose fields are kept, to find its variants
MAX_JSON = 16 * MB  # a line of a pages file, a pageinfo record, a datapackage.json
MAX_DECODED = 128 * MB  # a body ends here if it has a content coding
MAX_CODINGS = 3
MAX_STORED = 256 * MB  # a screenshot or a VDOM
MAX_TEXT = 16 * MB  # a page's text, and all of Rendler's own JSON on it
MAX_NOTES = 10  # damaged places that are listed for one file; the others are counted


class BombError(Exception):
    """A file unpacks to more than any real archive of its size."""


class Budget:
    """How much more of one file may be unpacked."""

    def __init__(self, file_size: int) -> None:
        self._left = EXPANSION_ALLOWANCE + MAX_EXPANSION * file_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise BombError
