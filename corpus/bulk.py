"""Writes rows given as tuples. For a million glyphs this is ten times as quick as making a model of each.

Values are as the database takes them, so JSON is text. SQLite and PostgreSQL both call the columns of a VALUES list
column1, column2 and so on.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models

from corpus.history import Act, EventKind, Fields
from corpus.models import Event

BATCH = 1_000
Item = TypeVar("Item")
Rows = Iterable[Sequence[Any]]


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def new_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Within a transaction, for rows that it inserts before any others of the model."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
            cursor.execute("SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
            return [pk for (pk,) in cursor.fetchall()]
        cursor.execute("SELECT COALESCE(MAX(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        (first,) = cursor.fetchone()  # Nobody else writes to SQLite meanwhile.
        return range(first, first + count)


def insert(like: models.Model, names: Sequence[str], rows: Rows) -> None:
    """The rows give the named fields. Every other field is as in `like`."""
    given = [_field(type(like), name) for name in names]
    others = [field for field in like._meta.concrete_fields if field not in given and not field.primary_key]
    constants = [field.get_db_prep_save(field.pre_save(like, add=True), connection) for field in others]
    columns = ", ".join(_name(field.column) for field in (*others, *given))
    values = ", ".join(["%s"] * len(others) + _values(given))
    _execute(f"INSERT INTO {_name(like._meta.db_table)} ({columns}) SELECT {values} FROM {{}}", constants, rows)  # noqa: S608


def update(model: type[models.Model], names: Sequence[str], rows: Rows, **same: Any) -> None:
    """Each row is an id, and then the named fields. The keywords are set in all of them."""
    given, others = ([_field(model, name) for name in some] for some in (["id", *names], same))
    constants = [field.get_db_prep_save(same[field.name], connection) for field in others]
    key, *values = _values(given)
    pairs = zip([*others, *given[1:]], ["%s"] * len(others) + values, strict=True)
    changes = ", ".join(f"{_name(field.column)} = {value}" for field, value in pairs)
    _execute(f"UPDATE {_name(model._meta.db_table)} SET {changes} FROM {{}} WHERE id = {key}", constants, rows)  # noqa: S608


def record(
    act: Act, project_id: int, verb: str, model: type[models.Model],
    changes: Iterable[tuple[int, int | None, Fields | None, Fields]],
) -> None:  # fmt: skip
    """An event for each change: its subject's id, its transcription's id, and the fields before and after."""
    assert act.row is not None, "Events belong inside an @action."
    like = Event(project_id=project_id, action=act.row, verb=verb, subject_type=str(model._meta.model_name))
    changes = list(changes)
    act.kinds |= {
        EventKind(project_id, verb, like.subject_type, bool(text), frozenset(new)) for _, text, _, new in changes
    }
    rows = ((pk, text, before and json.dumps(before), json.dumps(after)) for pk, text, before, after in changes)
    insert(like, ("subject_id", "transcription_id", "before", "after"), rows)


def _field(model: type[models.Model], name: str) -> Any:
    return model._meta.get_field(name)


def _name(name: str | None) -> str:
    return connection.ops.quote_name(name or "")


def _values(fields: Sequence[Any]) -> list[str]:
    """PostgreSQL would take JSON, and a column of nothing but nulls, for text."""
    return [
        f"CAST(column{number} AS {field.cast_db_type(connection).partition('(')[0]})"
        if connection.vendor == "postgresql"
        else f"column{number}"
        for number, field in enumerate(fields, 1)
    ]


def _execute(statement: str, constants: Sequence[Any], rows: Rows) -> None:
    with connection.cursor() as cursor:
        for batch in batches(rows):
            places = ", ".join([f"({', '.join(['%s'] * len(batch[0]))})"] * len(batch))
            cursor.execute(statement.format(f"(VALUES {places}) AS given"), [*constants, *chain.from_iterable(batch)])
