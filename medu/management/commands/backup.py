from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils import timezone

from medu.keeping import tables
from medu.keeping.backup import back_up


class Command(BaseCommand):
    help = "Write the database, the uploads and the models to one file. People can go on working."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, default=Path(), help="a new file, or a folder to put one in")

    def handle(self, *_: Any, path: Path, **__: Any) -> None:
        path = path / f"medu-{timezone.now():%Y-%m-%d-%H%M%S}.zip" if path.is_dir() else path
        if path.exists():
            raise CommandError(f"{path} exists already. Name a new file.")
        try:
            if not tables.applied_migrations():
                raise CommandError("There is no Medu here to back up. Give the --data-dir that `medu serve` has.")
            back_up(path)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"No backup was written: {error}") from error
        self.stdout.write(str(path))
