import time
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from corpus import jobs
from corpus.command_line import add_project_argument, project_named
from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Project, Role, User
from corpus.models.jobs import UNFINISHED, Queue
from corpus.views.screens import cleaned
from exports import releases
from exports.choosing import FILTERS
from exports.forms import ReleaseForm
from exports.management.choices import add_choices, chosen
from exports.models import Release


class Command(BaseCommand):
    help = "Freeze a project's verified texts under a name. With no --name, list its releases and their checksums."

    def add_arguments(self, parser: CommandParser) -> None:
        add_project_argument(parser)
        parser.add_argument("--name", help="such as 2027.1")
        parser.add_argument("--description", default="")
        parser.add_argument("--by", metavar="USERNAME", help="the lead who makes it; not needed if there is only one")
        add_choices(parser, FILTERS)

    def handle(self, *_: Any, **options: Any) -> None:
        try:
            project = project_named(options["project"])
            listed = Release.objects.filter(project=project)
            if options["name"] is not None:
                act, fields = Act(_lead(project, options["by"])), cleaned(ReleaseForm(options))
                listed = listed.filter(pk=releases.make_release(act, project, filters=chosen(options), **fields))
                _write_files(listed.get())
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        for release in listed:
            self.stdout.write(release.citation)
            for file in releases.files_of(release):
                kept = file.kept
                self.stdout.write(f"{kept.sha256}  {kept.name}" if kept else f"{file.key}: {file.error or file.state}")
        if not listed:
            self.stdout.write(f"{project} has no release yet. Make one with --name.")


def _lead(project: Project, username: str | None) -> User:
    members = project.member_set.filter(role=Role.LEAD, is_active=True).select_related("user")
    named = [member.user for member in members if username in (None, member.user.username)]
    if len(named) != 1:
        raise Refusal(f"Name one lead with --by. There are: {', '.join(each.user.username for each in members)}.")
    return named[0]


def _write_files(release: Release) -> None:
    """No worker need be running. Any that is shares the work."""
    while releases.jobs_of(release).filter(state__in=UNFINISHED).exists():
        if job := jobs.claim(Queue.LONG, kind=releases.WRITE_FILE):
            jobs.run(job)
        else:
            time.sleep(0.2)
