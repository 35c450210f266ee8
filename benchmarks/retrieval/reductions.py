"""The Maya paper's three ways down to three dimensions. Each learns from `known`, if at all, and maps `features`."""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.preprocessing import MinMaxScaler
from torch import Tensor, nn

from recognition.engine.contract import Floats

DIMENSIONS = 3
LAYERS = 500, 100, DIMENSIONS
EPOCHS, RATE = 300, 1e-3  # The paper allows 1,000 of plain gradient descent; this is Adam.
LEAST_ERROR, LEAST_CHANGE, HISTORY = 1e-3, 1e-6, 0.15

Codes = NDArray[np.str_]


def pca(known: Floats, _codes: Codes, features: Floats) -> Floats:
    return PCA(DIMENSIONS, random_state=0).fit(known).transform(features)


def tsne(_known: Floats, _codes: Codes, features: Floats) -> Floats:
    """It has no mapping to learn, and lays out the very signs that are searched, without their labels."""
    return TSNE(DIMENSIONS, max_iter=500, random_state=0).fit_transform(features)


def autoencoders(known: Floats, codes: Codes, features: Floats) -> Floats:
    """One for each class. A sign is encoded by whichever rebuilds it best."""
    torch.manual_seed(0)
    scaler = MinMaxScaler(clip=True).fit(known)
    examples, signs = (torch.from_numpy(scaler.transform(values)) for values in (known, features))
    errors, encodings = [], []
    for code in np.unique(codes):
        encoder, decoder = _trained(examples[codes == code])
        with torch.no_grad():
            encodings.append(encoder(signs))
            errors.append((decoder(encodings[-1]) - signs).square().sum(dim=1))
    return torch.stack(encodings)[torch.stack(errors).argmin(dim=0), torch.arange(len(signs))].numpy()


def _trained(examples: Tensor) -> nn.Sequential:
    sizes = examples.shape[1], *LAYERS
    network = nn.Sequential(_logistic(sizes), _logistic(sizes[::-1]))
    optimiser, history = torch.optim.Adam(network.parameters(), RATE, fused=True), 0.0
    for _ in range(EPOCHS):
        error = (network(examples) - examples).square().sum(dim=1).mean() / 2
        if error.item() <= LEAST_ERROR or abs(history - error.item()) <= LEAST_CHANGE:
            break
        history = HISTORY * history + (1 - HISTORY) * error.item()
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
    return network


def _logistic(sizes: tuple[int, ...]) -> nn.Sequential:
    return nn.Sequential(*(nn.Sequential(nn.Linear(*pair), nn.Sigmoid()) for pair in pairwise(sizes)))


REDUCTIONS = {"PCA": pca, "t-SNE": tsne, "autoencoders": autoencoders}
