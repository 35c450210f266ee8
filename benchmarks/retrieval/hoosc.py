"""Histograms of Orientation Shape Context, counted in a bag of words: the Maya paper's handcrafted baseline."""

import cv2
import numpy as np
from scipy.spatial.distance import pdist
from skimage.morphology import skeletonize
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize

from recognition.engine.contract import Bytes, Floats

PIVOT_SHARE, WORDS = 0.15, 2000
RINGS = 0.5, 1.0  # Their outer radii, over the mean distance between the shape's points.
SECTORS = ORIENTATIONS = 8
SIZE = len(RINGS) * SECTORS * ORIENTATIONS
MOST_DESCRIPTORS = 40_000  # To make the vocabulary from.


def descriptors(crop: Bytes) -> Floats:
    """For some points of the medial axis: which ways the axis runs in each cell of a polar grid around the point."""
    axis = skeletonize(cv2.threshold(crop, 0, 1, cv2.THRESH_OTSU)[1] > 0)
    points = np.argwhere(axis)
    if len(points) < 2:
        return np.zeros((1, SIZE), np.float32)
    pivots = points[:: round(1 / PIVOT_SHARE)]
    down, across = (points[None] - pivots[:, None]).transpose(2, 0, 1)
    rings = np.digitize(np.hypot(down, across) / pdist(points).mean(), RINGS)
    sectors = (np.arctan2(down, across) / (2 * np.pi) * SECTORS // 1).astype(int) % SECTORS
    cells = (rings * SECTORS + sectors)[:, None] == np.arange(len(RINGS) * SECTORS)[:, None]
    histograms = (cells.astype(np.float32) @ _orientations(axis)).reshape(len(pivots) * len(RINGS), -1)
    return normalize(histograms, "l1").reshape(len(pivots), SIZE)


def _orientations(axis: np.ndarray) -> Floats:
    """Each point's direction, from the structure tensor, shared between the two nearest bins."""
    down, across = np.gradient(cv2.GaussianBlur(axis.astype(np.float32), (0, 0), 1.5))
    cosine, sine = (cv2.GaussianBlur(part, (0, 0), 2)[axis] for part in (across**2 - down**2, 2 * across * down))
    apart = np.arctan2(sine, cosine)[:, None] / (2 * np.pi) * ORIENTATIONS - np.arange(ORIENTATIONS)
    return np.maximum(1 - abs((apart + ORIENTATIONS / 2) % ORIENTATIONS - ORIENTATIONS / 2), 0).astype(np.float32)


class BagOfWords:
    def __init__(self, crops: Bytes) -> None:
        pool = np.random.default_rng(0).permutation(np.vstack([descriptors(crop) for crop in crops]))
        self._words = MiniBatchKMeans(WORDS, init="random", n_init=1, random_state=0).fit(pool[:MOST_DESCRIPTORS])

    def __call__(self, crops: Bytes) -> Floats:
        counts = [np.bincount(self._words.predict(descriptors(crop)), minlength=WORDS) for crop in crops]
        return normalize(np.array(counts, np.float32))
