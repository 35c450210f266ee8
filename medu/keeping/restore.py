"""Checks a backup and loads it into an empty installation, on either database."""

import hashlib
import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from corpus import jobs
from corpus.actions.editions import IMPORT_PAGE
from corpus.models import Page, User
from corpus.models.jobs import Queue
from medu.keeping import tables
from medu.keeping.backup import DATABASE, FORMAT, MANIFEST, folders, pieces_of


class BadBackup(Exception):
    pass


@contextmanager
def checked(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    """The archive and its manifest, once every member has been found whole."""
    try:
        archive = ZipFile(path)
        manifest = json.loads(archive.read(MANIFEST))
        known = MigrationExecutor(connection).loader.graph.nodes
        if manifest["format"] != FORMAT or any(tuple(key) not in known for key in manifest["migrations"]):
            raise BadBackup(f"It was made by Medu {manifest['medu']}, which is newer than this one. Upgrade first.")
        for name, expected in manifest["sha256"].items():
            digest, (folder, *parts) = hashlib.sha256(), PurePosixPath(name).parts
            with archive.open(name) as member:
                for piece in pieces_of(member):
                    digest.update(piece)
            if digest.hexdigest() != expected or folder not in (DATABASE, *folders()) or ".." in parts:
                raise BadBackup(f"It is damaged: {name} is not as it was written.")
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise BadBackup("It is not a whole backup of Medu's. It may have been cut short or damaged.") from error
    with archive:
        yield archive, manifest


def restore(path: Path) -> None:
    """The tables are made as they were when it was written, filled in one transaction, and then migrated."""
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise BadBackup("This installation already has accounts. Restore into a new data folder and an empty database.")
    with checked(path) as (archive, manifest):
        names = [name for name in manifest["sha256"] if not name.startswith(f"{DATABASE}/")]
        if sum(archive.getinfo(name).file_size for name in names) > shutil.disk_usage(settings.DATA_DIR).free:
            raise BadBackup(f"Its files need more room than there is in {settings.DATA_DIR}.")
        migrations = [(app, name) for app, name in manifest["migrations"]]
        _migrate_to(migrations)
        for name in names:
            folder, _, rest = name.partition("/")
            (target := folders()[folder] / rest.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(name) as member, target.open("wb") as file:
                shutil.copyfileobj(member, file)
        _load(archive, tables.tables_at(migrations))
    call_command("migrate", interactive=False, verbosity=0)
    with transaction.atomic():  # Tiles are a cache, and were left out.
        for page in Page.objects.filter(width__gt=0, is_removed=False).select_related("upload").iterator():
            jobs.enqueue(IMPORT_PAGE, page.project_id, Queue.BULK, upload=page.upload, page=page)


def _migrate_to(migrations: list[tables.Migration]) -> None:
    graph = MigrationExecutor(connection).loader.graph
    last = {key[0]: key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf) if key in migrations}
    for app in {app for app, _ in graph.nodes} - set(tables.PASSING):
        MigrationExecutor(connection).migrate([last.get(app, (app, None))])


@transaction.atomic
def _load(archive: ZipFile, by_name: dict[str, tables.Table]) -> None:
    for name, table in by_name.items():
        with archive.open(f"{DATABASE}/{name}.jsonl") as lines:
            tables.load(table, lines)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(by_name.values())):
            cursor.execute(statement)
        cursor.execute("ANALYZE")
