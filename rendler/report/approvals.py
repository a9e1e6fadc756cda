"""The approvals file: TOML, with a table for each difference and the pages that may have it."""

import functools
import re
from collections.abc import Container, Sequence
from difflib import get_close_matches
from pathlib import Path

import msgspec
import tomli_w
from msgspec.structs import replace

from rendler.common.errors import InputError
from rendler.common.limits import MAX_APPROVALS_BYTES
from rendler.common.saved_text import parse_toml, read_text, too_large
from rendler.common.wording import count, shorten
from rendler.compare.registry import all_rules
from rendler.model.approvals import ERROR, FORMAT, KINDS, LOOK, UNCHECKED, Approval, Approvals
from rendler.model.reasons import Why
from rendler.report.approval_merge import merge, undecided
from rendler.report.reviewed import Reviewed, reviewed_pages
from rendler.store.files import replacing
from rendler.store.format1.differences import upgraded_approvals
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.web import urls

_HEADING = """\
# Differences that a review accepted, for `rendler run --approvals FILE`.
# One that changes is no longer accepted. To withdraw one, remove its page or its table.
"""
_FIX = "`rendler export DIR --format approvals` writes one."
_FINGERPRINT = re.compile(rf"[0-9a-f]+( {LOOK.pattern})?")
_TABLE_START = re.compile(r"^(?=[ \t]*\[\[[ \t]*approved[ \t]*\]\])", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r"""\"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#.*)""")


def read_approvals(path: Path) -> Approvals:
    return upgraded_approvals(_parse(read_text(path, MAX_APPROVALS_BYTES), path))


def _parse(text: str, path: Path) -> Approvals:
    try:
        content = parse_toml(text)
        if isinstance(number := content.get("format"), int) and number > FORMAT:
            raise InputError(
                f"{path} was written by a newer Rendler, in format {number}; "
                f"this one reads up to format {FORMAT}. Upgrade Rendler."
            )
        approvals = msgspec.convert(content, Approvals)
    except ValueError as error:
        raise InputError(f"{path} is not an approvals file: {error}. {_FIX}") from None
    if approvals.site and not (site := urls.canonical(approvals.site)):
        raise InputError(f"{path}: site is “{approvals.site}”, which is no http(s) URL.")
    for each in approvals.approved:
        if each.kind not in KINDS:
            raise InputError(
                f"{path}: “{each.kind}” is no kind of finding, nor “{ERROR}” or “{UNCHECKED}”."
            )
        if each.rule and not each.fingerprints and (meant := _meant_rule(each.rule)):
            raise InputError(f"{path}: there is no rule “{each.rule}”. Write “{meant}”.")
        if each.look and not LOOK.fullmatch(each.look):
            raise InputError(f"{path}: the look “{each.look}” is damaged. Remove that line.")
        if not (each.what or each.rule or each.changes or each.fingerprints):
            raise InputError(f"{path}: an approval of the kind “{each.kind}” needs a `rule`.")
        if damaged := [x for x in each.fingerprints if not _FINGERPRINT.fullmatch(x)]:
            raise InputError(f"{path}: the fingerprint “{shorten(damaged[0], 40)}” is damaged.")
        if stray := [x for x in each.pages if not x.startswith(("/", "http://", "https://"))]:
            raise InputError(f"{path}: the page “{stray[0]}” must be a URL, or begin with /.")
    return replace(approvals, site=urls.folder(site)) if approvals.site and site else approvals


@functools.cache
def _meant_rule(rule: str) -> str | None:
    """For a slip of the pen. A rule that is like none of Rendler's may be an executor's own."""
    known = [*all_rules(), *(each.id for each in Why)]
    return None if rule in known else next(iter(get_close_matches(rule, known, cutoff=0.85)), None)


def write_approvals(run: Run, target: Path) -> str | None:
    """Adds to the file that is there, whose text stays. It says what a rejection has withdrawn.

    New tables are sorted and have no dates, so that a commit shows only what was decided.
    """
    text = read_text(target, MAX_APPROVALS_BYTES) if target.exists() else ""
    stored = _parse(text, target)
    with Review(run.folder) as review:
        site, kept, added = merge(run, reviewed_pages(run, review), upgraded_approvals(stored))
    _rewrite(target, text, stored, site, kept, added)
    withdrawn = sum(len(a.pages) - len(b.pages) for a, b in zip(stored.approved, kept, strict=True))
    remark = f"Withdrew {count(withdrawn, 'approval')} of what the review has rejected."
    return remark if withdrawn else None


def approvals_to_choose(
    run: Run, pages: Sequence[Reviewed], groups: Container[str]
) -> tuple[str, dict[str, str]]:
    """An export to a new file, and the text that each group would add to its end."""
    site, _, tables = merge(run, pages, Approvals())
    more = undecided(run, pages, Approvals(FORMAT, site, tuple(tables)), groups)
    top = _top("", site) + "".join(map(_table, tables))
    return top, {group: "".join(map(_table, each)) for group, each in more}


def upgrade_approvals(target: Path) -> int:
    """In place, with its comments. Gives the number of tables that it has converted."""
    text = read_text(target, MAX_APPROVALS_BYTES)
    stored = _parse(text, target)
    if (new := upgraded_approvals(stored)) != stored:
        _rewrite(target, text, stored, stored.site, new.approved, ())
    return sum(a != b for a, b in zip(stored.approved, new.approved, strict=True))


def _rewrite(
    target: Path,
    text: str,
    stored: Approvals,
    site: str,
    kept: Sequence[Approval],
    added: Sequence[Approval],
) -> None:
    """`kept` has a table for each that is stored."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n")
    top, *tables = _TABLE_START.split(text)
    if len(tables) != len(kept) or not kept:  # There are none, or they are inline.
        top, tables = _top(text, site), [_table(each) for each in kept if each.pages]
    else:
        top = top if stored.format == FORMAT else _top(top, site) + "\n"
        tables = list(map(_edited, tables, stored.approved, kept))
    text = "".join([top, *tables]).rstrip() + "\n" + "".join(map(_table, added))
    if len(data := text.replace("\n", newline).encode()) > MAX_APPROVALS_BYTES:
        raise too_large(target, MAX_APPROVALS_BYTES)
    with replacing(target.resolve()) as draft:
        draft.write_bytes(data)


def _top(text: str, site: str) -> str:
    values = {"format": FORMAT, "site": site} if site else {"format": FORMAT}
    return (_comments(text) or _HEADING) + tomli_w.dumps(values)


def _edited(text: str, old: Approval, new: Approval) -> str:
    if new == old:
        return text
    return (_table(new).lstrip() if new.pages else "") + _comments(text) + "\n"


def _comments(text: str) -> str:
    return "".join(f"{each}\n" for each in _STRING_OR_COMMENT.findall(text) if each)


def _table(approval: Approval) -> str:
    fields = msgspec.to_builtins(approval)
    if changes := fields.get("changes"):  # TOML has no null.
        fields["changes"] = [{k: v for k, v in each.items() if v is not None} for each in changes]
    return "\n" + tomli_w.dumps({"approved": [fields]}, indent=2)
