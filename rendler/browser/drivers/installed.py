"""Choosing among the browsers on this machine."""

import contextlib
import ctypes.util
import functools
import itertools
import re
import shutil
import subprocess
from pathlib import Path

from rendler.browser.drivers import locations, sandbox, versions
from rendler.common.errors import InputError, RendlerError
from rendler.common.wording import printable, shorten
from rendler.model.views import Browser, BrowserType

NAMES = {
    BrowserType.CHROMIUM: "Chromium",
    BrowserType.FIREFOX: "Firefox",
    BrowserType.WEBKIT: "WebKit",
}
_VERSION_SECONDS = 30


def find(type_: BrowserType) -> str | None:
    """The best that can be used. If none can, the best all the same, whose use then says why."""
    if type_ is BrowserType.WEBKIT:
        return ctypes.util.find_library("webkit2gtk-4.1") if shutil.which("Xvfb") else None
    programs = locations.programs(type_)
    if len(programs) < 2:
        return next(iter(programs), None)
    fit = (each for each in programs if not why_unfit(type_, each))
    usable = (each for each in programs if not why_unusable(type_, each))
    return next(itertools.chain(usable, fit, programs))


def program_of(browser: Browser) -> str:
    """For WebKit it is a library, and for a Grid a URL."""
    if browser.engine is BrowserType.GRID and browser.path:
        return browser.path
    program = shutil.which(browser.path) if browser.path else find(browser.engine)
    if program is None:
        name = browser.path or NAMES[browser.engine]
        raise RendlerError(f"{name} is not installed. `rendler doctor` says how to get a browser.")
    if browser.engine is BrowserType.WEBKIT:
        return program
    if why := versions.why_too_old(browser.engine, version_line(program)):
        raise RendlerError(f"{program} is too old: {why}")
    return str(Path(program).absolute())


def forget() -> None:
    """What the programs have said, since others are installed now."""
    _ask_version.cache_clear()
    _lacks_sandbox.cache_clear()


def why_unfit(type_: BrowserType, program: str) -> str | None:
    """Going by its --version."""
    version, complaint = _ask_version(program)
    return complaint or versions.why_too_old(type_, version)


def why_unusable(type_: BrowserType, program: str) -> str | None:
    """Only for a lasting reason, so that all of a run's processes choose the same program."""
    if why := why_unfit(type_, program):
        return why
    if type_ is BrowserType.CHROMIUM and not sandbox.why_off() and _lacks_sandbox(program):
        return sandbox.advice()
    return None


@functools.cache
def _lacks_sandbox(program: str) -> bool:
    """That depends on the kernel, on AppArmor's rules for its path and on a setuid helper."""
    # Few commands come here, and these imports take long.
    from rendler.browser.drivers.chromium import Chromium
    from rendler.browser.drivers.session import BrowserStartError
    from rendler.model.plan import RenderOptions
    from rendler.net.proxy import Proxy
    from rendler.net.upstream import Nowhere

    with contextlib.closing(Proxy(Nowhere())) as proxy:
        try:
            Chromium(str(Path(program).absolute()), proxy, RenderOptions()).close()
        except BrowserStartError as error:
            return sandbox.advice() in str(error)
    return False


def version_line(program: str) -> str:
    return _ask_version(program)[0]


@functools.cache
def _ask_version(program: str) -> tuple[str, str | None]:
    """The answer to --version, or else what is wrong, such as a missing library."""
    try:
        process = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_VERSION_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "", None
    except OSError as error:
        return "", f"it cannot be run: {error.strerror}."
    if process.returncode:
        last = printable(process.stderr.strip().rpartition("\n")[2]) or "it printed nothing"
        return "", f"its --version fails: {shorten(last, 300)}"
    return process.stdout.strip().rpartition("\n")[2], None


def type_of(program: str) -> BrowserType:
    version, complaint = _ask_version(program)
    if complaint:
        raise InputError(f"{program} cannot be used: {complaint}")
    if type_ := _type_in(version):
        return type_
    raise InputError(f"{program} is neither Chromium nor Firefox, going by its --version.")


def type_named_in(path: str) -> BrowserType:
    """For a program that only other machines have."""
    if type_ := _type_in(path):
        return type_
    raise InputError(f"{path} is not on this machine, so it must have firefox or chrom in it.")


def _type_in(text: str) -> BrowserType | None:
    if "firefox" in text.lower():
        return BrowserType.FIREFOX
    return BrowserType.CHROMIUM if re.search("chrom|edge", text.lower()) else None
