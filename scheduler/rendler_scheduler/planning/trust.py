"""Which of a run's sites are the user's own, and so may use private addresses."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from rendler.model.plan import Route
from rendler.net import live
from rendler.web import urls

_LOOKUPS_AT_ONCE = 32


def guarded(route: Route, named: Iterable[str], reported: Iterable[str] = ()) -> Route:
    """The user has `named` some pages. Others are only `reported`, by an archive or a sitemap.

    It is decided once, so a name that later resolves to a private address is still refused.
    """
    own = set(map(urls.hostname, named))
    names = sorted(own.union(map(urls.hostname, reported)))
    with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as pool:
        answers = zip(names, pool.map(live.is_private, names), strict=True)
        private = [name for name, is_private in answers if is_private]
    if len(private) == len(names):
        return replace(route, public_only=False, private_sites=())
    return replace(route, public_only=True, private_sites=tuple(x for x in private if x in own))


def after_redirects(route: Route, ends: Mapping[str, str], named: Iterable[str]) -> Route:
    """A private seed may lead to another private site, or to a public one."""
    moved = [
        end
        for seed, end in ends.items()
        if urls.hostname(end) != urls.hostname(seed) and not route.for_page(seed).public_only
    ]
    if not moved:
        return route
    if not route.public_only:
        return guarded(route, [*named, *moved])
    private = filter(live.is_private, map(urls.hostname, moved))
    return replace(route, private_sites=(*route.private_sites, *private))
