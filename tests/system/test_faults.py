"""The short form of `./run bench faults`: each kind of fault once."""

from benchmarks.faults import play
from benchmarks.faults.stage import staged


def test_nothing_acknowledged_is_lost_or_doubled_and_every_job_ends(tmp_path):
    with staged(tmp_path, lease=4, is_team=True) as stage:
        wanted = "crash", "twice", "full", "redis", "postgresql", "worker", "web"
        figures = list(play(stage, [fault for fault in wanted if fault in stage.faults]))
    assert [str(figure) for figure in figures if figure.is_missed] == [], stage.medu.log[-5000:]
