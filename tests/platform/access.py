"""Makes requests as each kind of person."""

from uuid import uuid4

from django.core.files import File
from django.db import transaction
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.urls import URLResolver, reverse

from corpus.models import Role


def outcome(client, name, arguments, body):
    url = reverse(name, args=arguments)
    files = [value for value in (body or {}).values() if isinstance(value, File)]
    for file in files:
        file.seek(0)  # The last person's request read it.
    with transaction.atomic():
        if body is None:
            response = client.get(url)
        elif name.startswith("api:"):
            kind = MULTIPART_CONTENT if files else "application/json"
            response = client.post(url, {"action": str(uuid4()), **body}, kind)
        else:
            response = client.post(url, body)
        transaction.set_rollback(True)
    if response.status_code == 401 or response.get("Location", "").startswith("/sign-in/"):
        return "sign in"
    if response.status_code in (200, 201, 202, 204, 302):
        return "allowed"
    return {403: "refused", 404: "hidden"}.get(response.status_code, response)


def names(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from names(pattern.url_patterns, f"{pattern.namespace}:")
        else:
            yield prefix + pattern.name


def names_in(feature):
    """The names of the routes in a feature's `urls` module."""
    return {*names(feature.urlpatterns), *names(feature.api_patterns, "api:")}


def assert_open_to_exactly(routes, everybody):
    """Each route is (name, arguments, body or None, the least role that may make the request)."""
    clients = [Client(), *(person.client for person in everybody)]
    for name, arguments, body, least in routes:
        expected = ["sign in", "hidden", *("allowed" if role >= least else "refused" for role in Role)]
        assert [outcome(client, name, arguments, body) for client in clients] == expected, name
