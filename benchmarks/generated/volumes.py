"""PDF files whose every page is a scan of one real plate."""

from io import BytesIO
from pathlib import Path

import pypdfium2
from PIL import Image

PLATE = Path("handcopies", "train", "jequier-plate-07.jpg")


def pdf(picture: Image.Image, dpi: int, pages: int, *, shared: bool = False) -> bytes:
    """With `shared` the file holds the picture only once."""
    picture.save(one := BytesIO(), "PDF", resolution=dpi)
    leaf, volume = pypdfium2.PdfDocument(one.getvalue()), pypdfium2.PdfDocument.new()
    for _ in range(1 if shared else pages):
        volume.import_pages(leaf, [0] * pages if shared else [0])
    volume.save(file := BytesIO())
    return file.getvalue()
