"""Examining a page that is loaded once at every width, by resizing its window."""

import time
from dataclasses import replace

from rendler.browser.capture.examining import with_signs
from rendler.browser.capture.settle import Settler, command
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.faults.evidence import Evidence, Proof, Scan
from rendler.browser.faults.examiner import Examiner
from rendler.browser.faults.widths import Samples, Stretch, visits
from rendler.model.plan import RenderOptions
from rendler.model.views import LINT_WIDTHS, Viewport

# Those of Bootstrap, Tailwind and Material, for a stylesheet that cannot be read.
_USUAL_QUERIES = (480, 575, 599, 600, 639, 767, 768, 899, 991, 1023, 1024, 1199, 1279, 1399)
_TIMEOUTS = 2  # times --timeout, for all of a sweep


def first_viewport(viewport: Viewport, options: RenderOptions) -> Viewport:
    """To load the page at. What scripts size once in a narrow window never overflows."""
    is_prepared = options.wait_for or options.script  # for the size that the user has in mind
    return viewport if is_prepared else Viewport(LINT_WIDTHS[0], viewport.height)


class _OutOfTimeError(Exception):
    pass


class Sweep:
    def __init__(
        self, session: Session, url: str, viewport: Viewport, options: RenderOptions
    ) -> None:
        self._session, self._viewport, self._options = session, viewport, options
        self._settler = Settler(session, url, options)
        self._examiner = Examiner(session, options, keeps_screens=True)
        self._give_up_at = time.monotonic() + _TIMEOUTS * options.timeout
        self._proofs: list[Proof] = []

    def run(self) -> Evidence:
        """It leaves the window at the viewport's size."""
        document, is_whole = self._session.traffic.document, False
        try:
            self._find_proofs()
            is_whole = self._examiner.is_whole
        except _OutOfTimeError:
            pass
        except CommandError:
            if self._session.traffic.document is document:
                raise
            self._examiner = Examiner(self._session, self._options)  # It reloads when resized.
        self._resize(self._viewport.width)
        evidence = Evidence((LINT_WIDTHS[0], LINT_WIDTHS[-1]), self._proofs, is_whole)
        return with_signs(evidence, self._session, self._examiner)

    def _find_proofs(self) -> None:
        """Only a fault that is proved is worth the bisection of its range."""
        samples = Samples(self._scan_at)
        samples.take(self._queried_widths())
        stretches: list[Stretch] = []
        for width, some in visits(samples.stretches()).items():
            by_key = {each.key: each for each in some}
            for proof in self._prove_at(width, set(by_key)):
                self._proofs.append(proof)
                stretches.append(by_key[proof.suspect.key])
        for at, stretch in enumerate(stretches):
            self._proofs[at] = replace(self._proofs[at], widths=samples.range_of(stretch))

    def _prove_at(self, width: int, keys: set[str]) -> list[Proof]:
        self._check_time()
        self._resize(width)
        self._settler.settle()  # The page may only have been slow to follow the window.
        suspects = [each for each in self._examiner.scan().suspects if each.key in keys]
        # Scrolling to a suspect must not make a header stick, or start an animation.
        command(self._session, "mute", isMuted=True)
        proofs = self._examiner.prove(suspects, width)
        command(self._session, "mute", isMuted=False)
        return proofs

    def _queried_widths(self) -> list[int]:
        ask = self._examiner.ask
        texts = list(map(self._session.stylesheet, ask("unreadStylesheets", list[str])))
        widths = ask("queriedWidths", list[int], list(filter(None, texts)))
        return [*widths, *(_USUAL_QUERIES if None in texts else ())]

    def _scan_at(self, width: int) -> Scan:
        self._check_time()
        self._resize(width)
        return self._examiner.scan()

    def _check_time(self) -> None:
        if time.monotonic() > self._give_up_at:
            raise _OutOfTimeError

    def _resize(self, width: int) -> None:
        session = self._session
        requests = session.traffic.watch()
        known = len(requests())
        session.connection.allow(self._options.timeout)
        session.resize(Viewport(width, self._viewport.height))
        command(session, "resized", width=width)
        if any(each.type != "fetch" for each in requests()[known:]):  # another `srcset`, say
            self._settler.settle()
