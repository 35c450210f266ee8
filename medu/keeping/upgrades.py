"""Brings the database up to this version of Medu."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def is_ahead() -> bool:
    """Whether a newer Medu has migrated it."""
    loader = MigrationExecutor(connection).loader
    return any(key not in loader.graph.nodes and key not in loader.replacements for key in loader.applied_migrations)


def upgrade() -> Path | None:
    """On SQLite, a database that has to change is copied first. Returns where to."""
    copy = None
    if connection.vendor == "sqlite" and is_behind() and connection.introspection.table_names():
        copy = Path(settings.DATA_DIR, "backups", f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3")
        copy.parent.mkdir(exist_ok=True)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(copy)])
    call_command("migrate", interactive=False, verbosity=0)
    return copy
