"""Database constraints that several models need."""

from django.db import models


def one_of(name: str, field: str, choices: type[models.Choices]) -> models.CheckConstraint:
    return models.CheckConstraint(name=name, condition=models.Q(**{f"{field}__in": choices.values}))


def unique_with_null(name: str, *fields: str, nullable: str) -> list[models.BaseConstraint]:
    """Unique, where two rows that both lack `nullable` count as the same. SQLite has no NULLS NOT DISTINCT."""
    missing = models.Q(**{f"{nullable}__isnull": True})
    return [
        models.UniqueConstraint(name=name, fields=[*fields, nullable]),
        models.UniqueConstraint(name=f"{name}_without_{nullable}", fields=fields, condition=missing),
    ]
