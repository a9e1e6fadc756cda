"""Examining a loaded page for faults of its own: at its width, or at every width."""

import contextlib
import time
from dataclasses import replace

import msgspec

from rendler.browser.capture.settle import Settler, command
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.faults.evidence import Evidence, Head, Scan
from rendler.browser.faults.examiner import Examiner
from rendler.browser.faults.proofs import possible_in
from rendler.browser.faults.widths import Samples, visits
from rendler.model.captures import ScriptError
from rendler.model.plan import RenderOptions
from rendler.model.views import LINT_WIDTHS, Viewport

# Those of Bootstrap, Tailwind and Material, for a stylesheet that cannot be read.
_USUAL_QUERIES = (480, 575, 599, 600, 639, 767, 768, 899, 991, 1023, 1024, 1199, 1279, 1399)
_SWEEP_TIMEOUTS = 2  # of the options' own
_SCRIPT_ERRORS = "window.__rendlerScriptErrors ?? '[]'"


def examine(
    session: Session, options: RenderOptions, width: int, png: bytes, left: int
) -> Evidence:
    """After its screenshot, whose first screen begins at `left`."""
    examiner = Examiner(session, options)
    proofs = examiner.prove(possible_in(png, left, examiner.scan().suspects), width)
    proofs = [replace(each, box=each.box._replace(x=each.box.x + left)) for each in proofs]
    return _with_signs(Evidence((width, width), proofs, examiner.is_whole), session, examiner)


def first_viewport(viewport: Viewport, options: RenderOptions) -> Viewport:
    """For a sweep to load a page at. What scripts size once in a narrow window never overflows."""
    is_prepared = options.wait_for or options.script  # for the size that the user has in mind
    return viewport if is_prepared else Viewport(LINT_WIDTHS[0], viewport.height)


class _OutOfTimeError(Exception):
    pass


class Sweep:
    """It resizes the window of a page that was loaded once."""

    def __init__(
        self, session: Session, url: str, viewport: Viewport, options: RenderOptions
    ) -> None:
        self._session, self._viewport = session, viewport
        self._settler = Settler(session, url, options)
        self._examiner = Examiner(session, options)
        self._give_up_at = time.monotonic() + _SWEEP_TIMEOUTS * options.timeout

    def run(self) -> Evidence:
        """It leaves the window at the viewport's size."""
        examiner, samples = self._examiner, Samples(self._scan_at)
        evidence = Evidence((LINT_WIDTHS[0], LINT_WIDTHS[-1]))
        try:
            samples.take(self._queried_widths())
            for width, stretches in visits(samples.stretches()).items():
                keys = {each.key for each in stretches}
                scan = self._scan_at(
                    width, settles=True
                )  # The page may only have been slow to follow.
                suspects = (x for x in scan.suspects if x.key in keys)
                # Scrolling to a suspect must not make a header stick, or start an animation.
                command(self._session, "mute", isMuted=True)
                evidence.proofs += examiner.prove(suspects, width)
                command(self._session, "mute", isMuted=False)
            stretches = samples.stretches()
            for at, proof in enumerate(evidence.proofs):
                own = (x for x in stretches if x.key == proof.suspect.key)
                stretch = next(x for x in own if proof.width in x.worst)
                evidence.proofs[at] = replace(proof, widths=samples.range_of(stretch))
            evidence.is_whole = examiner.is_whole
        except _OutOfTimeError:
            evidence.is_whole = False
        self._resize(self._viewport.width)
        return _with_signs(evidence, self._session, examiner)

    def _queried_widths(self) -> list[int]:
        ask = self._examiner.ask
        texts = list(map(self._session.stylesheet, ask("unreadStylesheets", list[str])))
        widths = ask("queriedWidths", list[int], list(filter(None, texts)))
        return [*widths, *(_USUAL_QUERIES if None in texts else ())]

    def _scan_at(self, width: int, *, settles: bool = False) -> Scan:
        if time.monotonic() > self._give_up_at:
            raise _OutOfTimeError
        self._resize(width)
        if settles:
            self._settler.settle()
        return self._examiner.scan()

    def _resize(self, width: int) -> None:
        session = self._session
        requests = session.traffic.watch()
        known = len(requests())
        session.resize(Viewport(width, self._viewport.height))
        command(session, "resized", width=width)
        if any(each.type != "fetch" for each in requests()[known:]):  # another `srcset`, say
            self._settler.settle()


def _with_signs(evidence: Evidence, session: Session, examiner: Examiner) -> Evidence:
    evidence.head, evidence.html_answers = (
        examiner.ask("head", Head),
        session.traffic.html_answers(),
    )
    if session.runs_scripts:
        with contextlib.suppress(CommandError):  # A page can break what this needs.
            errors = session.evaluate(_SCRIPT_ERRORS, isolated=False)
            evidence.script_errors = msgspec.json.decode(errors, type=tuple[ScriptError, ...])
    lacks_a_script = any(x.failed and x.type == "script" for x in session.traffic.resources())
    if evidence.script_errors or lacks_a_script:
        evidence.unfinished_sign = examiner.ask("unfinishedSign", str)
    return evidence
