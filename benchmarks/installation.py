"""A Medu in this process, with no workers. As a command, it sets one up with a team of the given size."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command

from benchmarks.servers import in_folder


def connect() -> None:
    """To the installation that the environment names. Modules with models can be imported only afterwards."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "medu.settings"
    django.setup()


def set_up() -> None:
    connect()
    call_command("migrate", verbosity=0)


@contextmanager
def scratch_medu() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= in_folder(folder)
        set_up()
        yield


def team(size: int) -> list[str]:
    """Makes the first project, with a lead and then reviewers. Returns a session of each."""
    from django.test import Client

    from corpus.actions import people
    from corpus.history import Act
    from corpus.models import Member, Role, User

    lead, *others = (User.objects.create_user(f"person{number}") for number in range(size))
    project_id = people.create_project(Act(lead), "Benchmark")
    Member.objects.bulk_create(Member(project_id=project_id, user=user, role=Role.REVIEWER) for user in others)
    sessions = []
    for user in (lead, *others):
        (client := Client()).force_login(user, "django.contrib.auth.backends.ModelBackend")
        sessions.append(str(client.session.session_key))
    return sessions


if __name__ == "__main__":
    set_up()
    print(json.dumps(team(int(sys.argv[1]))))
