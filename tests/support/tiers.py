"""The two tiers of tests, as a pytest plugin.

A test is `slow` if it needs a browser, a cluster or another program, or takes seconds. All others
are in the fast tier, which `--fast` selects. There, a test that starts or looks for a program
fails, so none can come to need one unnoticed.
"""

import shutil
import sys

import pytest

# A test that uses one of these, directly or through another fixture, needs no marker.
SLOW_FIXTURES = {
    *("renderers", "studio", "session", "session_of"),  # browsers
    *("cluster", "mesos", "dask", "empty_dask", "place", "s3"),
    *("rendler", "self_signed_site"),  # the command, and openssl
}
# https://docs.python.org/3/library/audit_events.html
_STARTS_A_PROGRAM = {"subprocess.Popen", "os.exec", "os.posix_spawn", "os.spawn", "os.system"}


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="Run only the tests that are not slow.")


@pytest.hookimpl(tryfirst=True)  # before `-m slow` selects
def pytest_collection_modifyitems(config, items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
    if config.getoption("fast"):
        config.hook.pytest_deselected(items=[x for x in items if x.get_closest_marker("slow")])
        items[:] = [x for x in items if not x.get_closest_marker("slow")]


@pytest.fixture(scope="session", autouse=True)
def _no_programs_in_the_fast_tier(pytestconfig):
    if not pytestconfig.getoption("fast"):
        yield
        return

    def refuse(program, *_, **__):
        # `except Exception` does not catch this.
        pytest.fail(f"A fast test must not need {program}. Mark it with @pytest.mark.slow.")

    def audit(event, arguments):
        if event in _STARTS_A_PROGRAM and shutil.which is refuse:  # A hook cannot be removed.
            refuse(arguments[0])

    sys.addaudithook(audit)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shutil, "which", refuse)
        yield
