import subprocess
import sys

import pytest

from rendler_executors.mesos.scratch import make_scratch

KILLED = """
import os, pathlib, sys
from rendler_executors.mesos.scratch import make_scratch
(make_scratch(pathlib.Path(sys.argv[1])) / "cookies.sqlite").touch()
os.kill(os.getpid(), 9)
"""


@pytest.mark.slow
def test_a_killed_executors_folder_is_removed_by_the_next_and_no_other_is(tmp_path):
    in_use = make_scratch(tmp_path)
    (unrelated := tmp_path / "rendler-scratch-notes").mkdir()
    (link := tmp_path / f"rendler-scratch-{'0' * 16}").symlink_to(unrelated)
    subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=False)
    assert list(tmp_path.glob("*/cookies.sqlite"))
    new = make_scratch(tmp_path)
    assert set(tmp_path.iterdir()) == {in_use, unrelated, link, new}
    assert new.stat().st_mode & 0o077 == 0
