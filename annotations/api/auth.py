"""Who is calling the API, and how far their token reaches."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from annotations.models.accounts import TOKEN_PREFIX, ApiToken, TokenScope, token_digest
from annotations.models.people import Rater, User
from annotations.web import access


class BearerAuthentication(BaseAuthentication):
    """`request.auth` becomes the API token or the rater. A rater's `request.user` is anonymous."""

    def authenticate(self, request: Request) -> tuple[Any, ApiToken | Rater] | None:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = token.strip()
        if token.startswith(TOKEN_PREFIX):
            found = ApiToken.objects.select_related("user").filter(digest=token_digest(token)).first()
            if found and found.expired:
                raise AuthenticationFailed("This token has expired. Make a new one on your account page.")
            if found and found.user.is_active:
                return found.user, found
        elif rater := access.rater_for(token):
            return AnonymousUser(), rater
        raise AuthenticationFailed("This token is unknown or has been revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class IsAccount(BasePermission):
    """A manager or viewer, within their token's scope. `access` decides which objects they reach."""

    message = "This call needs an account's API token, not a rater's."

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, User):
            return False
        scope = request.auth.scope if isinstance(request.auth, ApiToken) else TokenScope.FULL
        if scope == TokenScope.READ and request.method not in SAFE_METHODS:
            raise PermissionDenied("This token can only read.")
        if scope == TokenScope.UPLOAD and request.method not in getattr(view, "upload_methods", ()):
            raise PermissionDenied("This token can only upload outputs and read their results.")
        return True


class IsRater(BasePermission):
    message = "This call needs a rater's token."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Rater)


def may_write(request: Request) -> bool:
    """False for a token of limited scope, which must not see a link that reaches further than it does."""
    return not isinstance(request.auth, ApiToken) or request.auth.scope == TokenScope.FULL
