"""The approvals file: TOML, with a table for each difference and the pages that may have it."""

import json
import re
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from rendler.common.errors import InputError
from rendler.common.limits import MAX_APPROVALS_BYTES
from rendler.common.saved_text import parse_toml, read_text, too_large
from rendler.common.wording import count
from rendler.model.approvals import ERROR, KINDS, Approval, Approvals
from rendler.report.approval_merge import merge
from rendler.report.looks import LOOK
from rendler.store.files import replacing
from rendler.store.run import Run
from rendler.web import urls

_HEADING = """\
# Differences that a review accepted, for `rendler run --approvals FILE`.
# One that changes is no longer accepted. To withdraw one, remove its page or its table.
"""
_FIX = "`rendler export DIR --format approvals` writes one."
_TABLE_START = re.compile(r"^(?=[ \t]*\[\[[ \t]*approved[ \t]*\]\])", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r"""\"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#.*)""")


def read_approvals(path: Path) -> Approvals:
    return _parse(read_text(path, MAX_APPROVALS_BYTES), path)


def _parse(text: str, path: Path) -> Approvals:
    try:
        approvals = msgspec.convert(parse_toml(text), Approvals)
    except ValueError as error:
        raise InputError(f"{path} is not an approvals file: {error}. {_FIX}") from None
    if approvals.site and not (site := urls.canonical(approvals.site)):
        raise InputError(f"{path}: site is “{approvals.site}”, which is no http(s) URL.")
    for each in approvals.approved:
        if each.kind not in KINDS:
            raise InputError(f"{path}: “{each.kind}” is neither a kind of finding nor “{ERROR}”.")
        if each.look and not LOOK.fullmatch(each.look):
            raise InputError(f"{path}: the look “{each.look}” is damaged. Remove that line.")
        if stray := [x for x in each.pages if not x.startswith(("/", "http://", "https://"))]:
            raise InputError(f"{path}: the page “{stray[0]}” must be a URL, or begin with /.")
    return replace(approvals, site=urls.folder(site)) if approvals.site and site else approvals


def write_approvals(run: Run, target: Path) -> str | None:
    """Adds to the file that is there, whose text stays. It says what a rejection has withdrawn.

    New tables are sorted and have no dates, so that a commit shows only what was decided.
    """
    text = read_text(target, MAX_APPROVALS_BYTES) if target.exists() else ""
    old = _parse(text, target)
    site, kept, added = merge(run, old)
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    top, *tables = _TABLE_START.split(text)
    if len(tables) != len(kept) or not old.approved:  # There are none, or they are inline.
        top = (_comments(text) or _HEADING) + f"site = {_string(site)}\n" * bool(site)
        tables = [_table(each) for each in kept if each.pages]
    else:
        tables = list(map(_edited, tables, old.approved, kept))
    text = "".join([top, *tables]).rstrip() + "\n" + "".join(map(_table, added))
    if len(data := text.replace("\n", newline).encode()) > MAX_APPROVALS_BYTES:
        raise too_large(target, MAX_APPROVALS_BYTES)
    with replacing(target.resolve()) as draft:
        draft.write_bytes(data)
    withdrawn = sum(len(a.pages) - len(b.pages) for a, b in zip(old.approved, kept, strict=True))
    remark = f"Withdrew {count(withdrawn, 'approval')} of what the review has rejected."
    return remark if withdrawn else None


def _edited(text: str, old: Approval, new: Approval) -> str:
    if new == old:
        return text
    return (_table(new).lstrip() if new.pages else "") + _comments(text) + "\n"


def _comments(text: str) -> str:
    return "".join(f"{each}\n" for each in _STRING_OR_COMMENT.findall(text) if each)


def _table(approval: Approval) -> str:
    fields = {name: value for name, value in asdict(approval).items() if value and name != "pages"}
    lines = [f"{name} = {_string(value)}" for name, value in fields.items()]
    pages = list(map(_string, approval.pages))
    listed = pages[0] if len(pages) == 1 else "\n" + "".join(f"  {each},\n" for each in pages)
    return "\n".join(["", "[[approved]]", *lines, f"pages = [{listed}]", ""])


def _string(text: str) -> str:
    # JSON's escapes are TOML's too, but TOML also wants DEL escaped.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
