"""Runs the suite on SQLite, then runs the tests that use the database again on PostgreSQL."""

import os
import subprocess
import sys

import pytest

SIDE_BY_SIDE = "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"

statuses = {
    subprocess.call(
        [sys.executable, "-m", "pytest", *SIDE_BY_SIDE, *sys.argv[1:]],
        env=os.environ | {"MEDU_TEST_DATABASE": database},
    )
    for database in ("sqlite", "postgresql")
}
sys.exit(max(statuses - {pytest.ExitCode.NO_TESTS_COLLECTED}, default=pytest.ExitCode.NO_TESTS_COLLECTED))
