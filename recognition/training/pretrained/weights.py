"""Finds published weights. Only safetensors and JSON are taken, neither of which can run code."""

from pathlib import Path

from huggingface_hub import snapshot_download

WEIGHTS_FILE = "model.safetensors"


class BadWeights(ValueError):
    """The message is for the user."""


def folder_of(weights: str) -> Path:
    """`weights` is a folder, or a model's name on the Hugging Face hub, which is downloaded once."""
    folder = Path(weights).expanduser()
    if not folder.is_dir():
        try:
            folder = Path(snapshot_download(weights, allow_patterns=["config.json", WEIGHTS_FILE]))
        except (OSError, ValueError) as error:
            raise BadWeights(
                f"{weights} is no folder, and could not be downloaded from Hugging Face ({type(error).__name__}). "
                f"Check the name and the connection, or give a folder that holds its {WEIGHTS_FILE} and config.json."
            ) from error
    if not (folder / WEIGHTS_FILE).is_file():
        raise BadWeights(f"{weights} has no {WEIGHTS_FILE}.")
    return folder
