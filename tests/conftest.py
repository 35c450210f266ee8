import pytest
from django.conf import settings as django_settings
from hypothesis import settings as hypothesis_settings

from benchmarks import servers
from tests.settings import ON_POSTGRESQL

pytest.register_assert_rewrite("tests.platform.access")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
hypothesis_settings.load_profile("seeded")


LONGEST = "test_concurrency", "test_workbench", "test_keeping", "test_learning", "test_team", "test_installing"


def pytest_collection_modifyitems(items):
    if ON_POSTGRESQL:
        items[:] = [item for item in items if {"db", "transactional_db"} & set(item.fixturenames)]
    items.sort(key=lambda item: item.path.stem not in LONGEST)  # So that no process is left alone with one at the end.


@pytest.fixture(scope="session")
def postgresql():
    with servers.postgresql("-F") as server:  # With no fsync.
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRESQL:
        django_settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgresql").port


@pytest.fixture(scope="session")
def sample_png():
    from recognition import sample

    return sample.png()
