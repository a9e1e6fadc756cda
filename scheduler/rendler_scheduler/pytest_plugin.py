"""The fixture `rendler_check`. Every pytest run loads this, so it imports Rendler only on use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from rendler_scheduler.api import Check

_WRITTEN = "rendler-baseline"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rendler")
    group.addoption(
        "--rendler-update",
        action="store_true",
        help="Write the baselines of rendler_check, in place of checking against them.",
    )
    group.addoption(
        "--rendler-failures",
        metavar="DIR",
        help="Where the pictures of failed checks go. Default: rendler-failures/ in the rootdir.",
    )


@pytest.fixture
def rendler_check(request: pytest.FixtureRequest) -> Iterator["Check"]:
    """Checks the page that Playwright or Selenium has open against a baseline beside the test.

    rendler_check(page_or_driver, name=None, mask=None, hide=None, ignore=None, timeout=10)
    """
    from rendler_scheduler.api.checking import Check, file_name

    config, (module, _, name) = request.config, request.node.nodeid.partition("::")
    test, given = file_name(name.replace("::", ".")), config.getoption("rendler_failures")
    failures = (
        config.invocation_params.dir / given if given else config.rootpath / "rendler-failures"
    )
    check = Check(
        request.path.parent / "rendler-baselines" / request.path.stem / test,
        failures / file_name(module.removesuffix(".py").replace("/", ".")) / test,
        updates=config.getoption("rendler_update"),
    )
    yield check
    # A report's properties also come back from the workers of pytest-xdist.
    request.node.user_properties += [(_WRITTEN, str(each)) for each in check.written]


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    if not terminalreporter.config.getoption("rendler_update"):
        return
    reports = (each for group in terminalreporter.stats.values() for each in group)
    properties = (each for x in reports for each in getattr(x, "user_properties", ()))
    written = sorted({path for name, path in properties if name == _WRITTEN})
    terminalreporter.section(f"Baselines that Rendler wrote: {len(written)}")
    for path in written:
        terminalreporter.line(path)
