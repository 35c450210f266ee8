import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from corpus.command_line import add_project_argument, project_named
from corpus.errors import Refusal
from corpus.models import Project
from exports import downloads, releases
from exports.choosing import Choice, ExportFilter
from exports.formats import DEFAULT, FORMATS
from exports.management.choices import add_choices, chosen


class Command(BaseCommand):
    help = "Write a project's verified texts, or one of its releases, in any of Medu's formats."

    def add_arguments(self, parser: CommandParser) -> None:
        add_project_argument(parser)
        parser.add_argument("-o", "--output", type=Path, help="a file to write, in place of standard output")
        listed = "; ".join(f"{each.key}: {each.title}" for each in FORMATS.values())
        parser.add_argument("-f", "--format", choices=FORMATS, help=f"by default, what the file's name says. {listed}")
        parser.add_argument("--release", help="the name of a release, to get its file")
        add_choices(parser, ExportFilter.base_filters)

    def handle(self, *_: Any, output: Path | None, **options: Any) -> None:
        key = options["format"] or _format_for(output)
        if output is None and sys.stdout.isatty() and FORMATS[key].suffix in ("zip", "xlsx"):
            raise CommandError("This format is not text. Give a file with --output.")
        try:
            pieces = self._download(project_named(options["project"]), key, options["release"], chosen(options)).pieces
            if output is None:
                sys.stdout.buffer.writelines(pieces)
                sys.stdout.flush()
            else:
                with output.open("wb") as file:
                    file.writelines(pieces)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except BrokenPipeError:  # As when the output goes to `head`.
            os._exit(1)
        except OSError as error:
            raise CommandError(f"{error.filename or output}: {error.strerror}.") from error

    def _download(self, project: Project, key: str, name: str | None, asked: dict[str, str]) -> downloads.Download:
        if name is None:
            choice = Choice(project, asked)
            if not choice.count():
                self.stderr.write(f"No {'' if choice.is_working else 'verified '}text is chosen, so the file has none.")
            return downloads.fresh(choice.source(), key)
        if asked:
            raise Refusal("A release is exported whole, as it was made. Leave out the filters, or --release.")
        if release := releases.named(project, name).first():
            return downloads.released(release, key)
        raise Refusal(f"{project} has no release “{name}”. `medu release` lists them.")


def _format_for(output: Path | None) -> str:
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    if suffix in ("zip", "xml", "gly"):
        archives = ", ".join(each.key for each in FORMATS.values() if each.suffix == "zip")
        raise CommandError(f"Give --format. These are written as a .zip: {archives}.")
    return next((each.key for each in FORMATS.values() if each.suffix == suffix), DEFAULT)
