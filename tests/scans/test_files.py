import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from scans.files import UnreadableFile, open_document
from scans.pyramid import TILE, tile_path, top_level
from scans.tiles import write_tiles

PAGE = np.full((120, 80), 255, np.uint8)
PAGE[10:50, 10:30], PAGE[80:100, 40:70] = 0, 128


def page():
    return Image.fromarray(PAGE)


def pages_of(path):
    with open_document(path) as document:
        return [document.page(index) for index in range(document.page_count)]


def transparent():
    return Image.merge("RGBA", [*Image.new("RGB", (80, 120)).split(), Image.fromarray(255 - PAGE)])


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return {"exif": exif}


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("grey.png", page(), {}),
        ("colour.jpg", page().convert("RGB"), {"quality": 95}),
        ("lossless.jp2", page(), {}),
        ("lossless.webp", page(), {"lossless": True}),
        ("palette.png", page().convert("P"), {}),
        ("16-bit.png", Image.fromarray(PAGE.astype(np.uint16) * 257), {}),
        ("16-bit.tif", Image.fromarray(PAGE.astype(np.uint16) * 257), {}),
        ("12-bit-in-16.tif", Image.fromarray(PAGE.astype(np.uint16) * 16), {}),
        ("float.tif", Image.fromarray(PAGE.astype(np.float32) / 255), {}),
        ("cmyk.jpg", page().convert("CMYK"), {"quality": 95}),
        ("cmyk.tif", page().convert("CMYK"), {}),
        ("transparent.png", transparent(), {}),
        ("turned.jpg", page().rotate(90, expand=True), {"quality": 95, **turned()}),
        ("turned.tif", page().rotate(90, expand=True), turned()),
        ("turned.png", page().rotate(90, expand=True), turned()),
        ("scan.pdf", page(), {"resolution": 300, "quality": 95}),
        ("no-resolution.pdf", page(), {"quality": 95}),
        ("misnamed.pdf", page(), {"format": "PNG"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_way_of_saving_a_scan_gives_the_same_page(tmp_path, name, image, options):
    image.save(tmp_path / name, **options)
    (pixels,) = pages_of(tmp_path / name)
    grey = pixels if pixels.ndim == 2 else pixels[..., 1]
    assert grey.shape == PAGE.shape
    assert np.abs(grey.astype(int) - PAGE).mean() < 2


def test_a_bilevel_fax_tiff_is_black_and_white(tmp_path):
    Image.fromarray(PAGE > 200).save(tmp_path / "fax.tif", compression="group4")
    assert np.array_equal(pages_of(tmp_path / "fax.tif")[0], (PAGE > 200) * 255)


@pytest.mark.parametrize("name", ["volume.tif", "volume.pdf"])
def test_a_volume_gives_its_pages_in_order(tmp_path, name):
    first, *rest = (Image.new("L", (width, 50), 255) for width in (30, 40, 50))
    first.save(tmp_path / name, save_all=True, append_images=rest)
    assert [pixels.shape[1] for pixels in pages_of(tmp_path / name)] == [30, 40, 50]


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"


ENCRYPTED_PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
    b"3 0 obj<</Filter/Standard/V 1/R 2/P -4/O<" + b"ab" * 32 + b">/U<" + b"cd" * 32 + b">>>endobj\n"
    b"trailer<</Root 1 0 R/Encrypt 3 0 R/ID[<00><00>]>>\n%%EOF"
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"), (b"spell,witness\n", "not a PNG"), (png_claiming(100, 100), "damaged"),
        (png_claiming(20_000, 20_000), "400 million pixels"), (b"%PDF-1.7\nbroken", "damaged"),
        (ENCRYPTED_PDF, "encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UnreadableFile, match=cause):
        pages_of(tmp_path / "file")


def test_tiles_cover_the_page_at_every_level(tmp_path):
    pixels = np.full((1100, 600, 3), 255, np.uint8)
    pixels[1050:, 550:] = (255, 0, 0)
    write_tiles(pixels, tmp_path / "tiles")
    assert top_level(600, 1100) == 2
    assert len(list((tmp_path / "tiles").glob("*-*-*.jpg"))) == 6 + 2 + 1
    with Image.open(tile_path(tmp_path / "tiles", 2, 1, 2)) as corner:
        assert corner.size == (TILE, TILE)
        assert corner.getpixel((60, 50)) == pytest.approx((255, 0, 0), abs=5)
