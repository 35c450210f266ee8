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
    "api",
    "importing",
    "photographs",
    "surfaces",
    "retrieval",
)

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
parser = ArgumentParser("./run bench", description=__doc__)
parser.add_argument("name", choices=NAMES)
parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
options = parser.parse_args()
if not options.data.is_dir():
    parser.error(f"{options.data} is no folder; give --data")
missed = False
for figure in import_module(f"benchmarks.{options.name}").measure(options.data.resolve()):
    print(figure, flush=True)
    missed |= figure.is_missed
sys.exit(missed)
