"""COCO: every boxed glyph as an annotation, to train detectors with."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corpus.models import Page
from exports.formats import images, shapes
from exports.grouping import image_name, page_label
from exports.source import Source
from exports.streams import Pieces, encoded, json_array, to_json
from mdc.tree import Kind


def write(source: Source) -> Pieces:
    return encoded(_Dataset(source).parts())


class _Dataset:
    """The annotations come first in the file, and gather the images and categories that follow them."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.categories: dict[tuple[str, str], int] = {}
        self.regions: dict[int, list[list[int]]] = defaultdict(list)

    def parts(self) -> Iterator[str]:
        source = self.source
        info = {"description": source.title, "year": source.at.year, "date_created": f"{source.at:%Y-%m-%d}"}
        yield f'{{"info":{to_json(info)},"licenses":[],\n"annotations":'
        yield from json_array(self._annotations())
        yield ',\n"images":'
        yield from json_array(self._image(page) for page in source.pages.values() if page.pk in self.regions)
        yield ',\n"categories":'
        yield from json_array(
            {"id": pk, "name": name, "supercategory": kind} for (kind, name), pk in self.categories.items()
        )
        yield "}\n"

    def _annotations(self) -> Iterator[dict[str, Any]]:
        for text in self.source.texts():
            for region, glyphs in text.by_region():
                self.regions[region.page].append(shapes.xywh(region.box))
                about = {"text_id": text.row["id"], "status": text.status, "faces": region.faces}
                for glyph in glyphs:
                    if not glyph.box:
                        continue
                    box = shapes.xywh(glyph.box)
                    category = glyph.kind, glyph.code if glyph.kind == Kind.SIGN else glyph.kind
                    yield {
                        "id": glyph.id,
                        "image_id": region.page,
                        "category_id": self.categories.setdefault(category, len(self.categories) + 1),
                        "bbox": box,
                        "area": shapes.area(glyph.outline) if glyph.outline else box[2] * box[3],
                        "segmentation": [[n for point in polygon for n in point] for polygon in glyph.outline or ()],
                        "iscrowd": 0,
                        "attributes": about | {"marks": glyph.marks},
                    }

    def _image(self, page: Page) -> dict[str, Any]:
        return {
            "id": page.pk,
            "file_name": image_name(page),
            "width": page.width,
            "height": page.height,
            "coco_url": images.url(self.source, page),
            "title": page_label(page),
            "regions": self.regions[page.pk],
        }
