"""API tokens. Only a hash is stored, so a token can be shown once."""

import secrets
from datetime import timedelta

from django.utils import timezone

from annotations.models.accounts import TOKEN_PREFIX, ApiToken, TokenScope, token_digest
from annotations.models.people import Project, User


def make_token(
    user: User,
    name: str,
    *,
    scope: str = TokenScope.FULL,
    project: Project | None = None,
    days: int | None = None,
) -> tuple[ApiToken, str]:
    """The stored row, and the token itself."""
    token = TOKEN_PREFIX + secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=days) if days else None
    stored = user.tokens.create(
        name=name, digest=token_digest(token), scope=scope, project=project, expires_at=expires_at
    )
    return stored, token
