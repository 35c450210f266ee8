"""The shipped model on generated pages. These show that the parts fit; real pages are measured by the benchmarks."""

import csv
import json
import subprocess
import sys
from io import BytesIO
from random import Random

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from mdc import font, signs
from mdc.geometry import Box, Facing, Layout
from mdc.layout import Typesetter
from mdc.parser import parse
from mdc.svg import natural_size
from mdc.tree import Enclosure, Mark
from recognition.engine.reader import Reader
from recognition.sample import TEXTS
from recognition.training.synthetic.apparatus import LETTERING_SIZE, Pen
from recognition.training.synthetic.hands import Hand, Style
from recognition.training.synthetic.shapes import Typeface
from recognition.training.synthetic.sheet import Sheet

SAMPLE = [sections[row] for row in (0, 1) for sections in TEXTS.values()]
LINE = "M17-Y5:N35-G17-R4:X1*Q3-<-N5-L1->-I10&D46-A40"


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.fixture
def sample(sample_png):
    return np.asarray(Image.open(BytesIO(sample_png)))


def typeset(mdc, layout, red=(), quadrat=70):
    block = Typesetter(lambda leaf: natural_size(leaf, font.load()), layout, 0.14).set(parse(mdc))
    image = Image.new("RGB", (round((block.width + 2) * quadrat), round((block.height + 2) * quadrat)), "white")
    pen = ImageDraw.Draw(image)
    for item in block.items:
        box = item.box.moved(1, 1).scaled(quadrat)
        if isinstance(item.node, Enclosure):
            pen.rounded_rectangle(box, 0.4 * quadrat, outline="black", width=2)
            pen.line(
                (box.x2, box.y1, box.x2, box.y2) if layout is Layout.LINE else (box.x1, box.y2, box.x2, box.y2),
                "black",
                3,
            )
        else:
            face = ImageFont.truetype(font.bundled_path(), box.height / natural_size(item.node, font.load())[1])
            pen.text(
                (box.x1, box.y2),
                signs.character(item.node.code),
                "#c22" if item.node.code in red else "black",
                face,
                "ls",
            )
    return np.asarray(image)


