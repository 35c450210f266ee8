"""An installation, and the things that can be done to it. Only what Docker would restart is started again from here."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks import servers
from benchmarks.servers import Installation, Service

VOLUME_MB = 700
PEOPLE = 5


class Stage:
    def __init__(
        self, medu: Installation, volume: Path | None, services: dict[str, Service], sessions: list[str]
    ) -> None:
        self.medu, self.sessions, self._volume, self._services = medu, sessions, volume, services
        self.faults = ["worker", "workers", "web", "server", "twice", *["full"] * bool(volume), "crash"]
        self.faults += [name for name in ("postgresql", "redis") if name in services]

    def strike(self, fault: str) -> None:
        match fault:
            case "worker" | "web":  # Their supervisor is left, and must start them again.
                supervisor = self._services.get("workers" if fault == "worker" else "server", self._services["server"])
                servers.kill(
                    [p for p in supervisor.children() if _runs(p, "celery" if fault == "worker" else "gunicorn")]
                )
            case "workers" | "server" | "postgresql" | "redis":
                service = self._services.get(fault, self._services["server"])
                service.kill()
                time.sleep(0.5)
                service.start()
            case "twice":
                self.medu.ask("benchmarks.faults.inside", "twice")
            case "full" if self._volume:
                with suppress(OSError), (self._volume / "ballast").open("wb", buffering=0) as ballast:
                    while True:
                        ballast.write(bytes(2**20))
                time.sleep(3)
                (self._volume / "ballast").unlink()
            case "crash":
                pass  # The page that this round brings does it.

    def state(self) -> dict[str, list[Any]]:
        return dict(self.medu.ask("benchmarks.faults.inside", "state"))


def _runs(process: psutil.Process, module: str) -> bool:
    with suppress(psutil.Error):
        return module in process.cmdline()
    return False


@contextmanager
def staged(folder: Path, lease: float, *, is_team: bool) -> Iterator[Stage]:
    with ExitStack() as stack:
        within, volume = stack.enter_context(_small_volume(folder / "data"))
        services: dict[str, Service] = {}
        variables = {"MEDU_LEASE_SECONDS": str(lease), "PYTHONPATH": str(Path(__file__).with_name("hook"))}
        if is_team:
            database, redis = stack.enter_context(servers.postgresql()), stack.enter_context(servers.Redis())
            services |= {"postgresql": database, "redis": redis}
            variables |= {"DATABASE_URL": database.new_database(), "REDIS_URL": redis.url}
        medu = Installation(folder, within, **variables)
        sessions = medu.ask("benchmarks.installation", PEOPLE)
        alone = ["--no-workers"] if is_team else []
        services["server"] = stack.enter_context(medu.start("serve", "--port", str(medu.port), *alone))
        if is_team:
            services["workers"] = stack.enter_context(medu.start("worker", "--readers", "2"))
        yield Stage(medu, volume, services, sessions)


@contextmanager
def _small_volume(mount: Path) -> Iterator[tuple[list[str], Path | None]]:
    """What to put before a command for it to see the volume, and the way to the volume from outside."""
    mount.mkdir()
    script = f'mount -t tmpfs -o size={VOLUME_MB}m medu "$0" && echo mounted && exec cat'
    command = [servers.program("unshare"), "--user", "--map-root-user", "--mount", "sh", "-c", script, str(mount)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not (holder.stdout and holder.stdout.readline()):  # As in most containers. No volume is then filled.
            yield [], None
            return
        within = [servers.program("nsenter"), f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield within, Path(f"/proc/{holder.pid}/root{mount}")
