"""Similar-sign search as the Maya glyph paper measures it: every sign is a query against all the others.

Whatever has to be fitted (words, principal axes, autoencoders) is fitted on other pages than those searched. Nothing
is fitted on `hieratic`, which is only for measuring: the hand copies stand in for it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from safetensors.numpy import load_file
from sklearn.neighbors import NearestNeighbors

from benchmarks import boxed_signs
from benchmarks.figures import Figure
from benchmarks.retrieval.hoosc import BagOfWords
from benchmarks.retrieval.reductions import REDUCTIONS, Codes
from recognition.engine.contract import JUNK, NOTE, PAPER_CROP_SIZE, Floats, Source
from recognition.engine.folders import ANY_SCRIPT, EMBEDDER_FILE
from recognition.engine.ink import ink_of
from recognition.engine.model import Model
from recognition.training import real
from recognition.training.loop import on_one_core
from recognition.training.paper.crops import Crops
from recognition.training.photographs import unas
from recognition.training.pretrained import features, resnet, weights
from recognition.training.synthetic.press import TrainingPage
from recognition.training.table import embedded

DEPTH = 10
CLASSES, EXAMPLES = 12, 30  # As many as the paper has; and of each, to fit a reduction on.

Pages = Sequence[TrainingPage]


def measure(data: Path) -> Iterator[Figure]:
    on_one_core(seed=0)
    print(f"mAP@{DEPTH}. As in the paper, reductions are compared on {CLASSES} classes: the commonest that both the")
    print("searched and the fitted pages have. Of unas-photographs, plates 7 and 41 are searched.", flush=True)
    hieratic = list(boxed_signs.pages(data / "hieratic", ink_of, faces_right=True))
    yield from _compared("hieratic", Source.FACSIMILE, real.load(data).training, hieratic)
    known, searched = ([unas.wall(data / unas.FOLDER, n) for n in part] for part in (unas.TRAINING, unas.TEST))
    yield from _compared("unas-photographs", Source.PHOTO, known, searched)


def mean_average_precision(vectors: Floats, codes: Codes) -> float:
    """A sign that occurs once is no query, but may be found by mistake."""
    _, nearest = NearestNeighbors(n_neighbors=DEPTH).fit(vectors).kneighbors()
    hits, others = codes[nearest] == codes[:, None], (codes == codes[:, None]).sum(axis=1) - 1
    precisions = (hits * hits.cumsum(axis=1) / np.arange(1, DEPTH + 1)).sum(axis=1)
    return float(np.mean(precisions[others > 0] / np.minimum(others[others > 0], DEPTH)))


def _compared(name: str, source: Source, known: Pages, searched: Pages) -> Iterator[Figure]:
    known, searched = _singly(known), _singly(searched)
    codes, known_codes = _codes(searched), _codes(known)
    common = [code for code, _ in Counter(codes.tolist()).most_common() if (known_codes == code).sum() > 4][:CLASSES]
    rng, is_common = np.random.default_rng(0), np.isin(codes, common)
    examples = [known[i] for code in common for i in rng.permutation(np.flatnonzero(known_codes == code))[:EXAMPLES]]
    print(f"{name}: {len(codes)} signs, of which {is_common.sum()} are in the {len(common)} classes.", flush=True)
    for method, describe in _descriptions(source, known):
        vectors, fitted = describe(searched), describe(examples)
        yield Figure(f"{name}, {method}, all signs", 100 * mean_average_precision(vectors, codes), "%")
        few = vectors[is_common]
        reduced = {"raw": few} | {way: reduce(fitted, _codes(examples), few) for way, reduce in REDUCTIONS.items()}
        for way, points in reduced.items():
            precision = mean_average_precision(points, codes[is_common])
            yield Figure(f"{name}, {method}, {len(common)} classes, {way}", 100 * precision, "%")


def _singly(pages: Pages) -> Pages:
    """A page for each sign, so that every method takes them in one order."""
    signs = ((page, label) for page in pages for label in page.labels)
    return [replace(page, labels=[label]) for page, label in signs if label.code not in (JUNK, NOTE, real.UNSURE)]


def _codes(signs: Pages) -> Codes:
    return np.array([sign.labels[0].code for sign in signs])


def _descriptions(source: Source, known: Pages) -> Iterator[tuple[str, Callable[[Pages], Floats]]]:
    yield "Medu's embedding", partial(_embeddings, Model.shipped(source))
    if source is Source.FACSIMILE:
        yield "Medu's for any script", partial(_embeddings, Model(ANY_SCRIPT))
    with TemporaryDirectory() as folder:
        yield "middle layers", partial(_embeddings, features.make_model(Path(folder), source=source))
        onnx.save(_last_layer(), Path(folder, EMBEDDER_FILE))
        yield "last layer", partial(_embeddings, Model(Path(folder)))
    bag = BagOfWords(Crops.of(known).images)
    yield "HOOSC", lambda signs: bag(Crops.of(signs).images)


def _embeddings(model: Model, signs: Pages) -> Floats:
    return np.stack([embedding for _, embedding in embedded(model, signs)])


def _last_layer() -> onnx.ModelProto:
    """What the same ResNet gives its ImageNet classifier."""
    graph, published = resnet.Graph(), load_file(weights.folder_of(features.RESNET) / weights.WEIGHTS_FILE)
    maps = resnet.add_resnet(graph, graph.add("Sub", 1, "input"), published, stages=4)
    graph.add("LpNormalization", graph.add("Flatten", graph.add("GlobalAveragePool", maps)))
    return graph.model(PAPER_CROP_SIZE, published["fc.weight"].shape[1])
