"""The one way to a project's sign list."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import Count, Max, QuerySet

from corpus.models import Project, Script, Sign
from corpus.prepared import Prepared
from mdc.sign_list import GARDINER, OwnSign, SignList


def signs_of(project_id: int) -> SignList:
    """As it stands now. This is one query, unless the list has changed since this process last read it."""
    ((script, count, changed_at),) = _state(project_id)
    if not count:
        return GARDINER if script == Script.EGYPTIAN else SignList(is_egyptian=False)
    return _read(project_id, script, count, changed_at)


@Prepared
def _state(project_id: int) -> QuerySet[Project, Any]:
    rows = Project.objects.filter(pk=project_id).values_list("script")
    return rows.annotate(Count("sign_set"), Max("sign_set__changed_at"))


@lru_cache(maxsize=16)
def _read(project_id: int, script: str, _count: int, _changed_at: datetime) -> SignList:
    rows = Sign.objects.filter(project=project_id, is_removed=False).values_list("code", "name", "character")
    return SignList((OwnSign(*row) for row in rows), is_egyptian=script == Script.EGYPTIAN)
