"""The one-time link that creates an installation's first account."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from corpus.models import User


def _secret() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def path() -> str | None:
    """None once anybody has an account."""
    return None if User.objects.exists() else reverse("first_account", args=[_secret()])


def is_open_to(secret: str) -> bool:
    return constant_time_compare(secret, _secret()) and not User.objects.exists()
