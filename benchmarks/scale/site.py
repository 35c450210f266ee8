"""An installation that holds the generated corpus."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from benchmarks import servers
from benchmarks.client import Caller
from benchmarks.servers import Installation, Service

API = "projects/1"


@dataclass(frozen=True)
class Site:
    medu: Installation
    sessions: list[str]  # The lead's comes first.
    data: Path
    share: float

    @classmethod
    def generated(cls, folder: Path, data: Path, share: float, **variables: str) -> Self:
        medu = Installation(folder, MEDU_JSON_LOGS="true", MEDU_REQUESTS_A_MINUTE="100000", **variables)
        return cls(medu, medu.ask("benchmarks.generated", data, share), data, share)

    def caller(self, number: int = 0) -> Caller:
        return Caller(self.medu, self.sessions[number])

    @contextmanager
    def serving(self, *options: str) -> Iterator[Service]:
        with self.medu.start("serve", "--port", str(self.medu.port), *options) as server:
            servers.wait_for(lambda: servers.is_listening(self.medu.port))
            yield server

    def wait_for_workers(self, query: str = "") -> None:
        lead, unfinished = self.caller(), f"{API}/jobs/?state=waiting&state=running&page_size=9&{query}"
        servers.wait_for(
            lambda: all(job["kind"] == "recount" for job in lead.get(unfinished)["results"]), 3_600, every=1
        )


def percentile(values: Sequence[float], share: float = 0.95) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]
