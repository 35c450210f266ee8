"""Times every screen, endpoint, command, import and export at a tenth of the Coffin Texts' size, and at all of it.

Everything goes through a real server, and on PostgreSQL as docker-compose.yml sets it, but for the part `laptop`.
"""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import servers
from benchmarks.figures import Figure
from benchmarks.scale import commands, crowd, screens, volume, writes
from benchmarks.scale.site import Site

PARTS = "writes", "screens", "crowd", "commands", "volume", "laptop"
TENTH = 0.1


def measure(data: Path, parts: Sequence[str] = PARTS) -> Iterator[Figure]:
    with servers.postgresql(*servers.COMPOSE["postgres"]["command"][1:]) as database, servers.Redis() as redis:
        queries: dict[str, int] = {}
        for name, share in (("tenth", TENTH), ("full", 1)) if set(parts) - {"laptop"} else ():
            with tempfile.TemporaryDirectory() as folder:
                site = Site.generated(
                    Path(folder), data, share, DATABASE_URL=database.new_database(), REDIS_URL=redis.url
                )
                yield from (figure.of(name) for figure in _on_postgresql(site, parts, queries, database))
    if "laptop" in parts:
        with tempfile.TemporaryDirectory() as folder:
            site = Site.generated(Path(folder), data, TENTH)
            with site.serving():
                yield from (figure.of("SQLite") for figure in screens.measure(site, {}))
                yield from (figure.of("SQLite") for figure in crowd.measure(site, 5, limit=None))


def _on_postgresql(
    site: Site, parts: Sequence[str], queries: dict[str, int], database: servers.PostgreSQL
) -> Iterator[Figure]:
    if "commands" in parts:
        yield from commands.measure(site, database)
    with site.serving():
        if "writes" in parts:
            yield from writes.measure(site)
        if "screens" in parts:
            yield from screens.measure(site, queries)
        if "crowd" in parts:
            yield from crowd.measure(site, 20, limit=100)
    if "volume" in parts and site.share == 1:
        yield from volume.measure(site)
