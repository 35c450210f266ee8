"""The only ways to a protected object. To a stranger, what exists and what does not look the same."""

from functools import cache
from typing import Any, TypeVar, cast

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from corpus.errors import NotAllowed
from corpus.models import ApiToken, Member, Project, Role, User
from corpus.models.people import InProject
from corpus.prepared import Prepared

MAX_ID = 2**53  # The last whole number that JavaScript can hold.
Owned = TypeVar("Owned", bound=InProject)


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "Only a signed-in user gets past the middleware and the API's permissions."
    return request.user


def projects_of(request: HttpRequest) -> QuerySet[Project]:
    """The user's projects; with an API token, only the one that it was made for."""
    projects = Project.objects.filter(member_set__user=user_of(request), member_set__is_active=True)
    token = getattr(request, "auth", None)
    return projects.filter(pk=token.project_id) if isinstance(token, ApiToken) else projects


def visible(request: HttpRequest, rows: QuerySet[Owned]) -> QuerySet[Owned]:
    return rows.filter(project__in=projects_of(request))


def get_project(request: HttpRequest, pk: int) -> Project:
    return get_object_or_404(projects_of(request), pk=pk)


def get_visible(request: HttpRequest, rows: QuerySet[Owned], pk: int) -> Owned:
    return get_object_or_404(visible(request, rows), pk=pk)


def get_row(request: HttpRequest, model: type[Owned], pk: int) -> Owned:
    """As `get_visible` among all of the model's rows, and quicker."""
    token, rows = getattr(request, "auth", None), _row_of(model)(pk, user_of(request).pk) if pk <= MAX_ID else []
    if not rows or (isinstance(token, ApiToken) and token.project_id != rows[0].project_id):
        raise Http404
    return cast(Owned, rows[0])


@cache
def _row_of(model: type[InProject]) -> Prepared[Any]:
    return Prepared(
        lambda pk, user_id: model.objects.filter(pk=pk, project__in=_memberships(user_id).values("project"))
    )


def _memberships(user_id: int) -> QuerySet[Member]:
    return Member.objects.filter(user=user_id, is_active=True)


@Prepared
def _roles(user_id: int, project_id: int) -> QuerySet[Member, int]:
    return _memberships(user_id).filter(project=project_id).values_list("role", flat=True)


def role_of(user: User, project_id: int) -> int:
    """0 for someone who is no active member."""
    return max(_roles(user.pk, project_id), default=0)


def require(user: User | None, project_id: int, role: Role) -> User:
    if user is None or role_of(user, project_id) < role:
        raise NotAllowed(f"This needs the role of {role.label.lower()}{'' if role is Role.LEAD else ' or above'}.")
    return user
