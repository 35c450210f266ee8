"""Loading Franken's photographs, and going on from a shipped network."""

import zipfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from recognition.engine.contract import Area, Source
from recognition.engine.folders import DETECTOR_FILE, EMBEDDER_FILE
from recognition.engine.model import Model
from recognition.engine.network import Network
from recognition.training.photographs import unas
from recognition.training.real import UNSURE

ROWS = [
    ("E34", "20,20,90,60", "train"), ("N35", "20,60,90,80", "train"), ("UNKNOWN", "55,80,85,140", ""),
    ("S29", "25,80,55,140", "test"), ("G17", "5,400,105,500", "train"), ("G43", "120,20,200,110", "val"),
    ("X1", "140,400,180,430", "test"),
]  # fmt: skip


@pytest.fixture
def folder(tmp_path):
    lines = [f"egyptianTexts3.jpg,03000{n}.png,{','.join(row)}" for n, row in enumerate(ROWS)]
    (tmp_path / unas.TABLE).write_text("\n".join(["image,crop,label,x1,y1,x2,y2,split59", *lines]))
    Image.new("L", (240, 560), 180).save(tmp_path / "egyptianTexts3.jpg")
    Image.new("L", (50, 75), 180).save(crop := BytesIO(), "PNG")
    with zipfile.ZipFile(tmp_path / "crops.zip", "w") as archive:
        for number in range(len(ROWS)):
            archive.writestr(f"03000{number}.png", crop.getvalue())
    return tmp_path


def test_a_wall_gets_columns_and_cartouches_from_its_boxes(folder):
    assert [[sign.code for sign in column] for column in unas.columns(folder, 3)] == [
        ["E34", "N35", UNSURE, "S29", "G17"],
        ["G43", "X1"],
    ]
    areas = unas.wall(folder, 3).areas
    assert np.count_nonzero(np.diff(areas[40] >> Area.COLUMN_AXIS & 1)) == 4
    assert [areas[row, 8] >> Area.ENCLOSURE & 1 for row in (10, 40)] == [1, 0]


def test_a_crops_box_is_its_sign_at_the_size_that_it_was_shrunk_to(folder):
    *_, owl = crops = unas.crops(folder, "train")
    assert [page.labels[0].code for page in crops] == ["E34", "N35", "G17"]
    box = owl.labels[0].box.scaled(owl.quadrat)
    assert (box.width, *box.centre) == pytest.approx((50, owl.ink.shape[1] / 2, owl.ink.shape[0] / 2))


def test_the_shipped_model_has_not_seen_the_test_photographs():
    from recognition.training.methods import pages_seen

    assert set(pages_seen(Model.shipped("photo").folder)) == {unas.name(n) for n in (3, 5, 9, 20, 21, 22, 23, 39)}


@pytest.mark.parametrize("source", list(Source))
@pytest.mark.parametrize(("kind", "file", "side"), [("Embedder", EMBEDDER_FILE, 48), ("Detector", DETECTOR_FILE, 64)])
def test_a_thawed_network_computes_what_its_file_does(sample_png, source, kind, file, side):
    pytest.importorskip("torch")
    from recognition.training import networks
    from recognition.training.embedding import as_input
    from recognition.training.thawing import thaw

    ink = 255 - np.asarray(Image.open(BytesIO(sample_png)))
    images = [ink[top : top + side, 120 : 120 + side] for top in range(170, 570, 50)]
    network, path = getattr(networks, kind)(), Model.shipped(source).folder / file
    thaw(network, path, as_input(images))
    assert np.allclose(network(as_input(images[:1])).detach(), Network(path, 1)(images[0][None]), atol=0.05)
