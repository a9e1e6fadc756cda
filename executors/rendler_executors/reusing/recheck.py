"""Holding a page's responses against those of a capture, to see whether it would look the same."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from rendler.model.captures import CacheKey, Capture, Digest, Resource
from rendler.net.digests import digest_of
from rendler.net.file_names import name_in, take_out_names
from rendler.store.blobs import Blobs
from rendler.web import urls
from rendler_executors.fetcher import Fetcher
from rendler_executors.messages import RenderTask
from rendler_executors.reusing.markup import unpacked
from rendler_executors.reusing.renames import Move, check_renames
from rendler_executors.reusing.responses import SHARED_TYPES, ChangedError, Got, Responses
from rendler_executors.reusing.rules import reaching

_AT_ONCE = 6  # as a browser does
_UNCHECKABLE = {
    Digest.UNSEEN: "the earlier run could not read {}",
    Digest.VARIES: "{} changes from one load to the next",
    Digest.SENT: "it sends data to {}",
}


@dataclass(frozen=True)
class _Wanted:
    resource: Resource
    headers: tuple[tuple[str, str], ...]  # as the browser sent them
    digest: Digest


@dataclass
class Recheck:
    """For one page. It fills in the `names` of its `move`."""

    task: RenderTask
    earlier: Capture
    cache_key: CacheKey
    move: Move
    minds_origin: bool  # that a page may behave otherwise at its new one
    fetcher: Fetcher
    responses: Responses
    blobs: Blobs
    restyled: list[str] = field(default_factory=list)  # the stylesheets whose rules have changed

    def confirm(self) -> dict[Resource, Got]:
        """Today's responses. Raises ChangedError unless they make the same page."""
        got: dict[Resource, Got] = {}
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            for batch in self._batches():
                each_of = pool.map if len(batch) > 1 else map
                for wanted, response in zip(batch, each_of(self._get, batch), strict=True):
                    self._compare(wanted, response)
                    got[wanted.resource] = response
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Closing the fetcher ends the rest.
        self._check_as_a_whole(got)
        return got

    def _batches(self) -> Iterator[list[_Wanted]]:
        """Those that can be fetched together, once the earlier batches are compared."""
        everything = list(_to_ask_for(self.earlier, self.cache_key))
        named = {name for each in everything for name in each.digest.names}
        together: list[_Wanted] = []
        for each in everything:
            name = name_in(each.resource.url)
            if name in named and name not in self.move.names:  # One of these may rename it.
                yield together
                together = []
            self.move.names.setdefault(name, name)
            # A response that sets cookies is fetched alone and in order, as later ones need them.
            if each.resource.type in SHARED_TYPES and not each.digest.cookies:
                together.append(each)
            else:
                yield [each]
        yield together

    def _get(self, wanted: _Wanted) -> Got:
        resource = wanted.resource
        headers = {name: self.move(value) for name, value in wanted.headers}
        return self.responses.get(
            self.fetcher, self.move(resource.url), resource.type, headers, self.task.url
        )

    def _compare(self, wanted: _Wanted, got: Got) -> None:
        resource, known, now = wanted.resource, wanted.digest, got.digest
        name = _name(resource, self.move(resource.url))
        if now.content == known.content:
            self.move.learn(known.names, known.names)
        elif not self.task.follows_changes:
            raise ChangedError(f"{name} has changed")
        elif known.shape and now.shape == known.shape:
            self.move.learn(known.names, now.names)
        else:
            self._compare_rules(wanted, got, name)
        if resource.type == "fetch" and now.headers != known.headers:
            raise ChangedError(f"the headers of {name} have changed")
        if self.cache_key.reads_cookies and now.cookies != known.cookies:
            raise ChangedError(f"{name} sets other cookies, which its scripts read")
        if self.minds_origin and self._may_use_address(resource, got):
            raise ChangedError("the site has moved, and the page may use its address")
        is_requeried = "?" in resource.url and name_in(resource.url) in self.move.renames
        if is_requeried and (got.mentions("currentScript") or got.mentions("import.meta")):
            raise ChangedError(f"{name} has another query, which it may read")

    def _may_use_address(self, resource: Resource, got: Got) -> bool:
        if self.cache_key.reads_address or urls.host(self.move.old).encode() in got.body:
            return True
        if resource.type not in ("script", "document", "frame"):
            return False
        if self.task.follows_changes:
            return got.reads_address
        # A script can read `location` in ways that no pattern finds, so by default any one counts.
        return resource.type == "script" or got.has_scripts

    def _compare_rules(self, wanted: _Wanted, got: Got, name: str) -> None:
        """A stylesheet may have changed in rules that cannot match."""
        url, markup = wanted.resource.url, unpacked(self.cache_key.markup)
        stored = self.earlier.stylesheets.get(url)
        # preload/inputs.js tells a script's fetch of a stylesheet by these letters.
        if not (stored and "css" in url):
            raise ChangedError(f"{name} has changed")
        if not markup:
            raise ChangedError(f"{name} has changed, and any of its rules may matter")
        old = self.blobs.get(stored)
        if digest_of(got.status, got.headers, old, self.task.url).content != wanted.digest.content:
            raise ChangedError(f"{name} has changed")  # in its status or its headers
        before, after = (take_out_names(reaching(each, markup)) for each in (old, got.body))
        if before[0] != after[0]:
            raise ChangedError(f"{name} has changed in a rule that can reach it")
        self.move.learn(before[1], after[1])
        self.restyled.append(name)

    def _check_as_a_whole(self, got: dict[Resource, Got]) -> None:
        # preload/markup.js does not see into such shadow roots.
        if self.restyled and any(each.declares_shadow_roots for each in got.values()):
            raise ChangedError(f"{self.restyled[0]} has changed")
        known = zip(self.earlier.resources, self.cache_key.responses, strict=True)
        same = [
            got[x] for x, (_, old) in known if x in got and got[x].digest.content == old.content
        ]
        # A hash for `integrity` or in a policy may have been left behind by the file's change.
        stated = {each for response in got.values() for each in response.stated_hashes}
        if len(same) < len(got) and stated and stated - {x for each in same for x in each.hashes}:
            raise ChangedError("it checks a hash, which may be of something that has changed")
        if self.move.renames:
            assert self.earlier.text
            check_renames(
                self.move,
                self.earlier,
                self.blobs.get(self.earlier.text).decode(),
                list(got.values()),
                knows_all_loads=not self.task.options.route.blocked,
            )


def _to_ask_for(earlier: Capture, cache_key: CacheKey) -> Iterator[_Wanted]:
    for resource, (request, digest) in zip(earlier.resources, cache_key.responses, strict=True):
        if digest.content == Digest.SENT and resource.type == "other":
            continue  # A beacon: nobody reads its answer.
        name, status = _name(resource, resource.url), resource.status or 0
        # A page may show an error's body, which is in no digest.
        may_show = status >= 400 and resource.type not in SHARED_TYPES
        if digest.content != Digest.SENT and (
            may_show or (resource.error and digest.content != Digest.NONE)
        ):
            raise ChangedError(f"{name} failed in the earlier run")
        if reason := _UNCHECKABLE.get(digest.content):
            raise ChangedError(reason.format(name))
        yield _Wanted(resource, cache_key.requests[request], digest)


def _name(resource: Resource, url: str) -> str:
    return "its HTML" if resource.type == "document" else url
