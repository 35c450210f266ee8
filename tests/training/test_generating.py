import numpy as np
import pytest
from PIL import ImageFont

from mdc import font
from recognition.engine.contract import INK_QUADRAT, NOTE
from recognition.training import texts
from recognition.training.synthetic.press import Press


@pytest.fixture(scope="module")
def press(tmp_path_factory):
    lettering = tmp_path_factory.mktemp("fonts") / "latin.ttf"
    lettering.write_bytes(ImageFont.load_default(20).font_bytes)
    return Press([font.bundled_path()], [lettering], [texts.Source(1, [["I10", "D46", "G17", "X1", "N35", "A1"]])], {})


@pytest.mark.parametrize("seed", range(4))
def test_a_seed_gives_one_page_whose_boxes_hold_ink(press, seed):
    page = press.page(seed)
    assert np.array_equal(page.ink, press.page(seed).ink)
    boxes = [label.box.scaled(INK_QUADRAT).rounded() for label in page.labels if label.code != NOTE]
    assert all(page.ink[max(y1, 0) : y2, max(x1, 0) : x2].any() for x1, y1, x2, y2 in boxes)


def test_texts_on_the_measured_pages_are_kept_out(tmp_path):
    files = {
        "pyramid-texts/sentences.csv": "spell,hiero_words\n22,𓀀𓏥\n23,𓀁\n199,𓀂\n200,𓀃\n",
        "oraec/texts.csv": "oraec_id,title\na,PT 77 / Nordwand\nb,PT 273 + PT 274\n",
        "oraec/sentences.csv": "oraec_id,hiero_words\na,𓀄\nb,𓀅\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    found = [sentence for source in texts.load(tmp_path) for sentence in source.sentences]
    assert found == [["A1", "Z1", "Z1", "Z1"], ["A4"], ["A5A"]]
