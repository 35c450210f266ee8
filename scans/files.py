"""Opens what scanners and libraries produce, one page at a time."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import BinaryIO, Protocol

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

MAX_PIXELS = 150_000_000  # A folio at 600 dpi has 82 million.
MAX_PAGES = 2_000
FORMATS = ("PNG", "JPEG", "TIFF", "JPEG2000", "WEBP")
PDF_DPI, MOST_PDF_DPI = 300, 600

Pixels = NDArray[np.uint8]

Image.MAX_IMAGE_PIXELS = None  # Each page is held to MAX_PIXELS before it is decoded.
_PDFIUM = Lock()  # PDFium is not thread-safe, even across documents.
_SUBFILE_TYPE, _THUMBNAIL = 254, 1


class UnreadableFile(ValueError):
    """The message names the cause, for the person who brought the file."""


class Document(Protocol):
    page_count: int

    def page(self, index: int) -> Pixels:
        """Upright, with 8 bits to a channel, as grey or RGB."""

    def close(self) -> None: ...


@contextmanager
def open_document(path: Path) -> Iterator[Document]:
    """The kind of file is told by its content, never by its name."""
    try:
        with path.open("rb") as file:
            head = file.read(1024)
    except OSError as error:
        raise UnreadableFile(f"The file cannot be opened: {error.strerror}.") from error
    if not head:
        raise UnreadableFile("The file is empty.")
    with path.open("rb") as file, closing(_Pdf(path) if b"%PDF-" in head else _Picture(file)) as document:
        if document.page_count > MAX_PAGES:
            raise UnreadableFile(f"The file has more than {MAX_PAGES:,} pages. Split it into parts.")
        yield document


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnreadableFile:
        raise
    except UnidentifiedImageError as error:
        raise UnreadableFile(
            "The file is not a PNG, JPEG, TIFF, JPEG 2000, WebP or PDF, or its start is damaged."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, pypdfium2.PdfiumError) as error:
        if getattr(error, "err_code", None) in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableFile("The PDF is encrypted. Save a copy without its password.") from error
        raise UnreadableFile("The file is damaged or incomplete. Copy or export it again.") from error


def _check_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableFile(
            f"The page has {width * height / 1e6:,.0f} million pixels, and the limit is {MAX_PIXELS // 10**6} million. "
            "Scan it at 600 dpi or less."
        )


class _Picture:
    def __init__(self, file: BinaryIO) -> None:
        # Given a path, Pillow maps an uncompressed TIFF into memory, and scrambles it if it is also rotated.
        with _decoding():
            self._image = Image.open(file, formats=FORMATS)
            self._frames = self._page_frames() or [0]
        self.page_count = len(self._frames)

    def _page_frames(self) -> list[int]:
        """Only a TIFF has pages. Further frames elsewhere, and a TIFF's thumbnails, are previews."""
        frames: list[int] = []
        while self._image.format == "TIFF" and len(frames) <= MAX_PAGES:
            if not self._image.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL:
                frames.append(self._image.tell())
            try:
                self._image.seek(self._image.tell() + 1)
            except EOFError:
                break
        return frames

    def page(self, index: int) -> Pixels:
        with _decoding():
            self._image.seek(self._frames[index])
            _check_size(*self._image.size)
            ImageOps.exif_transpose(self._image, in_place=True)
            return _pixels(self._image)

    def close(self) -> None:
        self._image.close()


def _pixels(image: Image.Image) -> Pixels:
    """Converted in strips, so that a folio is not held three times over."""
    deep = image.mode.startswith(("I", "F"))
    mode = "L" if deep or image.mode in ("1", "L", "LA") else "RGB"
    strips = [(0, top, image.width, min(top + 256, image.height)) for top in range(0, image.height, 256)]
    # Pillow would clip deep values. Scanners also store 12 or 14 bits in 16, so the lightest sets the scale.
    lightest = max(float(np.asarray(image.crop(strip)).max()) for strip in strips) if deep else 255
    white = 2 ** max(int(lightest).bit_length(), 1) - 1
    pixels = np.empty((image.height, image.width, *([3] if mode == "RGB" else [])), np.uint8)
    for box in strips:
        strip = image.crop(box)
        if deep:
            strip = Image.fromarray((np.asarray(strip) * (255 / white)).round().clip(0, 255).astype(np.uint8))
        elif strip.has_transparency_data:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
        pixels[box[1] : box[3]] = np.asarray(strip if strip.mode == mode else strip.convert(mode))
    return pixels


class _Pdf:
    def __init__(self, path: Path) -> None:
        with _PDFIUM, _decoding():
            self._pdf = pypdfium2.PdfDocument(path)
            self.page_count = len(self._pdf)

    def page(self, index: int) -> Pixels:
        with _PDFIUM, _decoding(), closing(self._pdf[index]) as page:
            width, height = page.get_size()
            scale = _pixels_per_point(page)
            _check_size(width * scale, height * scale)
            # The bitmap's size is rounded up, and a scan must not gain a pixel by it.
            pixels = np.asarray(page.render(scale=scale * (1 - 1e-6), rev_byteorder=True).to_numpy(), np.uint8)
        red, green, blue = np.moveaxis(pixels[::3, ::3], 2, 0)
        return pixels[..., 1].copy() if np.array_equal(red, green) and np.array_equal(blue, green) else pixels

    def close(self) -> None:
        with _PDFIUM:
            self._pdf.close()


def _pixels_per_point(page: pypdfium2.PdfPage) -> float:
    """The resolution of the scan that the page holds, or PDF_DPI for a typeset page."""
    area = math.prod(page.get_size())
    scans = []
    for picture in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if (covered := (right - left) * (top - bottom)) > area / 2:
            scans.append(math.sqrt(math.prod(picture.get_px_size()) / covered))
    # A scan saved with no resolution lies at 72 dpi, on a page as large as it needs.
    return min(max(scans), MOST_PDF_DPI / 72) if scans else min(PDF_DPI / 72, math.sqrt(MAX_PIXELS / 2 / max(area, 1)))
