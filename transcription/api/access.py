"""Who is calling the API, and whether they may write."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from corpus.errors import NotAllowed
from corpus.models import ApiToken, User


class BearerToken(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.matching(key).select_related("created_by").first()
        if token is None:
            raise exceptions.AuthenticationFailed("The token is unknown, expired or revoked.")
        return token.created_by, token


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class WithinTokenScope(permissions.BasePermission):
    """A view names in `in_person` its actions that would let a token reach beyond its project, or outlive itself."""

    def has_permission(self, request: Request, view: object) -> bool:
        if not isinstance(request.auth, ApiToken):
            return True
        if getattr(view, "action", None) in getattr(view, "in_person", ()):
            raise NotAllowed("No token may do this. It takes a person who is signed in.")
        if request.method not in permissions.SAFE_METHODS and not request.auth.can_write:
            raise NotAllowed("This token is read-only.")
        return True


# For a POST that changes nothing, which a read-only token may send too.
ONLY_READS = [permissions.IsAuthenticated]
