"""Plays a reviewer through Medu's own actions and jobs. What it learns from measure-only pages goes when it ends."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.installation import scratch_medu

PLOT = Path("build", "learning.html")


def measure(data: Path) -> Iterator[Figure]:
    with scratch_medu():
        from benchmarks.learning import hands, scale, scripts

        curves: dict[str, list[tuple[int, float]]] = {}
        yield from hands.sethe(data, curves)
        yield from hands.de_buck(data, curves)
        yield from scripts.hieratic(data, curves)
        yield from scripts.sketches(data)
        yield from scale.measure(data)
        _plot(curves)


def _plot(curves: dict[str, list[tuple[int, float]]]) -> None:
    from plotly import graph_objects

    lines = [graph_objects.Scatter(name=name, x=[x for x, _ in c], y=[y for _, y in c]) for name, c in curves.items()]
    layout = {"xaxis_title": "Signs reviewed", "yaxis_title": "Errors on other signs, %", "yaxis_rangemode": "tozero"}
    PLOT.parent.mkdir(exist_ok=True)
    graph_objects.Figure(lines, layout).write_html(PLOT)
    print(f"Errors are plotted against signs reviewed in {PLOT}.")
