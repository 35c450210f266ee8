"""How many points of sign error rate whole pages lose when they are scanned otherwise."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.figures import Figure
from benchmarks.scoring import error_rate
from mdc.geometry import Box
from recognition.training.labelled import first_page


@dataclass(frozen=True)
class Rescan:
    zoom: float = 1
    degrees: float = 0
    mirror: bool = False
    yellowed: bool = False
    jpeg_quality: int | None = None

    def write(self, truth: Path, folder: Path) -> None:
        page = json.loads(truth.read_bytes())
        scan = Image.fromarray(first_page(truth.with_name(page["image"]))).convert("RGB")
        pixels = np.asarray(
            scan.resize((round(scan.width * self.zoom), round(scan.height * self.zoom)), Image.Resampling.LANCZOS)
        )
        height, width, _ = pixels.shape
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), self.degrees, 1)
        pixels = cv2.warpAffine(pixels, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        if self.yellowed:  # Brown ink on yellow paper, which darkens towards the spine.
            pixels = ((60 + pixels * 0.72) * (1, 0.9, 0.62) * np.linspace(0.75, 1, width)[:, None]).astype(np.uint8)
        for region in page["regions"]:
            x1, y1, x2, y2 = Box(*region["box"]).scaled(self.zoom)
            corners = np.array([(x1, y1, 1), (x2, y1, 1), (x1, y2, 1), (x2, y2, 1)]) @ turn.T
            box = Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
            region["box"] = (box.mirrored(width) if self.mirror else box).rounded()
        page["image"] = truth.stem + (".jpg" if self.jpeg_quality else ".tif")
        options = {"quality": self.jpeg_quality} if self.jpeg_quality else {}
        Image.fromarray(pixels[:, ::-1] if self.mirror else pixels).save(folder / page["image"], None, **options)
        (folder / truth.name).write_text(json.dumps(page))


RESCANS = {
    "at half the size": Rescan(zoom=0.5),
    "at twice the size": Rescan(zoom=2),
    "mirrored": Rescan(mirror=True),
    "skewed 2 degrees one way": Rescan(degrees=2),
    "skewed 2 degrees the other way": Rescan(degrees=-2),
    "yellowed": Rescan(yellowed=True),
    "as JPEG of quality 15": Rescan(jpeg_quality=15),
}


def measure(data: Path) -> Iterator[Figure]:
    pages = data / "handcopies" / "test"
    clean = error_rate(data, pages, "page")
    yield Figure("sign error rate as scanned, handcopies/test, page", clean, "%")
    for name, rescan in RESCANS.items():
        with tempfile.TemporaryDirectory() as folder:
            for truth in pages.glob("*.json"):
                rescan.write(truth, Path(folder))
            yield Figure(f"lost {name}", error_rate(data, Path(folder), "page") - clean, "points", at_most=3)
