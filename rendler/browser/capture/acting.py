"""Doing a state's steps on a loaded page, with real input."""

import contextlib
import json
import time
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rendler.browser.capture.settle import Settler, command
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.input import Pointer, strokes_of
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import parts, script
from rendler.model.approvals import digest
from rendler.model.keys import Key, key_of, keys_of
from rendler.model.plan import RenderOptions
from rendler.model.reasons import Explanation, Why
from rendler.model.states import Acted, Action, Control, State, Step, Target
from rendler.model.views import Viewport
from rendler.web.account_links import ACTING_BUTTON, HARMFUL_BUTTON

_T = TypeVar("_T")
_READING = ("tree", "fixed", "restyle", "names")
_PARTS = ("shown", "labels", "toggles", "hovers", "guesses", "controls", "aim", "fields")
_NOUNS = {"a": "link", "button": "button", "summary": "summary", "input": "field", "select": "list"}
_STEP = 500  # ms of the page's clock after a step: enough for an animation, too little for a toast
_EXPLORED = 1500  # ms after the last one, and for what scrolling to a control sets off
_WAITS = (Action.WAIT, Action.WAIT_FOR)
_POLL_SECONDS, _ANSWER_SECONDS = 0.05, 30


class _Patience(NamedTuple):
    """How long a step waits for its element."""

    milliseconds: int  # of the page's clock
    seconds: float  # and then of real time


_USUAL, _FOR_A_CONTROL = _Patience(10_000, 1), _Patience(4 * _STEP, 0)


class _Prepared(Struct, frozen=True):
    """What `prepare` of scripts/states/commands.js says."""

    problem: str | None = None
    cover: str = ""
    tag: str = ""
    label: str = ""
    point: tuple[int, int] | None = None
    may_expand: bool = False  # when the pointer comes, so that a click would close it again
    is_done: bool = False  # so nothing is to be typed


