"""`./run bench NAME --data DIR` prints each figure beside its target, and exits 1 if one is missed."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

NAMES = (
    "speed",
    "accuracy",
    "robustness",
    "editor",
    "formats",
    "learning",
    "collation",
    "exchange",
    "photographs",
    "surfaces",
    "retrieval",
    "scale",
    "faults",
)

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
parser = ArgumentParser("./run bench", description=__doc__)
parser.add_argument("name", choices=NAMES)
parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
parser.add_argument("--only", nargs="+", metavar="PART", help="of scale or faults")
options = parser.parse_args()
benchmark = import_module(f"benchmarks.{options.name}")
if unknown := set(options.only or ()) - set(parts := getattr(benchmark, "PARTS", ())):
    parser.error(f"{options.name} has no part {min(unknown)}; it has: {', '.join(parts) or 'none'}")
if not options.data.is_dir() and options.name != "faults":
    parser.error(f"{options.data} is no folder; give --data")
missed = False
for figure in benchmark.measure(options.data.resolve(), *filter(None, [options.only])):
    print(figure, flush=True)
    missed |= figure.is_missed
sys.exit(missed)
