"""`python -m benchmarks.generated DATA SHARE` puts that share of the corpus in a new Medu. It prints sessions."""

import json
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.generated import PEOPLE
from benchmarks.installation import set_up, team

set_up()
sessions = team(PEOPLE)
import_module("benchmarks.generated.filling").fill(Path(sys.argv[1]), float(sys.argv[2]))
print(json.dumps(sessions))