class Actor:
    def __init__(self, session: Session, options: RenderOptions, viewport: Viewport) -> None:
        self._session, self._options = session, options
        names = {"harmful": HARMFUL_BUTTON, "acting": ACTING_BUTTON}
        self._settings = json.dumps({"hide": options.hide, "mask": options.mask, **names})
        self._corner = Pointer(viewport.width - 1, viewport.height - 1)
        self._pointer: Pointer | None = None  # once a step has moved it

    def prepare_tab(self) -> None:
        """The pointer rests where the tab's last state has left it."""
        if self._options.has_steps and not self._session.has_touch:
            self._session.point(self._corner)

    def controls(self) -> tuple[Control, ...]:
        """Those of the page or, after steps, of what the last has disclosed."""
        found = self._ask("controls", list[Control])
        return tuple(replace(each, key=digest(each.key)) for each in found)

    def perform(self, state: State, settler: Settler) -> Acted:
        """It stops at a step that fails. Its boxes are known only once the page is read."""
        session, document = self._session, self._session.traffic.document
        command(session, "holdScroll")
        if not state.is_explored:
            self._ask("begin", type(None))
            return self._all_steps(state, settler)
        guard = session.make_read_only()
        session.evaluate(script("states/guard.js"), isolated=False)
        acted = self._all_steps(state, settler)
        if document is None:
            return acted
        session.traffic.stay_on(document)
        return replace(acted, refused=guard.has_kept_in(document.url))

    def _all_steps(self, state: State, settler: Settler) -> Acted:
        targets: list[Target] = []
        for step in state.steps:
            if isinstance(done := self._do(step, settler, is_first=not targets), Explanation):
                return Acted(tuple(targets), *done)
            targets.append(done)
        # What a step has waited for may not last. And --explore need not pay for a whole clock.
        if state.is_explored and settler.has_timers:
            settler.settle(milliseconds=0 if settler.shows_loading() else _EXPLORED)
        elif state.steps and settler.has_timers and state.steps[-1].action not in _WAITS:
            settler.settle()
        self._rest_pointer(state)
        if state.element:
            found = self._await({"action": "capture", "target": state.element}, settler, _USUAL)
            if failure := _failure(found):
                return Acted(tuple(targets), *failure)
            targets.append(_target(found))
        return Acted(tuple(targets))

    def _rest_pointer(self, state: State) -> None:
        """Browsers differ on hovering what a click has by chance brought under it."""
        if self._pointer is None:
            return
        if any(step.action is Action.HOVER for step in state.steps):
            return
        if self._ask("isOverTarget", bool, self._pointer[:2]):
            return
        self._pointer = self._corner
        command(self._session, "mute", isMuted=True)
        self._session.point(self._pointer)
        command(self._session, "mute", isMuted=False)

    def release(self) -> None:
        """What has appeared stays as it is, and nothing else is hovered from now on."""
        self._ask("release", type(None))
        if self._pointer:
            self._session.point(self._pointer)

    def _do(self, step: Step, settler: Settler, *, is_first: bool) -> Target | Explanation:
        found = _Prepared()
        if step.action is Action.PRESS:
            self._press(keys_of(str(step.target)))
        elif step.action is Action.WAIT:
            with settler.in_real_time():
                self._session.connection.listen(float(str(step.target)))
        elif isinstance(step.target, float):
            self._ask("scrollTo", type(None), step.target)
        else:
            given, patience = msgspec.to_builtins(step) | {"text": step.text}, _USUAL
            if isinstance(step.target, Control):
                given["is_first_control"], patience = is_first, _FOR_A_CONTROL
            elif step.action is Action.WAIT_FOR:
                patience = _USUAL._replace(seconds=self._options.timeout)
            if failure := _failure(found := self._await(given, settler, patience), step.text):
                return failure
            self._give_input(step, found)
        settler.settle(milliseconds=_STEP)
        return _target(found)

    def _give_input(self, step: Step, found: _Prepared) -> None:
        session = self._session
        if found.point:
            pointer = Pointer(*found.point, clicks=step.action is Action.CLICK)
            if not (pointer.clicks and session.has_touch):
                self._pointer = Pointer(*found.point)
                if pointer.clicks and found.may_expand:
                    session.point(self._pointer)
                    pointer = pointer._replace(clicks=not self._ask("isExpanded", bool))
            session.point(pointer)
        elif step.action is Action.FILL and not found.is_done:
            self._press(*([key_of(each)] for each in step.text or ["Backspace"]))

    def _press(self, *chords: Sequence[Key]) -> None:
        self._session.connection.allow(_ANSWER_SECONDS + len(chords))
        self._session.press([stroke for chord in chords for stroke in strokes_of(chord)])

    def _await(self, step: dict[str, object], settler: Settler, patience: _Patience) -> _Prepared:
        """Until the step can be done, the page's timers run, and then its clock in real time."""
        found, waited = self._prepare(step), 0
        while (
            found.problem and (settler.has_timers or not waited) and waited < patience.milliseconds
        ):
            has_scrolled = found.problem == "moving" and step.get("is_first_control")
            settler.settle(milliseconds=_EXPLORED if has_scrolled else _STEP)
            found, waited = self._prepare(step), waited + _STEP
        if found.problem and patience.seconds:
            give_up_at = time.monotonic() + patience.seconds
            with settler.in_real_time():
                while found.problem and time.monotonic() < give_up_at:
                    self._session.connection.listen(_POLL_SECONDS)
                    found = self._prepare(step)
        return found

    def _prepare(self, step: dict[str, object]) -> _Prepared:
        with contextlib.suppress(CommandError):  # The document was replaced while we looked.
            return self._ask("prepare", _Prepared, step)
        return _Prepared("absent")

    def _ask(self, name: str, answer: type[_T], given: object = None) -> _T:
        """A step may have replaced the document, so each call can set the commands up."""
        scripts = f"{parts('read', *_READING)}, {parts('states', *_PARTS)}"
        setup = f"({script('states/commands.js')})({scripts}, {self._settings})"
        call = f"(globalThis.rendlerActing ??= {setup}).ask(...{json.dumps([name, given])})"
        self._session.connection.allow(_ANSWER_SECONDS)
        return msgspec.json.decode(self._session.evaluate(call, isolated=True), type=answer)


def _target(found: _Prepared) -> Target:
    return Target(_NOUNS.get(found.tag, "element"), found.label)


def _failure(found: _Prepared, text: str = "") -> Explanation | None:
    if not found.problem:
        return None
    why = Why[f"TARGET_{found.problem.upper().replace('-', '_')}"]
    return why(text=text) if why is Why.TARGET_LACKS_OPTION else why(detail=found.cover)
