from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from corpus.models import Project
from transcription.exports import mortexvar_csv


class Command(BaseCommand):
    help = "Write a project's verified transcriptions as the MORTEXVAR CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", nargs="?", help="its name or id; not needed if there is only one")
        parser.add_argument("-o", "--output", type=Path, help="a file to write, in place of standard output")

    def handle(self, *_: Any, project: str | None, output: Path | None, **__: Any) -> None:
        projects = list(Project.objects.all())
        named = [
            each for each in projects if project is None or project.casefold() in (str(each.pk), each.name.casefold())
        ]
        if len(named) != 1:
            listed = ", ".join(f"{each.pk} ({each})" for each in projects) or "none yet"
            raise CommandError(f"Name one project. There are: {listed}.")
        if output is None:
            for lines in mortexvar_csv(named[0]):
                self.stdout.write(lines, ending="")
            return
        try:
            with output.open("w", encoding="utf-8", newline="") as file:
                file.writelines(mortexvar_csv(named[0]))
        except OSError as error:
            raise CommandError(f"{output} cannot be written: {error.strerror}.") from error
