from corpus.models import Job
from corpus.prepared import Prepared
from tests.platform.test_concurrency import together


def test_a_prepared_query_is_built_once_in_each_thread_and_answers_as_the_plain_one_does(committing, project):
    def plain(project_id, least):
        built.append(least)
        return Job.objects.filter(project=project_id, pk__gte=least, progress=0).select_related("project")

    def described(jobs):
        return sorted((job.attempt, job.arguments, job.due_at, job.project.name) for job in jobs)

    built, prepared = [], Prepared(plain)
    for attempt in range(4):
        Job.objects.create(
            pk=attempt + 1, project=project, kind="any", queue="bulk", attempt=attempt, arguments={"a": [attempt]}
        )
    answers = together(lambda _: [described(prepared(project.pk, least)) for least in range(5)], range(3))
    assert len(built) <= 3
    assert answers == [[described(plain(project.pk, least)) for least in range(5)]] * 3
    assert prepared(project.pk + 1, 0) == []
