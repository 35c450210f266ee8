"""Trains the embedder for scripts that Medu does not know. It meets each invented sign in one step only,
so all that it can learn is what makes two written signs the same.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import compose, helper
from torch import Tensor

from recognition.engine.folders import EMBEDDER_FILE, SHIPPED
from recognition.training.embedding import as_input, save
from recognition.training.loop import Trapezoid, fast_precision, fit, on_one_core
from recognition.training.networks import Embedder
from recognition.training.synthetic.scripts import specimens

STEPS, SIGNS, EACH = 3_000, 96, 3
HIDDEN = 512  # The width of an embedder's layer before the last.
SHARPNESS = 14.0  # On cosines.


def train(output: Path, seed: int, effort: float) -> None:
    output.mkdir(parents=True, exist_ok=True)
    on_one_core(seed)
    network = Embedder()

    def loss_at(step: int) -> Tensor:
        crops, numbers = specimens(np.random.default_rng([seed, step]), SIGNS, EACH)
        with fast_precision():
            embeddings = network(as_input(crops))
        itself, signs = torch.eye(len(crops), dtype=torch.bool), torch.tensor(numbers)
        likelihoods = (SHARPNESS * embeddings @ embeddings.T).masked_fill(itself, -1e4).log_softmax(dim=1)
        return -likelihoods[(signs[:, None] == signs) & ~itself].mean()

    fit(network, loss_at, Trapezoid(network, round(STEPS * effort), 3e-3), output / "checkpoint.pt")
    rng = np.random.default_rng(seed)
    examples = (as_input(specimens(rng, SIGNS, 1)[0]).numpy() for _ in range(16))
    save(network, examples, output / EMBEDDER_FILE)
    join([output / EMBEDDER_FILE, SHIPPED / EMBEDDER_FILE], output / EMBEDDER_FILE)


def join(embedders: list[Path], path: Path) -> None:
    """One network that gives their hidden layers side by side. These keep more of a strange shape than the last do."""
    nodes, weights, parts = [], [], []
    for number, embedder in enumerate(embedders):
        model = onnx.load(embedder)
        graph = compose.add_prefix_graph(model.graph, f"{number}/")
        *_, last = (index for index, node in enumerate(graph.node) if node.op_type == "Gemm")
        nodes += [helper.make_node("Identity", ["input"], [graph.input[0].name]), *graph.node[:last]]
        nodes.append(helper.make_node("LpNormalization", graph.node[last].input[:1], [f"{number}/unit"]))
        used = {name for node in graph.node[:last] for name in node.input}
        weights += [weight for weight in graph.initializer if weight.name in used]
        parts.append(f"{number}/unit")
    nodes += [helper.make_node("Concat", parts, ["all"], axis=1), helper.make_node("LpNormalization", ["all"], ["out"])]
    output = helper.make_tensor_value_info("out", onnx.TensorProto.FLOAT, ["batch", HIDDEN * len(parts)])
    joined = helper.make_graph(nodes, "any script", model.graph.input, [output], weights)
    onnx.save(helper.make_model(joined, opset_imports=model.opset_import, ir_version=model.ir_version), path)
