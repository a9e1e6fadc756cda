import re

import pytest

from rendler.common.errors import InputError
from rendler.model.states import Action, Step
from rendler_scheduler.cli.main import rendler

GOOD = """
[[state]]
name = "menu"
pages = "^/shop/"
viewport = ["mobile", "iphone-15"]
steps = [{click = "a"}, {fill = "#n", text = 7}, {press = "Shift+Tab"}, {wait = 1}, {scroll = 300}]
"""
BAD = {
    'steps = [{click = "a"}]': "each needs a name",
    'name = "m"': "“m”: it needs an element, or steps",
    'name = "m"\nstep = []': "step is not known. Write steps",
    'name = "m"\nsteps = ["click a"]': "step 1: write it as a table",
    'name = "m"\nsteps = [{hover = "a"}, {clik = "a"}]': "step 2: clik is not known. Write click",
    'name = "m"\nsteps = [{click = "a", hover = "b"}]': "exactly one of click, hover",
    'name = "m"\nsteps = [{click = "a["}]': "that is not a CSS selector",
    'name = "m"\nsteps = [{fill = "a"}]': "fill takes one `text`",
    'name = "m"\nsteps = [{press = "Entre"}]': "give a character or a key",
    'name = "m"\nsteps = [{wait = ".open"}]': "For an element, use wait-for",
    'name = "m"\nelement = "a"\npages = "("': "pages = “(”",
    'name = "m"\nelement = "a"\nviewport = "phone"': "give WIDTHxHEIGHT",
}


def states_in(tmp_path, text):
    (file := tmp_path / "rendler.toml").write_text(text)
    with rendler.make_context("rendler", ["run"]) as root:
        run = rendler.get_command(root, "run")
        return run.make_context("run", ["--config", str(file)], root).params["state"]


def test_a_state_is_read_with_its_steps(tmp_path):
    (named,) = states_in(tmp_path, GOOD)
    assert (named.pages, named.viewports) == ("^/shop/", ("390x844", "iphone-15"))
    assert named.state.steps[1::2] == (Step(Action.FILL, "#n", "7"), Step(Action.WAIT, 1.0))


@pytest.mark.parametrize("table", BAD, ids=BAD.values())
def test_a_wrong_state_is_refused_with_its_file_and_the_cause(tmp_path, table):
    with pytest.raises(InputError, match=f"rendler.toml: state: .*{re.escape(BAD[table])}"):
        states_in(tmp_path, f"[[state]]\n{table}")
