"""Folders of random weights, in the layouts of the published networks but much smaller, so that no test downloads."""

import numpy as np
from safetensors.numpy import save_file


def small_resnet(folder):
    """Two stages, with the second's 16 channels just enough for the embedding's 512 dimensions."""
    rng, weights = np.random.default_rng(0), {}

    def add(convolution, norm, outputs, inputs, size):
        weights[f"{convolution}.weight"] = rng.normal(0, (inputs * size**2) ** -0.5, (outputs, inputs, size, size))
        for name, middle in (("weight", 1), ("bias", 0), ("running_mean", 0), ("running_var", 1)):
            weights[f"{norm}.{name}"] = rng.normal(middle, 0.1, outputs)

    add("conv1", "bn1", 8, 3, 7)
    for block, outputs, inputs in (("layer1.0", 8, 8), ("layer2.0", 16, 8), ("layer2.1", 16, 16)):
        add(f"{block}.conv1", f"{block}.bn1", outputs, inputs, 3)
        add(f"{block}.conv2", f"{block}.bn2", outputs, outputs, 3)
    add("layer2.0.downsample.0", "layer2.0.downsample.1", 16, 8, 1)
    folder.mkdir(exist_ok=True)
    save_file({name: values.astype(np.float32) for name, values in weights.items()}, folder / "model.safetensors")
    return str(folder)


def small_vit(folder):
    from transformers import ViTConfig, ViTModel

    config = ViTConfig(hidden_size=32, num_hidden_layers=3, num_attention_heads=2, intermediate_size=64)
    ViTModel(config).save_pretrained(folder)
    return str(folder)


def small_sam(folder):
    from transformers import Sam2Config, Sam2Model

    widths = [8, 16, 32, 64]
    backbone = {
        "model_type": "sam2_hiera_det_model",
        "hidden_size": 8,
        "embed_dim_per_stage": widths,
        "blocks_per_stage": [1] * 4,
        "global_attention_blocks": [],
    }
    config = Sam2Config(
        vision_config={"backbone_config": backbone, "backbone_channel_list": widths[::-1], "fpn_hidden_size": 32},
        prompt_encoder_config={"hidden_size": 32},
        mask_decoder_config={"hidden_size": 32, "mlp_dim": 32, "num_attention_heads": 2},
    )
    Sam2Model(config).save_pretrained(folder)
    return str(folder)
