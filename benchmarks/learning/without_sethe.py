"""A model that has never seen Sethe's hand, since the shipped one has. It is trained once, and kept."""

from functools import cached_property
from pathlib import Path

from recognition.engine.folders import SEEN_FILE
from recognition.training import real
from recognition.training.recipe import Recipe, train

EFFORT = 0.2  # About a quarter of an hour on two cores.
FOLDER = Path("build", "without-sethe")


class WithoutSethe(Recipe):
    @cached_property
    def real(self) -> real.RealPages:
        pages = real.load(self.data)
        training, held_back = (
            [page for page in part if page.labels[0].hand != "sethe"] for part in (pages.training, pages.held_back)
        )
        return real.RealPages([name for name in pages.names if "sethe" not in name], training, held_back)


def model(data: Path) -> Path:
    if not (FOLDER / SEEN_FILE).exists():
        lettering = tuple(sorted((data / "fonts" / "douros").glob("*.ttf")))  # They have Latin letters too.
        train(WithoutSethe(data, lettering, FOLDER, 0, EFFORT))
    return FOLDER
