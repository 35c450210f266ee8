"""Makes the database itself refuse to alter or delete a table's rows."""

from typing import Any

from django.apps import AppConfig
from django.db import connection, models
from django.db.models.signals import post_migrate

_MESSAGE = "history cannot be changed"
_tables: list[str] = []


def protect(app: AppConfig, *protected: type[models.Model]) -> None:
    """After every migration, since SQLite drops a table's triggers when a migration rebuilds it."""
    _tables.extend(model._meta.db_table for model in protected)
    post_migrate.connect(_create_triggers, sender=app)


def unprotected() -> list[str]:
    is_postgresql = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'"
            if is_postgresql
            else "SELECT name FROM sqlite_master"
        )
        names = {name for (name,) in cursor.fetchall()}
    return [table for table in _tables if not names.issuperset(_triggers(table))]


def _create_triggers(**_: Any) -> None:
    with connection.cursor() as cursor:
        for table in set(_tables).intersection(connection.introspection.table_names()):
            for statement in _triggers(table).values():
                cursor.execute(statement)


def _triggers(table: str) -> dict[str, str]:
    """The statement that makes each, by its name."""
    if connection.vendor == "postgresql":
        return {
            f"{table}_append_only": "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}'; END $$; "
            f"CREATE OR REPLACE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE ON {table} "
            "FOR EACH ROW EXECUTE FUNCTION refuse_change()"
        }
    return {
        f"{table}_no_{change}": f"CREATE TRIGGER IF NOT EXISTS {table}_no_{change} BEFORE {change} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"
        for change in ("update", "delete")
    }
