"""Loads a network that the transformers library defines."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import nn

from recognition.training.pretrained.weights import BadWeights, folder_of

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def loaded(
    kind: Any, weights: str, types: Sequence[str], adapt: Callable[[Any], None] | None = None, **options: Any
) -> nn.Module:
    """`kind` is the network's class, `types` are those that its config.json may name, and `adapt` changes that."""
    folder = folder_of(weights)
    # It would report the parts of the checkpoint that are left out on purpose. Missing parts are checked below.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        if kind.config_class.get_config_dict(folder)[0].get("model_type") not in types:
            raise BadWeights(f"{weights} is not a {kind.__name__}: its config.json is missing, or names another type.")
        config = kind.config_class.from_pretrained(folder)
        if adapt:
            adapt(config)
        network, report = kind.from_pretrained(
            folder, config=config, dtype=torch.float32, output_loading_info=True, **options
        )
    except (OSError, RuntimeError, SafetensorError) as error:
        raise BadWeights(f"{weights} cannot be loaded: {error}") from error
    if report["missing_keys"]:
        raise BadWeights(f"{weights} lacks some of a {kind.__name__}'s weights.")
    return network.eval().requires_grad_(False)
