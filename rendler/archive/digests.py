"""Whether a record still is what its digest says. Where there is gzip, its checksum tells that."""

import hashlib

from rendler.archive.blocks import Blocks
from rendler.archive.rows import Row, digest_name, head_of
from rendler.archive.scanning import Record

_ALGORITHMS = ("sha1", "sha256")


def is_altered(row: Row, record: Record, blocks: Blocks) -> bool:
    """Crawlers disagree on the payload of a coded or shortened answer, so that proves nothing."""
    stated, start = record.fields.get("warc-block-digest"), 0
    if not stated:
        head = head_of(row, record.head)
        is_coded = head.get("transfer-encoding") or head.get("content-encoding")
        if is_coded or record.fields.keys() & {"warc-truncated", "warc-segment-number"}:
            return False
        stated, start = record.fields.get("warc-payload-digest", ""), head.size
    if (algorithm := stated.partition(":")[0].lower().replace("-", "")) not in _ALGORITHMS:
        return False
    digest = hashlib.new(algorithm, usedforsecurity=False)
    for data in blocks.read(record.block._replace(offset=row.offset + start), row.length - start):
        digest.update(data)
    return digest_name(digest.hexdigest()) != digest_name(stated)
