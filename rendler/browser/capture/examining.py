"""Examining a loaded page for faults of its own."""

import contextlib
from dataclasses import replace

import msgspec

from rendler.browser.capture.reading import Reading
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.faults.evidence import Evidence, Head
from rendler.browser.faults.examiner import Examiner
from rendler.browser.faults.proofs import possible_in
from rendler.model.captures import ScriptError
from rendler.model.plan import RenderOptions

_SCRIPT_ERRORS = "window.__rendlerScriptErrors ?? '[]'"


def examine(
    session: Session, options: RenderOptions, width: int, png: bytes, reading: Reading
) -> Evidence:
    """After its screenshot. Of a state, only what has appeared is examined."""
    examiner = Examiner(session, options, is_part=reading.window is not None)
    suspects = examiner.scan().suspects if reading.appeared or not options.state else []
    proofs = [
        replace(x, box=x.box._replace(x=x.box.x + reading.left, y=x.box.y - reading.top))
        for x in examiner.prove(possible_in(png, reading.left, suspects), width)
    ]
    return with_signs(Evidence((width, width), proofs, examiner.is_whole), session, examiner)


def with_signs(evidence: Evidence, session: Session, examiner: Examiner) -> Evidence:
    """With what does not depend on the width: the page's head, and how its scripts have fared."""
    evidence.head = examiner.ask("head", Head)
    evidence.html_answers = session.traffic.html_answers()
    if session.runs_scripts:
        with contextlib.suppress(CommandError):  # A page can break what this needs.
            errors = session.evaluate(_SCRIPT_ERRORS, isolated=False)
            evidence.script_errors = msgspec.json.decode(errors, type=tuple[ScriptError, ...])
    lacks_a_script = any(x.failed and x.type == "script" for x in session.traffic.resources())
    if evidence.script_errors or lacks_a_script:
        evidence.unfinished_sign = examiner.ask("unfinishedSign", str)
    return evidence
