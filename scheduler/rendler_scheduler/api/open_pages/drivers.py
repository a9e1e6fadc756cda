"""The little that capturing needs of Playwright and Selenium. Neither is imported unless in use."""

import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from rendler.browser.drivers.connection import CommandError
from rendler.common.errors import InputError
from rendler_scheduler.api.open_pages.scripts import function

if TYPE_CHECKING:
    from playwright.sync_api import Page
    from selenium.webdriver.remote.webdriver import WebDriver

OpenPage: TypeAlias = "Page | WebDriver"


class Driver(Protocol):
    """A frame is what `frame_of` gives, or None for the page itself."""

    name: str  # of the browser
    version: str

    def in_use(self) -> contextlib.AbstractContextManager[None]:
        """Around all other calls. Afterwards the user's own commands go where they went before."""

    def evaluate(self, expression: str, frame: Any) -> str:
        """The string that it gives or promises. This and the next two raise CommandError."""

    def frame_of(self, expression: str, parent: Any) -> Any: ...

    def screen(self) -> bytes:
        """A PNG of what the window shows."""


def driver_of(page: object) -> Driver:
    if (playwright := sys.modules.get("playwright.sync_api")) and isinstance(page, playwright.Page):
        return _Playwright(page, playwright.Error)
    if (playwright := sys.modules.get("playwright.async_api")) and isinstance(
        page, playwright.Page
    ):
        raise InputError(
            "Playwright's async API is not supported. Give a page of playwright.sync_api, or "
            "compare the bytes of `await page.screenshot()` with rendler.compare."
        )
    page = getattr(page, "wrapped_driver", page)  # of an EventFiringWebDriver
    selenium = sys.modules.get("selenium.webdriver.remote.webdriver")
    if selenium and isinstance(page, selenium.WebDriver):
        return _Selenium(page, sys.modules["selenium.common.exceptions"].WebDriverException)
    raise InputError(
        f"A {type(page).__name__} cannot be captured. "
        "Give a Page of playwright.sync_api, or a WebDriver of Selenium."
    )


@contextlib.contextmanager
def _refusals(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        raise CommandError(str(error).removeprefix("Message: ").partition("\n")[0]) from error


class _Playwright:
    def __init__(self, page: "Page", error: type[Exception]) -> None:
        self._page, self._error = page, error
        browser = page.context.browser  # Older versions give none for a persistent context.
        self.name = browser.browser_type.name if browser else "browser"
        self.version = browser.version if browser else ""

    def in_use(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def evaluate(self, expression: str, frame: Any) -> str:
        with _refusals(self._error):
            return str((frame or self._page).evaluate(f"() => ({expression}\n)"))

    def frame_of(self, expression: str, parent: Any) -> Any:
        with _refusals(self._error):
            element = (parent or self._page).evaluate_handle(expression).as_element()
            if frame := element and element.content_frame():
                return frame
        raise CommandError("The frame is gone.")

    def screen(self) -> bytes:
        with _refusals(self._error):
            return self._page.screenshot(caret="initial")


class _Selenium:
    """A frame is the elements that lead to it."""

    def __init__(self, driver: "WebDriver", error: type[Exception]) -> None:
        self._driver, self._error = driver, error
        self.name = str(driver.capabilities.get("browserName", "browser"))
        self.version = str(driver.capabilities.get("browserVersion", ""))
        self._frame: tuple[Any, ...] | None = None

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        with _refusals(self._error):
            users = tuple(self._driver.execute_script(f"return {function('frame-path')}()"))
        self._frame = users
        if -1 in users:
            raise InputError("The driver is in a shadow root's frame. Switch out of it first.")
        try:
            yield
        finally:
            with _refusals(self._error):
                self._enter(users)

    def evaluate(self, expression: str, frame: Any) -> str:
        return str(self._run(expression, frame))

    def frame_of(self, expression: str, parent: Any) -> Any:
        return (*(parent or ()), self._run(expression, parent))

    def screen(self) -> bytes:
        with _refusals(self._error):
            return self._driver.get_screenshot_as_png()

    def _run(self, expression: str, frame: Any) -> Any:
        with _refusals(self._error):
            self._enter(frame or ())
            return self._driver.execute_script(f"return ({expression}\n)")

    def _enter(self, frame: tuple[Any, ...]) -> None:
        if frame != self._frame:
            self._frame = None
            self._driver.switch_to.default_content()
            for each in frame:
                self._driver.switch_to.frame(each)
            self._frame = frame
