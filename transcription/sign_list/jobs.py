"""Brings the Unicode of verified texts up to date after a sign's character has changed."""

from collections.abc import Iterable

from corpus import jobs
from corpus.history import Act, action
from corpus.models import Job
from corpus.models.jobs import Queue
from corpus.sign_list import signs_of
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from transcription.actions.workflow import publish
from transcription.editing import Edit
from transcription.models import Transcription

RESPELL = "respell"
MOST_READ, MOST_WRITTEN = 5_000, 50  # Texts in one job, so that neither it nor its transaction is long.


def respell_later(project_id: int, codes: Iterable[str], beyond: int = 0) -> None:
    if Transcription.objects.filter(project=project_id, published__isnull=False, pk__gt=beyond).exists():
        jobs.enqueue(RESPELL, project_id, Queue.BULK, codes=sorted(codes), beyond=beyond)


@jobs.handles(RESPELL)
def respell(job: Job) -> jobs.Commit:
    codes, last, found = set(job.arguments["codes"]), job.arguments["beyond"], []
    texts = Transcription.objects.filter(project=job.project_id, published__isnull=False, pk__gt=last).order_by("pk")
    for last, signs in texts.values_list("pk", "published__signs")[:MOST_READ]:
        if not codes.isdisjoint(signs.split("-")):
            found.append(last)
        if len(found) == MOST_WRITTEN:
            break

    def commit() -> None:
        if found:
            _respell(Act(None), job.project_id, found)
        respell_later(job.project_id, codes, last)

    return commit


@action
def _respell(act: Act, project_id: int, transcription_ids: Iterable[int]) -> int:
    """As with a new translation, clients get a new revision that has the signs and the verifier of the last."""
    for transcription_id in transcription_ids:
        edit = Edit(act, transcription_id, None)
        last = edit.transcription.published
        if last and last.unicode != to_unicode(parse(last.mdc), signs_of(project_id)):
            edit.save("respell", published_id=publish(edit.transcription, last, last.verified_by, last.verified_at).pk)
    return project_id
