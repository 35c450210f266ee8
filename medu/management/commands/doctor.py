from itertools import islice
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from medu.keeping import integrity, services

CHECKS = {
    "Queue": (services.queue,),
    "Data folder": (services.storage, services.room),
    "Database": (services.database, integrity.database_file),
    "Workers": (services.workers, services.failures),
    "Files": (integrity.files,),
    "History": (integrity.history,),
}
MOST_SHOWN = 20  # Of each part's faults.


class Command(BaseCommand):
    help = "Check the database, the queue, the workers, the files and the history, and say what to do."
    requires_system_checks = ()

    def handle(self, *_: Any, **__: Any) -> None:
        unwell = []
        for part, checks in CHECKS.items():
            if "Database" in unwell:
                self.stdout.write(f"{part}: not checked, as it needs the database")
                continue
            faults = next(filter(None, (list(islice(check(), MOST_SHOWN)) for check in checks)), [])
            self.stdout.write("\n  ".join([f"{part}: {'NEEDS ATTENTION' if faults else 'fine'}", *faults]))
            unwell += [part] * bool(faults)
        if unwell:
            raise CommandError(f"See to: {', '.join(unwell).lower()}.")
