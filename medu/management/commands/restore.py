from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from medu.keeping.restore import BadBackup, checked, restore


class Command(BaseCommand):
    help = "Check a backup, and load it into a new data folder and an empty database of either kind."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--check", action="store_true", help="only check it")

    def handle(self, *_: Any, path: Path, check: bool, **__: Any) -> None:
        try:
            if check:
                with checked(path) as (_archive, manifest):
                    self.stdout.write(f"The backup is whole. Medu {manifest['medu']} made it at {manifest['made_at']}.")
            else:
                restore(path)
                self.stdout.write("Restored. Start `medu serve`: its workers will make the pages' tiles again.")
        except (BadBackup, OSError, DatabaseError) as error:
            raise CommandError(f"{path} was not restored. {error}") from error
