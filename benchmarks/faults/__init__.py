"""Kills, starves and confuses a real installation while people upload, import and edit, and then checks all their work.

The data folder is a small tmpfs in a private mount namespace, which takes Linux and `unshare`. Where that is not
allowed, the volume is never filled, and the report has no such rounds.
"""

import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.faults.stage import Stage, staged
from benchmarks.faults.team import Team
from benchmarks.figures import Figure

PARTS = "team", "laptop"
ROUNDS, LEASE = {"team": 100, "laptop": 20}, 10  # Seconds. The usual lease would only make it take longer.


def measure(_data: Path, parts: Sequence[str] = PARTS) -> Iterator[Figure]:
    for part in parts:
        with tempfile.TemporaryDirectory() as folder, staged(Path(folder), LEASE, is_team=part == "team") as stage:
            faults = list(islice(cycle(stage.faults), ROUNDS[part]))
            Random(8).shuffle(faults)
            yield from (figure.of(part) for figure in play(stage, faults))


def play(stage: Stage, faults: Sequence[str]) -> Iterator[Figure]:
    """Each round brings new work, and strikes at a seeded moment within it."""
    started = time.monotonic()
    with Team(stage) as team:
        for seed, fault in enumerate(faults):
            with team.bringing(seed, crashing=fault == "crash"):
                time.sleep(Random(seed).uniform(0.05, 1.5))
                stage.strike(fault)
            team.wait_for_an_edit()
    yield from (Figure(f"rounds of “{fault}”", faults.count(fault)) for fault in stage.faults)
    yield from team.verdicts()
    yield Figure("time taken", time.monotonic() - started, "s")
