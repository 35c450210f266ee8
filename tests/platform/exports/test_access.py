from corpus.history import Act
from corpus.models import Role
from exports import releases, urls
from tests.platform.access import assert_open_to_exactly, names_in
from tests.platform.exports.conftest import write_releases


def test_members_download_and_only_leads_release(everybody, lead, project, page, tiles, text, verify):
    verify(text)
    release = releases.make_release(Act(lead.user), project, "1", "", {})
    write_releases()
    readable = {
        **{name: [project.pk] for name in ("exports", "api:formats", "api:manifest", "api:release-list")},
        **{name: [project.pk, "signs"] for name in ("download", "api:export")},
        **{name: [release] for name in ("release", "api:release-detail")},
        **{name: [release, "signs"] for name in ("release_file", "api:release-file")},
        "api:page-image": [page.pk],
    }
    routes = [
        *((name, arguments, None, Role.VIEWER) for name, arguments in readable.items()),
        *((name, [project.pk], {"name": "2"}, Role.LEAD) for name in ("make_release", "api:release-list")),
        *((name, [release], {}, Role.LEAD) for name in ("retry_release", "api:release-retry")),
    ]
    assert {name for name, *_ in routes} == names_in(urls)
    assert_open_to_exactly(routes, everybody)
