"""What the management commands share."""

from django.core.management.base import CommandError, CommandParser

from corpus.models import Project


def add_project_argument(parser: CommandParser, *flags: str) -> None:
    """It is positional, unless flags are given."""
    about = "its name or id; not needed if there is only one"
    parser.add_argument(*flags or ["project"], nargs=None if flags else "?", help=about)


def project_named(typed: str | None) -> Project:
    projects = list(Project.objects.all())
    named = [each for each in projects if typed is None or typed.casefold() in (str(each.pk), each.name.casefold())]
    if len(named) != 1:
        listed = ", ".join(f"{each.pk} ({each})" for each in projects) or "none yet"
        raise CommandError(f"Name one project. There are: {listed}.")
    return named[0]
