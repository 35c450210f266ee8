"""Medu's settings, cut off from any real installation that the environment points at."""

import atexit
import os
import shutil
import tempfile

ON_POSTGRESQL = os.environ.get("MEDU_TEST_DATABASE") == "postgresql"
for name in os.environ.keys() - {"MEDU_TEST_DATABASE"}:  # pytest's other processes need that one.
    if name.startswith("MEDU_") or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ["MEDU_DATA_DIR"] = tempfile.mkdtemp(prefix="medu-tests-")
atexit.register(shutil.rmtree, os.environ["MEDU_DATA_DIR"], ignore_errors=True)

from medu.settings import *  # noqa: E402, F403
from medu.settings import DATA_DIR, DATABASES  # noqa: E402

if ON_POSTGRESQL:  # conftest.py starts the server and fills in its port.
    DATABASES["default"] = {
        "ENGINE": "django.db.backends.postgresql",
        "USER": "medu",
        "HOST": "127.0.0.1",
        "NAME": "medu",
    }
else:  # A file, so that threads have connections of their own.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT, CELERY_BROKER_TRANSPORT_OPTIONS = "memory://", "memory", {}
REQUESTS_A_MINUTE = 10**6  # The cast has the same ids in every test.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
