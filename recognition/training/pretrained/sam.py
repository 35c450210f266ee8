"""SAM2 of any size, frozen: run by torch, or exported into a model so that reading needs no torch."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import Sam2Config, Sam2Model

from recognition.engine.contract import Floats
from recognition.engine.folders import MASKS_FILE, SAM_DECODER_FILE, SAM_ENCODER_FILE
from recognition.engine.masks import SIDE
from recognition.training.loop import export, fast_precision
from recognition.training.pretrained.hub import DEVICE, loaded
from recognition.training.pretrained.resnet import IMAGENET_MEAN, IMAGENET_SPREAD

STRIDES = 4, 8, 16  # Of the encoder's three feature maps.


class Half(nn.Module):
    def __init__(self, sam: nn.Module) -> None:
        super().__init__()
        self.sam = sam


class Encoder(Half):
    def forward(self, grey: Tensor) -> list[Tensor]:
        mean, spread = (grey.new_tensor(values.tolist())[:, None, None] for values in (IMAGENET_MEAN, IMAGENET_SPREAD))
        return self.sam.get_image_embeddings(((grey - mean) / spread)[None])


class Decoder(Half):
    def forward(self, box: Tensor, fine: Tensor, middle: Tensor, coarse: Tensor) -> Tensor:
        """Of three candidates, the one that SAM2 expects to overlap the truth most."""
        found = self.sam(image_embeddings=[fine, middle, coarse], input_boxes=box[None, None])
        return found.pred_masks[0, 0].index_select(0, found.iou_scores[0, 0].argmax(0, keepdim=True))[0]


class TorchSam:
    def __init__(self, weights: str) -> None:
        sam = loaded(Sam2Model, weights, ("sam2", "sam2_video"), _for_a_smaller_square)
        self._encoder, self._decoder = Encoder(sam).to(DEVICE), Decoder(sam)

    def encode(self, image: Floats) -> Sequence[Floats]:
        with torch.no_grad(), fast_precision(DEVICE):
            return [maps.float().cpu().numpy() for maps in self._encoder(torch.from_numpy(image).to(DEVICE))]

    def decode(self, box: Floats, features: Sequence[Floats]) -> Floats:
        with torch.no_grad(), fast_precision(DEVICE):
            logits = self._decoder(*(torch.from_numpy(given).to(DEVICE) for given in (box, *features)))
        return logits.float().cpu().numpy()

    def save(self, folder: Path, *, enhances: bool) -> None:
        """As `Masker.load` reads it."""
        image = torch.zeros(SIDE, SIDE)
        features = [torch.from_numpy(maps).contiguous() for maps in self.encode(image.numpy())]
        export(self._encoder.cpu(), image, (), folder / SAM_ENCODER_FILE)
        export(self._decoder, torch.zeros(4), (), folder / SAM_DECODER_FILE, *features)
        self._encoder.to(DEVICE)
        (folder / MASKS_FILE).write_text(json.dumps({"morphology": enhances}), encoding="utf-8")


def _for_a_smaller_square(config: Sam2Config) -> None:
    config.prompt_encoder_config.image_size = SIDE
    config.vision_config.backbone_feature_sizes = [[SIDE // stride] * 2 for stride in STRIDES]
