"""Methods that start from published weights, which are downloaded by name or loaded from a folder."""

from dataclasses import dataclass
from importlib.util import find_spec

VIT, SAM2 = "google/vit-base-patch16-224", "facebook/sam2.1-hiera-tiny"


@dataclass(frozen=True)
class Choice:
    """Which of EpigraphNet's steps to take, and with whose weights. Without `sam2` there are no masks."""

    vit: str = VIT
    sam2: str | None = None
    morphology: bool = False


def has_extra() -> bool:
    """Whether the `surfaces` extra is installed."""
    return all(find_spec(name) for name in ("torch", "transformers"))
