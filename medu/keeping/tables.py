"""Tables as lines of JSON, which either database can take. Models are as the migrations left them."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

Table = type[models.Model]
Migration = tuple[str, str]

PASSING = ("auth", "axes", "contenttypes", "sessions")  # Apps that hold nobody's work.
BATCH = 2_000
_ENCODED = ("BinaryField", "DateTimeField", "JSONField", "UUIDField")


def applied_migrations() -> list[Migration]:
    return sorted(key for key in MigrationLoader(connection).applied_migrations if key[0] not in PASSING)


def tables_at(migrations: list[Migration]) -> dict[str, Table]:
    state = MigrationLoader(connection).project_state(migrations)
    return {table._meta.db_table: table for table in state.apps.get_models() if table._meta.app_label not in PASSING}


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query sees the database as the first did, and no writer waits."""
    connection.ensure_connection()
    usual = getattr(connection, "transaction_mode", None)  # SQLite's, which would take the write lock.
    vars(connection)["transaction_mode"] = "DEFERRED"
    try:
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        vars(connection)["transaction_mode"] = usual


def lines_of(table: Table) -> Iterator[bytes]:
    """The columns' names, and then each row. A piece holds many lines."""
    names, encode = [field.attname for field in table._meta.concrete_fields], json.JSONEncoder(default=_plain).encode
    rows = table._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
    yield f"{encode(names)}\n".encode()
    while batch := list(islice(rows, BATCH)):
        yield "".join(f"{encode(row)}\n" for row in batch).encode()


def load(table: Table, lines: Iterable[bytes]) -> None:
    """In plain SQL, as the ORM would give rows new timestamps."""
    rows, by_name = map(json.loads, lines), {field.attname: field for field in table._meta.concrete_fields}
    fields, quoted = [by_name[name] for name in next(rows)], connection.ops.quote_name
    encoded = [(at, field) for at, field in enumerate(fields) if field.get_internal_type() in _ENCODED]
    insert = f"INSERT INTO {quoted(table._meta.db_table)} ({', '.join(quoted(str(f.column)) for f in fields)}) VALUES "  # noqa: S608
    marks = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        while batch := list(islice(rows, BATCH // 4)):
            for row in batch:
                for at, field in encoded:
                    row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
            cursor.execute(insert + ", ".join([marks] * len(batch)), [value for row in batch for value in row])


def _plain(value: Any) -> str:
    if isinstance(value, datetime | UUID):
        return str(value)
    return b64encode(value).decode()
