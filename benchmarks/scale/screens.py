"""Every screen and every endpoint that reads, one request at a time."""

import time
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.scale.site import API, Site, percentile

REQUESTS, INSTANT = 20, 300  # Milliseconds.
SPARE_QUERIES = 2  # That a larger corpus may take, since a query for no rows is never sent.


def measure(site: Site, queries: dict[str, int]) -> Iterator[Figure]:
    """`queries` has each address's count on a smaller corpus, or is given this one's."""
    lead, grown, is_larger = site.caller(), [], bool(queries)
    found = site.medu.ask("benchmarks.scale.addresses", site.sessions[0])
    site.wait_for_workers()
    for address, (status, count) in found.items():
        if status < 400:
            times = [lead.milliseconds for _ in range(REQUESTS) if lead.send("GET", address).status < 400]
            if len(times) < REQUESTS:
                yield Figure(f"errors from {address}", REQUESTS - len(times), at_most=0)
                continue
            yield Figure(address, percentile(times), "ms", at_most=INSTANT)
            grown += [address] * (count > queries.setdefault(address, count) + SPARE_QUERIES)
    untimed = [address for address, (status, _) in found.items() if status >= 400]
    yield Figure(f"addresses with nothing to show: {' '.join(untimed)}", len(untimed))
    if is_larger:
        yield Figure(f"addresses that take more queries than at a tenth {' '.join(grown)}", len(grown), at_most=0)
    lead.send("GET", "/spells/2/agreement/")
    yield Figure("the agreement of 300 sections in 20 witnesses", lead.milliseconds, "ms")
    started = time.perf_counter()
    lines = lead.send("GET", f"{API}/exports/mortexvar/", preload_content=False).stream(2**12)
    count = next(lines).count(b"\n")
    yield Figure("the MORTEXVAR CSV: its first bytes", time.perf_counter() - started, "s", at_most=1)
    count += sum(piece.count(b"\n") for piece in lines)
    yield Figure(f"the MORTEXVAR CSV: all {count - 1:,} rows", time.perf_counter() - started, "s", at_most=10)
