from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from corpus.access import require
from corpus.command_line import add_project_argument, project_named
from corpus.errors import Refusal
from corpus.models import Project, Role, User
from imports import actions, running
from imports.importers import IMPORTERS, OPTIONS
from imports.models import Import, ImportState
from imports.reading.sources import Source, is_clutter
from imports.report import Outcome


class Command(BaseCommand):
    help = "Import files into a project: all of them or, if there is any error, nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = "; ".join(f"{name}: {importer.title}" for name, importer in IMPORTERS.items())
        parser.add_argument("kind", choices=IMPORTERS, help=kinds)
        parser.add_argument("files", nargs="*", type=Path, help="files, zip archives or folders")
        add_project_argument(parser, "--project")
        parser.add_argument("--as", dest="username", help="the member to credit; not needed if there is one lead")
        parser.add_argument("--preview", action="store_true", help="say what would happen, and change nothing")
        parser.add_argument("--overwrite", action="store_true", help="replace people's work where the files differ")
        for name, option in OPTIONS.items():
            takers = ", ".join(
                kind for kind, importer in IMPORTERS.items() if name in (o.name for o in importer.options)
            )
            parser.add_argument(f"--{name}", default="", help=f"({takers}) {option.help}")

    def handle(self, *_: Any, kind: str, files: list[Path], preview: bool, overwrite: bool, **given: Any) -> None:
        project, importer = project_named(given["project"]), IMPORTERS[kind]
        sources = [source for path in files for source in _sources_at(path)]
        state = ImportState.CHECKING if preview else ImportState.IMPORTING
        row = Import(project=project, kind=kind, files=[s.name for s in sources], overwrite=overwrite, state=state)
        try:
            row.by = require(_member(project, given["username"]), project.pk, importer.role)
            row.options = importer.checked_options({name: given[name] for name in OPTIONS}, has_files=bool(sources))
            checked, plan = running.prepare(row, sources, lambda _share: None)
            report = running.finish(row, checked, plan) if plan else checked.as_json()
        except Refusal as refusal:
            raise CommandError(refusal) from refusal
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from error
        finally:
            actions.remove_files(row)
        self.stdout.write("\n".join(_lines(report, with_sample=preview)))
        if count := report["error_count"]:
            raise CommandError(f"Nothing was imported, because of {count:,} error{'s' * (count > 1)}.")
        self.stdout.write("This was a preview. Nothing has changed." if preview else "Imported.")


def _member(project: Project, username: str | None) -> User:
    members = project.member_set.filter(is_active=True).select_related("user")
    named = members.filter(user__username=username) if username else members.filter(role=Role.LEAD)
    if len(named) != 1:
        raise CommandError(f"Name a member with --as. There are: {', '.join(m.user.username for m in members)}.")
    return named[0].user


def _sources_at(path: Path) -> list[Source]:
    if not path.is_dir():
        return [Source(path.name, path)]
    inside = (Source(file.relative_to(path).as_posix(), file) for file in path.rglob("*") if file.is_file())
    return [source for source in inside if not is_clutter(source.name)]


def _lines(report: dict[str, Any], *, with_sample: bool) -> Iterator[str]:
    if with_sample and report["sample"]["rows"]:
        yield from (" | ".join(cells) for cells in [report["sample"]["columns"], *report["sample"]["rows"]])
    for counted in report["counts"]:
        yield f"{counted['things'].capitalize()}: " + ", ".join(f"{counted[o]:,} {o}" for o in Outcome if counted[o])
    wordings = {
        "note": "{place}: {remark}",
        "conflict": "{place}: {what} is “{in_medu}” in Medu, and “{in_file}” in the file.",
        "error": "{place}: {cause}",
    }
    for kind, wording in wordings.items():
        yield from (wording.format_map(remark) for remark in report[f"{kind}s"])
        if unlisted := report[f"{kind}_count"] - len(report[f"{kind}s"]):
            yield f"There are {unlisted:,} more {kind}s."
    if any(counted[Outcome.KEPT] for counted in report["counts"]):
        yield "What Medu has is kept. To replace it, add --overwrite."
