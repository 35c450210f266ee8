"""Tokens and invitations: secrets that are shown once, when they are made."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.actions import people
from corpus.errors import NotAllowed
from corpus.history import Act
from corpus.models import ApiToken, Invitation
from transcription.api import requests
from transcription.api.access import ONLY_READS
from transcription.api.base import Endpoints, acting, changes

SHOWN_ONCE = "It is not kept, so it is null when the `action` is repeated."


class Secrets(mixins.ListModelMixin, Endpoints):
    def get_queryset(self) -> QuerySet[Any]:
        """A lead sees all of a project's, and others their own. A list leaves out those that have lapsed."""
        rows = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return rows
        rows = people.secrets_seen_by(access.user_of(self.request), rows)
        return rows if self.detail else rows.filter(pk__in=rows.model.live())

    def issued(self, pk: int, secret: str, name: str, written: Callable[[str], str] = str) -> Response:
        """After a repeated action the row is the first request's, whose secret is gone."""
        is_new = self.get_queryset().filter(digest=ApiToken.digest_of(secret)).exists()
        shown = self.shown(pk) | {name: written(secret) if is_new else None}
        return Response(shown, status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    created_by = serializers.CharField(source="created_by.username", help_text="Whom it acts as.")

    class Meta:
        model = ApiToken
        fields: tuple[str, ...] = ("id", "project", "name", "can_write", "created_by", "created_at", "expires_at")


class IssuedTokenSerializer(TokenSerializer):
    secret = serializers.CharField(allow_null=True, help_text=SHOWN_ONCE)

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "secret")


class NewToken(requests.Write):
    name = serializers.CharField(max_length=80, help_text="What it is for.")
    days = serializers.IntegerField(min_value=1, max_value=3650, default=365, help_text="Until it expires.")
    can_write = serializers.BooleanField(default=False)


class Tokens(Secrets):
    """Your live tokens or, for a lead, everybody's."""

    queryset = ApiToken.objects.select_related("created_by")
    serializer_class = TokenSerializer
    in_person = ("create",)

    @extend_schema(request=NewToken, responses={201: IssuedTokenSerializer})
    def create(self, request: Request, project: int) -> Response:
        """Make a token. Another token cannot, as that would let it outlive its own end."""
        owner, (act, fields), secret = self.project, acting(NewToken, request), people.new_token()
        return self.issued(people.create_token(act, owner, secret=secret, **fields), secret, "secret")

    @changes(requests.Write, permission_classes=ONLY_READS)
    def revoke(self, act: Act, token: ApiToken) -> int:
        """End a token now. Any token may revoke itself, and no other."""
        if self.request.auth not in (None, token):
            raise NotAllowed("A token can revoke only itself.")
        return people.revoke_token(act, token)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    role = requests.RoleField()
    created_by = serializers.CharField(source="created_by.username")

    class Meta:
        model = Invitation
        fields: tuple[str, ...] = ("id", "role", "created_by", "created_at", "expires_at")


class IssuedInvitationSerializer(InvitationSerializer):
    link = serializers.CharField(allow_null=True, help_text=SHOWN_ONCE)

    class Meta(InvitationSerializer.Meta):
        fields = (*InvitationSerializer.Meta.fields, "link")


class Invite(requests.Write):
    role = requests.RoleField()


class Invitations(Secrets):
    """Those that are still open."""

    queryset = Invitation.objects.select_related("created_by")
    serializer_class = InvitationSerializer

    @extend_schema(request=Invite, responses={201: IssuedInvitationSerializer})
    def create(self, request: Request, project: int) -> Response:
        """Make a link that admits one person, within seven days. It takes a lead."""
        owner, (act, fields), secret = self.project, acting(Invite, request), people.new_secret()
        pk = people.invite(act, owner, fields["role"], secret)
        return self.issued(
            pk, secret, "link", lambda secret: request.build_absolute_uri(reverse("join", args=[secret]))
        )

    @changes(requests.Write)
    def revoke(self, act: Act, invitation: Invitation) -> int:
        """End an invitation that has not been used."""
        return people.revoke_invitation(act, invitation)
