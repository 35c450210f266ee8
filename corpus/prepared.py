"""Queries that every keystroke makes. Django takes several times as long to build one as the database to answer it."""

from collections.abc import Callable
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

Row = TypeVar("Row")
_MARK = 2**31 - 100  # It and the next few stand for the arguments while the query is compiled.


class Prepared(Generic[Row]):
    """Decorates a function from ids to a queryset, with nothing else in it that varies. It runs once a connection."""

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._marks = range(_MARK, _MARK + len(signature(build).parameters))

    def __call__(self, *ids: int) -> list[Row]:
        compiled = vars(connections[DEFAULT_DB_ALIAS]).setdefault("prepared", {})  # A compiler has one connection.
        if self not in compiled:
            rows: Any = self._build(*self._marks)
            compiler = rows.query.get_compiler(rows.db)
            rows.query.get_compiler = lambda *_, **__: compiler
            compiled[self] = rows, compiler, *compiler.as_sql()
        rows, compiler, sql, parameters = compiled[self]
        given = dict(zip(self._marks, ids, strict=True))
        compiler.as_sql = lambda: (sql, [given.get(p, p) if isinstance(p, int) else p for p in parameters])
        return list(rows._iterable_class(rows))
