"""A state: a page after steps such as a click. It is captured and judged like a page."""

from enum import StrEnum

from msgspec import Struct

from rendler.model.reasons import Explanation, Reason
from rendler.model.views import Box

MAX_STATES = 30  # that --explore makes of one page


class Action(StrEnum):
    """The value is a step's key in rendler.toml."""

    CLICK = "click"
    HOVER = "hover"
    FOCUS = "focus"
    FILL = "fill"
    SELECT = "select"
    PRESS = "press"
    SCROLL = "scroll"
    WAIT = "wait"
    WAIT_FOR = "wait-for"


class Control(Struct, frozen=True, omit_defaults=True):
    """An element that seems to disclose something."""

    label: str
    nth: int  # among the controls with this label, from 0
    tag: str
    path: str  # its place in the document
    action: Action
    key: str = ""  # equal wherever it is the same control with the same content, on any page
    is_guess: bool = False  # Nothing in its markup says that it discloses anything.
    has_stored_state: bool = False  # in the earlier run that is the reference
    has_other_labels: bool = False  # in other views, where it is then found by its path

    def state_name(self, within: "State | None") -> str:
        name = f"{self.label} {self.nth + 1}" if self.nth else self.label
        return f"{within.name} > {name}" if within else name


class Step(Struct, frozen=True, omit_defaults=True):
    action: Action
    target: str | float | Control  # a selector, a key, seconds or pixels
    text: str = ""  # to type, or of the option to select

    def __str__(self) -> str:
        if isinstance(self.target, Control):
            return f"{self.action} {self.target.label}"
        return f"{self.action} {self.target:{'' if isinstance(self.target, str) else 'g'}}"


class State(Struct, frozen=True, omit_defaults=True):
    name: str
    steps: tuple[Step, ...] = ()
    element: str | None = None  # a selector, if only that element is captured
    settings: tuple[str, ...] | None = None  # of the views that it is limited to
    known_groups: tuple[str, ...] = ()  # of the findings that its page has without it
    key: str = ""  # of its control, by which --explore makes it only once

    @property
    def is_explored(self) -> bool:
        return any(isinstance(step.target, Control) for step in self.steps)

    def step_name(self, index: int) -> str:
        """Finding its `element` is the last one."""
        return str(self.steps[index]) if index < len(self.steps) else f"capture {self.element}"


class NamedState(Struct, frozen=True):
    """A [[state]] of rendler.toml."""

    state: State
    pages: str = ""  # a pattern to find in the URL's path
    viewports: tuple[str, ...] = ()


class Target(Struct, frozen=True):
    """The element that a step has acted on."""

    noun: str = "page"
    label: str = ""


class Acted(Struct, frozen=True, omit_defaults=True):
    """What came of a state's steps in one capture."""

    targets: tuple[Target, ...] = ()  # one for each step that was done
    problem: str | None = None  # with the next step, as in "is disabled"
    why: Reason | None = None
    has_opened: bool = False  # whether anything has appeared
    boxes: tuple[Box, ...] = ()  # of that, and of the targets
    refused: bool = False  # whether --explore has kept in a request that the page may need

    @property
    def failure(self) -> Explanation | None:
        return Explanation.of(self.problem, self.why) if self.problem else None


def with_state(page: str, state: str | None) -> str:
    """What a state is called, given its page's name or URL."""
    return f"{page} [{state}]" if state else page
