"""The shipped model for photographs, on a simulated wall. Real walls are measured by the benchmark."""

import json
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from PIL import Image
from rapidfuzz.distance import Levenshtein

from mdc import font
from mdc.geometry import Box, Facing, Layout
from recognition.engine.contract import INK_QUADRAT, resized
from recognition.engine.model import Model
from recognition.engine.reader import Reader
from recognition.engine.relief import STONE, relief_of
from recognition.training.photographs.walls import SIDE, Mason, photographed
from recognition.training.synthetic.hands import Hand, Style
from recognition.training.synthetic.shapes import Typeface
from recognition.training.synthetic.sheet import Sheet
from recognition.training.texts import Source

COLUMNS = [
    ["G17", "N35", "M17", "D21", "G43", "X1", "S29", "I9", "D58", "V31"],
    ["D58", "G43", "I9", "S29", "N35", "G17", "D46", "M17", "Q3", "V28"],
    ["S29", "D21", "G17", "V31", "V28", "N35", "G43", "D36", "M17", "X1"],
]


@pytest.fixture(scope="module")
def reader():
    return Reader(Model.shipped("photo"))


@pytest.fixture(scope="module")
def carving():
    sheet, hand = Sheet(SIDE, SIDE), Hand(Random(0), [Typeface(font.bundled_path())], Style.TYPE, 0.02, 0.2, turning=0)
    for number, column in enumerate(COLUMNS):
        top = 1.0
        for code in column:
            width, height = hand.size(code)
            box = Box(-width / 2, 0, width / 2, height).moved(4 + 1.3 * number, top)
            sheet.labels.append(hand.draw(sheet, code, box, faces_right=True))
            top += height + 0.14
    return sheet


@pytest.fixture(scope="module")
def wall(carving):
    return photographed(carving.ink, Random(0))


def errors(columns):
    assert len(columns) == len(COLUMNS)
    return sum(map(Levenshtein.distance, columns, COLUMNS))


def codes(regions):
    return [[glyph.code for glyph in region.glyphs] for region in regions]


def medu(*arguments):
    return subprocess.run([sys.executable, "-m", "medu", *map(str, arguments)], capture_output=True, text=True)


def test_the_command_reads_a_wall_into_columns(wall, tmp_path):
    Image.fromarray(wall).save(tmp_path / "wall.jpg", quality=90)
    (page,) = json.loads(medu("read", tmp_path / "wall.jpg", "--source", "photo", "--format", "json").stdout)["pages"]
    assert {(region["layout"], region["faces"]) for region in page["regions"]} == {("column", "right")}
    assert errors([[sign["code"] for sign in region["signs"]] for region in page["regions"]]) <= 2


def test_a_model_for_another_source_is_refused(tmp_path):
    refusal = medu("read", tmp_path / "wall.jpg", "--source", "photo", "--model", Model().folder)
    assert "was trained with --source facsimile" in refusal.stderr


@pytest.mark.parametrize(
    "change",
    [
        lambda wall: resized(wall, 4),
        lambda wall: wall // 3 + 100,
        lambda wall: (wall * np.linspace(0.3, 1.2, len(wall))[:, None]).clip(0, 255).astype(np.uint8),
        lambda wall: (wall[..., None] * [1, 0.8, 0.5]).astype(np.uint8),
    ],
    ids=["large", "faint", "lit from below", "sandstone"],
)
def test_another_exposure_reads_alike(reader, wall, change):
    regions = reader.read_page(change(wall))
    assert errors(codes(regions)) <= 2
    assert not any(glyph.marks for region in regions for glyph in region.glyphs)


def test_a_mirrored_wall_faces_left(reader, wall):
    regions = reader.read_page(np.ascontiguousarray(wall[:, ::-1]))
    assert {(region.layout, region.faces) for region in regions} == {(Layout.COLUMN, Facing.LEFT)}
    assert errors(codes(regions)[::-1]) <= 2


def test_bare_stone_holds_no_text(reader):
    assert reader.read_page(photographed(Sheet(SIDE, SIDE).ink, Random(1))) == []
    assert np.ptp(relief_of(np.full((90, 70), 31, np.uint8), 48).astype(int) - STONE) <= 1


def test_boxes_are_named_from_the_crops_that_the_reader_gives(reader, wall, carving):
    boxes = [label.box.scaled(INK_QUADRAT) for label in carving.labels]
    named = reader.name_boxes(wall, boxes, INK_QUADRAT, Facing.RIGHT)
    embeddings = reader.model.embedder(reader.crops(wall, boxes, INK_QUADRAT, Facing.RIGHT))
    assert sum(glyph.code != label.code for glyph, label in zip(named, carving.labels, strict=True)) <= 2
    assert min(glyph.embedding @ own for glyph, own in zip(named, embeddings, strict=True)) > 0.8


def test_a_seed_gives_one_simulated_wall():
    mason = Mason([font.bundled_path()], [], [Source(1, COLUMNS)], {}, only=COLUMNS[0])
    page = mason.page(3)
    assert np.array_equal(page.ink, mason.page(3).ink)
    assert {label.code for label in page.labels} - {"O6"} == set(COLUMNS[0])
