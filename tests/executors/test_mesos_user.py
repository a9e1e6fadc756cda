import os
import subprocess
import sys

import pytest

BECOME = """
import os, pathlib, sys
from rendler_executors.mesos.user import become_owner_of
become_owner_of(pathlib.Path(sys.argv[1]))
print(os.getresuid(), os.getresgid(), os.getgroups(), os.environ.get("HOME"))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="it needs root on Linux")
def test_an_executor_that_starts_as_root_becomes_the_sandboxs_owner_for_good(tmp_path):
    os.chown(tmp_path, 1500, 1600)
    command = [sys.executable, "-c", BECOME, tmp_path]
    printed = subprocess.check_output(command, env={"HOME": "/root"}, extra_groups=[0], text=True)
    assert printed == "(1500, 1500, 1500) (1600, 1600, 1600) [] None\n"
