"""The page that a --login script drives. docs/logins.md is its manual."""

import contextlib
import json
import time
from typing import Any

from rendler.auth.login import Login
from rendler.browser.capture.preparing import await_element
from rendler.browser.capture.settle import Settler
from rendler.browser.drivers.connection import CommandError
from rendler.browser.drivers.session import Session
from rendler.browser.scripts import script
from rendler.common.errors import PageError
from rendler.model.plan import RenderOptions
from rendler.web import urls


class LoginPage:
    def __init__(self, session: Session, site: str, timeout: float) -> None:
        self._session, self._site, self._timeout = session, site, timeout
        self._settler = Settler(session, site, RenderOptions(timeout))
        self._storage = Login()

    @property
    def url(self) -> str:
        return str(self.evaluate("location.href"))

    def goto(self, url: str) -> None:
        if (target := urls.canonical(url, self._site or None)) is None:
            raise PageError("goto needs an http(s) URL, or a path.")
        self.storage()
        self._begin_step()
        self._session.navigate(target)
        self._settle()
        if (document := self._session.traffic.document) and document.error:
            raise PageError(f"{urls.origin(target)} does not answer: {document.error}.")

    def wait_for(self, selector: str) -> None:
        if not await_element(self._session, selector, self._begin_step()):
            raise PageError(f"Nothing that matches {selector} appeared.")

    def fill(self, selector: str, text: str) -> None:
        self.wait_for(selector)
        self.evaluate(f"({script('fill.js')})({json.dumps(selector)}, {json.dumps(text)})")

    def click(self, selector: str) -> None:
        self.wait_for(selector)
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        shown = f"{matches}.find(each => each.getClientRects().length)"
        # The command must be answered before the click replaces the document.
        self.evaluate(f"void setTimeout(() => {shown}.click())")
        self._session.connection.listen(0.2)
        self._settle()

    def evaluate(self, expression: str) -> Any:
        self._begin_step()
        as_json = f"Promise.resolve({expression}\n).then(x => JSON.stringify(x ?? null))"
        return json.loads(self._session.evaluate(as_json, isolated=False))

    def storage(self) -> Login:
        """What this page's origin has stored, and each that `goto` has left."""
        try:
            address, stored = self.evaluate(f"({script('read-storage.js')})()")
        except CommandError:  # A blank page or an error page has none.
            return self._storage
        if url := urls.canonical(address):
            found: dict[str, Any] = {name: {urls.origin(url): x} for name, x in stored.items() if x}
            self._storage = self._storage.with_storage_of(Login(**found))
        return self._storage

    def _settle(self) -> None:
        with contextlib.suppress(TimeoutError):  # The next step has its own reason to give.
            self._settler.settle()

    def _begin_step(self) -> float:
        """The step's deadline. The browser's is later, so that the step's own error comes first."""
        self._session.connection.allow(2 * self._timeout)
        return time.monotonic() + self._timeout
