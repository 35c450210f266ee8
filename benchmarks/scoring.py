"""Runs the scorer that comes with the data, in `tools/score` beside its folder."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks.servers import MEDU


def error_rate(data: Path, folder: Path, mode: str) -> float:
    score = [sys.executable, str(data.parent / "tools" / "score"), str(folder), "--mode", mode]
    report = subprocess.check_output([*score, "--command", shlex.join([*MEDU, "read"])], text=True)
    return float(re.findall(r"sign error rate ([\d.]+)%", report)[-1])
