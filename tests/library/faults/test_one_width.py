import pytest

from tests.library.faults.pages import FAULTY, SOUND


@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_found_once_and_its_element_named(capture, name, engine):
    rule, body = FAULTY[name]
    faults = capture(body, engine).faults
    assert [(each.rule, each.selector.endswith("#it")) for each in faults] == [(rule, True)], [
        x.message + str(x.selector) for x in faults
    ]


@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
@pytest.mark.parametrize("name", SOUND)
def test_what_is_meant_is_no_fault(capture, name, engine):
    result = capture(SOUND[name], engine)
    assert [each.message for each in result.faults + result.minor_faults] == []