@pytest.mark.parametrize("zoom", [0.6, 1, 2.5])
def test_a_synoptic_page_gives_each_witness_of_each_section(reader, sample, zoom):
    regions = reader.read_page(cv2.resize(sample, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    assert [region.mdc for region in regions] == SAMPLE
    assert {(region.layout, region.faces) for region in regions} == {(Layout.COLUMN, Facing.RIGHT)}


@pytest.mark.parametrize("faces", Facing)
@pytest.mark.parametrize(
    ("layout", "mdc"), [(Layout.LINE, LINE), (Layout.COLUMN, "M17*G43-N35-G17-Q3*X1-N1-I10&D46-A40")]
)
def test_layout_and_facing_are_worked_out(reader, layout, mdc, faces):
    image = typeset(mdc, layout)
    (region,) = reader.read_page(np.ascontiguousarray(image[:, ::-1]) if faces is Facing.RIGHT else image)
    assert (region.mdc, region.layout, region.faces) == (mdc, layout, faces)


def test_a_retrograde_line_is_read_from_its_other_end(reader):
    image = typeset("G17-A40-G43", Layout.LINE)
    assert reader.read_region(image, Box(0, 0, *image.shape[1::-1]), retrograde=True).mdc == "G43-A40-G17"


def test_red_ink_is_a_mark(reader):
    (region,) = reader.read_page(typeset(LINE, Layout.LINE, red=["G17"]))
    assert [glyph.code for glyph in region.glyphs if Mark.RED in glyph.marks] == ["G17"]


def test_blank_paper_and_prose_give_no_signs(reader):
    grain = np.random.default_rng(0).normal(235, 6, (900, 700)).clip(0, 255).astype(np.uint8)
    prose = Image.new("L", (900, 700), 255)
    ImageDraw.Draw(prose).text(
        (40, 40),
        "The coffin, found in 1903 at Bersha, has lost its lid.\n" * 14,
        font=ImageFont.load_default(32),
        spacing=12,
    )
    for image in (grain, np.asarray(prose), np.zeros((1, 1), np.uint8), np.zeros((3, 900), np.uint8)):
        assert reader.read_page(image) == []


def test_the_model_covers_gardiners_list_and_the_papers_extended_signs(reader):
    covered = set(reader.model.table.index)
    assert {code for code in signs.basic() if code[-1].isdigit()} | {
        "G190",
        "H38",
        "H39",
        "H40",
        "R8A",
        "H6A",
    } <= covered


def medu_read(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "medu", "read", *arguments], cwd=folder, capture_output=True, text=True
    )


def test_the_command_gives_the_regions_asked_for_in_their_order(tmp_path, sample_png):
    (tmp_path / "p.png").write_bytes(sample_png)
    boxes = [[215, 165, 335, 580], [90, 165, 205, 580], [0, 0, 60, 60]]
    done = medu_read(tmp_path, "p.png", "--format", "json", *(f"--region={','.join(map(str, box))}" for box in boxes))
    (page,) = json.loads(done.stdout)["pages"]
    assert [(region["box"], region["mdc"]) for region in page["regions"]] == list(
        zip(boxes, [SAMPLE[1], SAMPLE[0], ""], strict=True)
    )
    first = page["regions"][0]["signs"][0]
    assert (first["kind"], first["code"], len(first["alternatives"])) == ("sign", "O4", 4)
    assert Box(*boxes[0]).holds(*Box(*first["box"]).centre)


def test_the_command_reads_every_page_and_goes_on_after_a_bad_file(tmp_path):
    first, second = (Image.fromarray(typeset(mdc, Layout.LINE)) for mdc in ("G17-A40-G43", "M17-G43-A1"))
    first.save(tmp_path / "=v.pdf", save_all=True, append_images=[second], resolution=300)
    done = medu_read(tmp_path, "missing.png", "=v.pdf", "--format", "csv")
    rows = [(row["file"], row["page"], row["code"]) for row in csv.DictReader(done.stdout.splitlines())]
    assert rows == [
        ("'=v.pdf", page, code) for page, code in zip("111222", ["G17", "A40", "G43", "M17", "G43", "A1"], strict=True)
    ]
    assert done.returncode == 1
    assert "missing.png: The file cannot be opened" in done.stderr
    assert "lies outside the image" in medu_read(tmp_path, "=v.pdf", "--region", "5000,0,5100,90").stderr


def test_the_command_gives_boxes_to_a_known_text(tmp_path, sample_png):
    (tmp_path / "p.png").write_bytes(sample_png)

    def signs(*arguments):
        done = medu_read(tmp_path, "p.png", "--format=json", "--region=90,165,205,580", *arguments)
        return json.loads(done.stdout)["pages"][0]["regions"][0]["signs"]

    read, aligned = signs(), signs("--mdc", 'h-G5-st-ir-"N"-p-n-Z1')
    assert [sign["code"] for sign in aligned] == ["O4", "G5", "Q1", "D4", "N", "Q3", "N35", "Z1"]
    assert [sign["box"] for sign in aligned[:-1]] == [sign["box"] for sign in read]
    assert (aligned[0]["confidence"] > 0.9, aligned[1]["confidence"] < 0.1, aligned[-1]["confidence"]) == (
        True,
        True,
        0,
    )


def test_hatching_damages_a_sign_and_an_editors_writing_stays_out_of_the_text(reader):
    rng, sheet = Random(0), Sheet(12, 8)
    hand = Hand(rng, [Typeface(font.bundled_path())], Style.TYPE, pen=0.015, unrest=0.2, turning=0)
    pen = Pen(rng, sheet, ImageFont.load_default(LETTERING_SIZE), 0.035)
    for index, code in enumerate(["G17", "A40", "G43", "G1", "A1", "G5"]):
        hand.draw(sheet, code, Box(0, 0, *hand.size(code)).moved(1.5 + 1.25 * index, 2), faces_right=False)
    pen.hatch(Box(3.9, 1.95, 4.9, 3.05), 0.22, 1.2, broken=False)
    pen.write("108", 1.3, 1.6, 0.5)
    pen.rule(1, 4.5, 11, 4.5)
    end = pen.write("1* So the coffin, though Lacau has", 1, 5.2, 0.5).x2
    hand.draw(sheet, "G17", Box(end + 0.15, 4.95, end + 0.55, 5.45), faces_right=False)
    pen.write("here.", end + 0.7, 5.2, 0.5)
    (region,) = reader.read_page(255 - sheet.ink)
    assert region.mdc == '"?"-G17-A40-#b-G43-#e-G1-A1-G5'


def test_a_region_around_two_lines_reads_one_and_then_the_other(reader):
    texts = "G17-A40-G43-G1-A1-B1", "G5-A2-G36-G17-A40-G1"
    image = Image.new("RGB", (600, 280), "white")
    for row, mdc in enumerate(texts):
        image.paste(Image.fromarray(typeset(mdc, Layout.LINE)[55:-55]), (0, 30 + 115 * row))
    assert reader.read_region(np.asarray(image), Box(0, 0, *image.size)).mdc == "-".join(texts)
