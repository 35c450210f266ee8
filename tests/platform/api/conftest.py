from copy import copy

import pytest
from django.test import Client


@pytest.fixture
def with_token(project):
    """Gives the same person, calling with a new token in place of their browser."""

    def with_token(person, project=project, **options):
        caller = copy(person)
        caller.token = person.post(f"projects/{project.pk}/tokens", 201, name="sync", **options)
        caller.client = Client(headers={"Authorization": f"Bearer {caller.token['secret']}"})
        return caller

    return with_token


def everything(person, path):
    """The rows of every page of a list."""
    page = person.get(path)
    rows = page["results"]
    while page["next"]:
        page = person.client.get(page["next"]).json()
        rows += page["results"]
    return rows
