"""Running a program as a user who is not root, with this user's files."""

import os
import subprocess

import pytest

UNPRIVILEGED = ("unshare", "--user", "--map-user=1000", "--map-group=1000")
# A user without a mapping can make no namespace, and gains nothing from a setuid program.
WITHOUT_NAMESPACES = ("unshare", "--user")


def need_user_namespaces():
    trial = f"{' '.join(UNPRIVILEGED)} true"
    if subprocess.run(trial, shell=True, env={"PATH": os.defpath}).returncode:
        pytest.skip("This machine gives no user namespaces.")
