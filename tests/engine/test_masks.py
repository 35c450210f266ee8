"""What is done around SAM2, with a threshold in its place, and tracing without it."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdc.geometry import Box
from recognition.engine import morphology
from recognition.engine.masks import SIDE, Masker, Window
from recognition.outlines.tracing import outline_of


class WhateverIsDark:
    """Takes what is dark in the box for the sign."""

    encoded = 0

    def encode(self, image):
        self.encoded += 1
        return [image]

    def decode(self, box, features):
        x1, y1, x2, y2 = box.round().astype(int)
        logits = np.full((SIDE, SIDE), -1, np.float32)
        logits[y1:y2, x1:x2] = 0.5 - features[0][y1:y2, x1:x2]
        return logits


@pytest.mark.parametrize(
    ("stone", "group"), [(220, morphology.LIGHT), (145, morphology.MODERATE), (100, morphology.DARK)]
)
def test_the_threshold_follows_the_stones_brightness(stone, group):
    tablet = np.full((100, 100), stone, np.uint8)
    tablet[40:60, 40:60] = stone - 50
    tablet[10, 10], tablet[50, 50] = 0, 255
    expected = np.full_like(tablet, 255)
    expected[40:60, 40:60] = 0
    assert morphology.brightness_of(tablet) == group
    assert np.array_equal(morphology.enhanced(tablet), expected)


def test_a_mask_loses_its_holes_and_specks():
    whole = cv2.rectangle(np.zeros((100, 100), np.uint8), (20, 20), (60, 60), 1, cv2.FILLED)
    worn = cv2.rectangle(np.zeros_like(whole), (20, 20), (60, 60), 1)
    worn[80:89, 80:89] = 1
    assert np.array_equal(morphology.refined(worn), whole)


def test_the_background_is_suppressed_unless_the_mask_strays():
    ink, sam = np.full((200, 200), 40, np.uint8), WhateverIsDark()
    ink[30:50, 30:50] = ink[76:88, 76:88] = 250
    centred, in_a_corner, blank = Box(20, 20, 60, 60), Box(75, 75, 125, 125), Box(20, 100, 60, 140)
    masked, strayed, empty = Masker(sam).isolated(ink, [centred, in_a_corner, blank], 48)
    x, y = masked.box.rounded()[:2]
    assert (masked.ink[y + 11 : y + 29, x + 11 : x + 29] == 250).all()
    assert np.count_nonzero(masked.ink) == pytest.approx(400, abs=45)
    assert [sign.is_masked for sign in (masked, strayed, empty)] == [True, False, False]
    assert np.array_equal(strayed.ink, ink[73:127, 73:127])
    assert sam.encoded == 1


@settings(derandomize=True, max_examples=60)
@given(*[st.floats(0, 5000)] * 2, *[st.floats(2, 900)] * 2, st.floats(10, 400))
def test_every_box_lies_within_its_window(x, y, width, height, quadrat):
    box = Box(x, y, x + width, y + height)
    window = Window.on_grid(box, quadrat)
    assert all(-1 <= edge * window.side / SIDE <= window.side + 1 for edge in window.place_of(box))


@pytest.mark.parametrize("scale", [1, 4, 16])
def test_an_outline_has_the_signs_pieces_and_not_its_neighbours(scale):
    page = np.full((60, 60), 220, np.uint8)
    page[2:28, 2:12] = page[2:28, 16:22] = page[10:20, 27:55] = 20
    page = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
    outline = outline_of(page, Box(0, 0, 30, 30).scaled(scale), None)
    extents = [[*np.min(polygon, axis=0), *np.max(polygon, axis=0)] for polygon in outline]
    assert np.allclose(np.divide(extents, scale), [[2, 2, 12, 28], [16, 2, 22, 28]], atol=0.5)


def test_a_sign_that_fills_its_box_or_touches_a_rule_is_traced_and_grain_is_not():
    page = np.random.default_rng(0).integers(195, 215, (100, 100), np.uint8)
    page[20:40, 20:40] = page[:, 40:44] = 20
    (polygon,) = outline_of(page, Box(20, 20, 40, 40), None)
    assert cv2.contourArea(np.array(polygon)) == pytest.approx(400, rel=0.1)
    assert outline_of(page, Box(60, 60, 90, 90), None) == []
