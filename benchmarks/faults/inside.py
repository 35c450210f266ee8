"""Runs on the installation's settings. `twice` sends every queue's task twice more, and `state` prints the rows."""

import json
import sys

from celery import current_app
from django.db.models import Count, Q

from benchmarks.installation import connect

connect()
from corpus import jobs  # noqa: E402
from corpus.models import Event, Job, Page  # noqa: E402
from corpus.models.jobs import JobState, Queue  # noqa: E402
from transcription.models import Glyph, Transcription  # noqa: E402

if sys.argv[1] == "twice":
    # With its lease ended, a job that is being worked on is really taken a second time.
    Job.objects.filter(state=JobState.RUNNING).update(due_at="2000-01-01T00:00Z")
    print(json.dumps([current_app.send_task(jobs.TASK_NAME, [queue], queue=queue).id for queue in Queue.values * 2]))
else:
    live = Q(regions__glyphs__is_deleted=False)
    rows = {
        "edits": Event.objects.filter(verb="relabel").values_list("action__key", "subject_id"),
        "codes": Glyph.objects.filter(reviewed_by__isnull=False, box__isnull=False).values_list("pk", "code"),
        "pages": Page.objects.values_list("upload__name").annotate(glyphs=Count("regions__glyphs", filter=live)),
        "lines": Transcription.objects.filter(copy__isnull=False)
        .values_list("copy__witness__siglum")
        .annotate(Count("glyphs")),
        "jobs": Job.objects.values_list("upload__name", "state", "error"),
    }
    print(json.dumps({name: list(own) for name, own in rows.items()}, default=str))
