"""The approvals file: TOML, with a table for each difference and the pages that may have it."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from rendler import urls
from rendler.approvals import Approval, Approvals, Difference
from rendler.errors import InputError
from rendler.model import FindingKind
from rendler.report import naming
from rendler.report.looks import LOOK, are_alike, look_of
from rendler.report.standing import Standings
from rendler.saved_text import decode
from rendler.store.files import replacing
from rendler.store.review import Review
from rendler.store.run import Run
from rendler.store.summaries import ERROR, UNLISTED

_HEADING = """\
# Differences that a review accepted, for `rendler run --approvals FILE`.
# One that changes is no longer accepted. To withdraw one, remove its page or its table.
"""
_FIX = "`rendler export DIR --format approvals` writes one."


def read_approvals(path: Path) -> Approvals:
    try:
        approvals = msgspec.convert(tomllib.loads(decode(path.read_bytes())), Approvals)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not an approvals file: {error}. {_FIX}") from None
    if approvals.site and not (site := urls.canonical(approvals.site)):
        raise InputError(f"{path}: site is “{approvals.site}”, which is no http(s) URL.")
    for each in approvals.approved:
        if each.kind not in (*FindingKind, ERROR, UNLISTED):
            raise InputError(f"{path}: “{each.kind}” is neither a kind of finding nor “{ERROR}”.")
        if each.look and not LOOK.fullmatch(each.look):
            raise InputError(f"{path}: the look “{each.look}” is damaged. Remove that line.")
        if stray := [x for x in each.pages if not x.startswith(("/", "http://", "https://"))]:
            raise InputError(f"{path}: the page “{stray[0]}” must be a URL, or begin with /.")
    return replace(approvals, site=urls.folder(site)) if approvals.site and site else approvals


def write_approvals(run: Run, target: Path) -> None:
    """It is sorted and has no dates, so that a commit shows only what was decided."""
    site = naming.site_of(run)
    pages: dict[Approval, set[str]] = {}
    for approval, page in _approved(run, site):
        pages.setdefault(approval, set()).add(page)
    tables = sorted(
        (replace(approval, pages=tuple(sorted(names))) for approval, names in pages.items()),
        key=lambda each: (each.pages[0], each.key, each.look),
    )
    with replacing(target) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(_HEADING + f"site = {_string(site)}\n" * bool(site))
        file.writelines(map(_table, tables))


def _approved(run: Run, site: str) -> Iterator[tuple[Approval, str]]:
    given, seen = run.plan.approvals, set[str]()
    looks: dict[Difference, list[str]] = {}
    with Review(run.folder) as review:
        for summary, standing in Standings(run, review).all():
            if given.approved:
                seen |= naming.names_of(summary.url, site, given.site)
            for problem in standing.approved:
                look = look_of(run, summary.page, problem)
                # One banner on a thousand pages is one table, though no two are rounded alike.
                known = looks.setdefault(problem.difference, [])
                if (alike := next((x for x in known if are_alike(x, look)), None)) is not None:
                    look = alike
                elif look:
                    known.append(look)
                approval = Approval(**asdict(problem.difference), look=look, pages=())
                yield approval, naming.name_of(summary.url, site)
    # A run on a part of the site must not cost the other pages their approvals.
    for approval in given.approved:
        for page in set(approval.pages) - seen:
            is_hostless = given.site and not site and page.startswith("/")
            url = urls.origin(given.site) + page[1:] if is_hostless else page
            yield replace(approval, pages=()), url


def _table(approval: Approval) -> str:
    fields = {name: value for name, value in asdict(approval).items() if value and name != "pages"}
    lines = [f"{name} = {_string(value)}" for name, value in fields.items()]
    pages = list(map(_string, approval.pages))
    listed = pages[0] if len(pages) == 1 else "\n" + "".join(f"  {each},\n" for each in pages)
    return "\n".join(["", "[[approved]]", *lines, f"pages = [{listed}]", ""])


def _string(text: str) -> str:
    # JSON's escapes are TOML's too, but TOML also wants DEL escaped.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
