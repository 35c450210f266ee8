"""The caller, and a project's members."""

from typing import Any

import django_filters
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from django_filters.rest_framework import BooleanFilter
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, views
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.actions import people
from corpus.history import Act
from corpus.models import Member, Role, User
from corpus.views.projects import password_link
from transcription.api import requests
from transcription.api.base import Collection, changes
from transcription.api.secrets import TokenSerializer
from transcription.filters import WholeFilter


class UserSerializer(serializers.ModelSerializer[User]):
    name = serializers.CharField(source="__str__")

    class Meta:
        model, fields = User, ("id", "username", "name")


class CallerSerializer(serializers.Serializer[Any]):
    user = UserSerializer()
    token = TokenSerializer(source="auth", allow_null=True)


class Me(views.APIView):
    @extend_schema(responses=CallerSerializer)
    def get(self, request: Request) -> Response:
        """Whom you act as, and with which token, in which project and until when."""
        return Response(CallerSerializer(request).data)


class MemberSerializer(serializers.ModelSerializer[Member]):
    user = UserSerializer()
    role = requests.RoleField()

    class Meta:
        model, fields = Member, ("id", "user", "role", "is_active")


class MemberFilter(django_filters.FilterSet):  # type: ignore[misc]
    user = WholeFilter("user_id")
    username = django_filters.CharFilter("user__username")
    is_active = BooleanFilter()


class ChangeMember(requests.Write):
    role = requests.RoleField(required=False)
    is_active = serializers.BooleanField(required=False)


class Members(Collection):
    """People join by an invitation, and are deactivated, not removed."""

    queryset = Member.objects.select_related("user")
    serializer_class, filterset_class = MemberSerializer, MemberFilter
    in_person = ("reset_password",)

    @changes(ChangeMember)
    def change(self, act: Act, member: Member, role: Role | None = None, is_active: bool | None = None) -> int:
        """Change the fields that are given. It takes a lead."""
        return people.change_member(act, member, role, is_active=is_active)

    @extend_schema(request=None, responses=inline_serializer("Link", {"link": serializers.CharField()}))
    @action(["post"], detail=True)
    @method_decorator(never_cache)
    def reset_password(self, request: Request, pk: int) -> Response:
        """A link at which the member sets a new password. It takes a lead who is signed in, and no token."""
        return Response({"link": password_link(request, self.get_object())})
