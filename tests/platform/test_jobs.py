import errno
import time
from datetime import timedelta
from unittest.mock import patch

import pytest
from celery import current_app
from django.db import InterfaceError
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from corpus import jobs
from corpus.models import Job
from corpus.models.jobs import Queue
from medu.commands import worker


@pytest.fixture
def commits(monkeypatch):
    """Registers a kind of job that notes each attempt that takes effect."""
    noted = []
    monkeypatch.setitem(jobs._handlers, "note", lambda job: lambda: noted.append(job.attempt))
    return noted


def let_time_pass():
    Job.objects.update(due_at=timezone.now())


def test_a_job_is_claimed_once_and_only_from_its_queue(project, commits):
    jobs.enqueue("note", project.pk, Queue.BULK)
    assert jobs.claim(Queue.NOW) is None
    assert jobs.claim(Queue.BULK).attempt == 1
    assert jobs.claim(Queue.BULK) is None


def test_an_attempt_that_has_lost_its_lease_commits_nothing(project, commits):
    jobs.enqueue("note", project.pk, Queue.BULK)
    slow = jobs.claim(Queue.BULK)
    let_time_pass()
    second = jobs.claim(Queue.BULK)
    jobs.run(slow)
    jobs.run(second)
    jobs.run(second)
    assert commits == [2]


def test_a_job_that_kills_its_worker_fails_with_a_reason_and_can_be_retried(editor, project, commits):
    job = jobs.enqueue("note", project.pk, Queue.BULK)
    while jobs.claim(Queue.BULK):
        let_time_pass()
    job.refresh_from_db()
    assert (job.state, job.attempt) == ("failed", jobs.MAX_ATTEMPTS)
    assert "stopped 3 times" in job.error
    editor.client.post(f"/jobs/{job.pk}/retry/")
    assert jobs.run_next(Queue.BULK)
    assert commits == [1]


def test_a_commit_that_fails_leaves_nothing_and_is_tried_again_later(project, monkeypatch):
    def commit():
        jobs.enqueue("follow-up", project.pk, Queue.NOW)
        raise OSError

    monkeypatch.setitem(jobs._handlers, "break", lambda job: commit)
    jobs.enqueue("break", project.pk, Queue.BULK)
    jobs.run_next(Queue.BULK)
    assert list(Job.objects.values_list("kind", "state")) == [("break", "waiting")]
    assert not jobs.run_next(Queue.BULK)


def test_a_full_disk_holds_a_job_up_for_as_long_as_it_lasts_and_the_edition_says_so(editor, page, monkeypatch):
    def write(job):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setitem(jobs._handlers, "write", write)
    jobs.enqueue("write", page.project_id, Queue.BULK, upload=page.upload)
    for _ in range(2 * jobs.MAX_ATTEMPTS):
        assert jobs.run_next(Queue.BULK)
        let_time_pass()
    assert "disk is full" in editor.client.get(page.edition.get_absolute_url()).text
    monkeypatch.setitem(jobs._handlers, "write", lambda job: lambda: None)
    jobs.run_next(Queue.BULK)
    assert Job.objects.values_list("state", "error").get() == ("done", "")


def test_messages_do_not_pile_up_while_no_worker_takes_them(project):
    jobs.enqueue("note", project.pk, Queue.LONG)
    for _ in range(3 * jobs.ENOUGH_MESSAGES):
        jobs.sweep()
    with current_app.connection_for_write() as broker:
        assert broker.default_channel.queue_purge("long") == jobs.ENOUGH_MESSAGES


def test_a_job_queued_while_the_broker_is_down_is_woken_by_the_sweeper(project, django_capture_on_commit_callbacks):
    with patch.object(jobs, "wake", side_effect=OperationalError), django_capture_on_commit_callbacks(execute=True):
        jobs.enqueue("note", project.pk, Queue.NOW)
    with patch.object(jobs, "wake") as wake:
        jobs.sweep()
    wake.assert_called_once_with("now")


@pytest.mark.parametrize("error", [RedisError, InterfaceError, OSError])
def test_no_failure_to_wake_jobs_ends_the_supervisor(error, caplog):
    with patch.object(jobs, "sweep", side_effect=error("It is away.")), patch.object(worker, "connection") as database:
        worker.sweep()
    assert "It is away." in caplog.text
    database.close.assert_called_once()


def test_a_long_job_renews_its_lease(committing, project, monkeypatch, settings):
    rivals = []

    def slow(job):
        time.sleep(2.2)
        rivals.append(jobs.claim(Queue.BULK))
        return lambda: None

    settings.JOB_LEASE = timedelta(seconds=1.5)
    monkeypatch.setitem(jobs._handlers, "slow", slow)
    jobs.enqueue("slow", project.pk, Queue.BULK)
    jobs.run_next(Queue.BULK)
    assert (rivals, Job.objects.get().state) == ([None], "done")
