"""What an approvals file calls a page, so that the file fits the site wherever it is deployed."""

from urllib.parse import unquote

from rendler.model.pages import Page
from rendler.model.states import with_state
from rendler.store.run import Run
from rendler.store.summaries import Summary
from rendler.web import urls


def site_of(run: Run) -> str:
    """The folder that the run checked. A run over several hosts has none."""
    ends = run.plan.seeds or run.url_range()
    if not all(ends) or len(set(map(urls.host, ends))) > 1:
        return ""
    folders = urls.folders(run.plan.seeds)
    return folders[0] if len(folders) == 1 else urls.origin(ends[0])


def name_of(url: str, site: str) -> str:
    return urls.path(url) if site and urls.host(url) == urls.host(site) else url


def for_reading(page: Page | Summary, site: str) -> str:
    return with_state(unquote(name_of(page.url, site)), page.state_name)


def names_of(url: str, site: str, approved_site: str) -> set[str]:
    """All that a file from a run on `approved_site` may call this page of `site`."""
    names = {url, name_of(url, site), name_of(url, approved_site)}
    if site and approved_site and (rest := urls.relative(url, site)) is not None:
        names.add(urls.path(approved_site) + rest)
    return names
