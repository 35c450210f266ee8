"""Checks that what is stored is whole. Each check yields what is wrong, and what to do about it."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, models
from django.db.models import F, Max

from corpus import append_only
from corpus.models import Event, Upload
from mdc.writer import write
from medu.keeping.tables import one_moment
from recognition.engine.folders import TABLE_FILE
from recognition.models import ModelChoice
from transcription import light_glyphs, structure
from transcription.models import Glyph, Transcription

RESTORE = "Restore the latest backup into a new data folder."
COPY_BACK = "Copy it back from a backup's folder of the same name."
BATCH = 2_000


def database_file() -> Iterator[str]:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            if (verdict := cursor.fetchone()[0]) != "ok":
                yield f"The database file is damaged ({verdict}). {RESTORE}"


def files() -> Iterator[str]:
    for table in apps.get_models():
        for field in (field for field in table._meta.fields if isinstance(field, models.FileField)):
            names = table._base_manager.values_list(field.name, flat=True).distinct().iterator()
            yield from (f"uploads/{name} is missing. {COPY_BACK}" for name in names if not default_storage.exists(name))
    for upload in Upload.objects.exclude(file="").iterator():
        if default_storage.exists(upload.file.name):
            with default_storage.open(upload.file.name) as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != upload.sha256:
                    yield f"uploads/{upload.file.name} ({upload}) is not as it was uploaded. {COPY_BACK}"
    for choice in ModelChoice.objects.exclude(address="").select_related("project"):
        if not (settings.MODELS_DIR / choice.address / TABLE_FILE).exists():
            yield f"models/{choice.address}, which {choice.project} reads with, is missing. {COPY_BACK}"


def history() -> Iterator[str]:
    if unprotected := append_only.unprotected():
        yield f"The database would let {', '.join(unprotected)} be changed. Run `medu migrate`, which protects them."
    with one_moment():
        texts = Transcription.objects.filter(is_deleted=False).order_by("pk")
        rows = texts.values_list("pk", "structure", "mdc").iterator(BATCH)
        while batch := list(islice(rows, BATCH)):
            yield from _against_history(batch)
        for pk in texts.exclude(published=None).exclude(published__transcription=F("pk")).values_list("pk", flat=True):
            yield f"Transcription {pk} is published with another's revision. {RESTORE}"


def _against_history(texts: list[tuple[int, Any, str]]) -> Iterator[str]:
    """A text must read as its glyphs do, and as the last event that changed it says."""
    span = texts[0][0], texts[-1][0]
    glyphs = light_glyphs.by_transcription(Glyph.objects.filter(transcription__pk__range=span))
    wordings = Event.objects.filter(after__has_key="mdc", transcription_id__range=span).order_by()
    last = wordings.values("transcription_id").annotate(last=Max("id")).values("last")
    events = Event.objects.filter(pk__in=last).values_list("transcription_id", "after")
    told = {pk: after["mdc"] for pk, after in events if after}
    for pk, tree, mdc in texts:
        try:
            is_whole = write(structure.load(tree, glyphs[pk])) == mdc
        except KeyError:
            is_whole = False
        if not is_whole or told.get(pk, "") != mdc:
            what = "its history" if is_whole else "its signs"
            yield f"The text at /texts/{pk}/ does not agree with {what}. Check it against its page, and type it again."
