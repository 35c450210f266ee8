"""Writes a project's verified signs as a labelled set: a folder of crops for each sign, as `medu train` reads them."""

from collections import Counter
from io import BytesIO
from itertools import groupby

import numpy as np
from PIL import Image

from corpus.history import Fields
from corpus.importing import pixels_of
from corpus.models import Page
from recognition.engine.contract import resized
from recognition.engine.ink import grey
from recognition.insight.findings import file_of
from recognition.learning import pages
from recognition.learning.embeddings import write_whole
from recognition.learning.glyphs import class_of
from recognition.library import archives
from recognition.library.verified import verified
from recognition.machine import machine_of
from recognition.models import Finding

QUADRAT = 96  # Pixels, in every crop, so that a sign's size is kept.
MOST_OF_A_SIGN, MOST_OF_A_SIGN_ON_A_PAGE = 100, 20


def write_set(finding: Finding, source: str) -> Fields:
    project = finding.project
    machine, content, counts = machine_of(project, source), BytesIO(), Counter[str]()
    rows = verified(project, source).order_by("region__page", "pk")
    with archives.writing(content, holds="signs", script=project.script, quadrat=QUADRAT) as archive:
        fields = rows.values_list("region__page", "pk", "kind", "code", "box", "region__faces").iterator()
        for page_id, own in groupby(fields, lambda row: row[0]):
            here, wanted = Counter[str](), {}
            for _, pk, kind, code, box, faces in own:
                name = class_of(kind, code)
                if counts[name] < MOST_OF_A_SIGN and here[name] < MOST_OF_A_SIGN_ON_A_PAGE:
                    counts[name], here[name] = counts[name] + 1, here[name] + 1
                    wanted[f"{name}/page{page_id}_{pk}.png"] = machine.place(box or (), faces)
            if wanted:
                page = Page.objects.get(pk=page_id)
                pixels, zoom = pixels_of(page), QUADRAT / pages.scale_of(page, pages.places_on(page, machine))
            for name, ((x1, y1, x2, y2), is_mirrored) in wanted.items():
                crop = resized(grey(pixels[max(y1, 0) : y2 + 1, max(x1, 0) : x2 + 1]), zoom)
                with archive.open(name, "w") as file:
                    Image.fromarray(np.fliplr(crop) if is_mirrored else crop).save(file, "PNG")
    write_whole(file_of(finding), content.getvalue())
    return {"crops": counts.total(), "signs": len(counts)}
