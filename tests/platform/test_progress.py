import csv
from datetime import timedelta

import pytest
from django.utils import timezone

from corpus import jobs
from corpus.models import Job, Page
from transcription import summaries
from transcription.progress import TABLES


@pytest.fixture
def table(project, page, editor, viewer, read, text, verify):
    """Of four texts, one is verified, one submitted, one a draft and one has no citation."""
    editor.relabel(text["glyphs"][0], "S29")
    editor.post(f"glyphs/{text['glyphs'][1]['id']}/remove", version=1)
    verify(text)
    editor.step("submit", read(spell="CT237", section="b", witness="G1T"))
    read(spell="CT237", section="a", witness="=G2T")
    read()
    Page.objects.create(
        project=project, edition=page.edition, upload=page.upload, index=1, number=310, width=9, height=9
    )
    jobs.enqueue("read_page", project.pk, "bulk", upload=page.upload)
    Job.objects.exclude(kind="learn").update(state="failed", error="Out of ink")
    return lambda name, *columns: [
        tuple(row[c] for c in columns) for row in viewer.get(f"projects/{project.pk}/progress/{name}/")
    ]


def test_the_tables_count_what_has_been_done(table):
    counts = ("total", "draft", "submitted", "verified")
    assert table("volumes", "volume", *counts) == [("III", 4, 2, 1, 1)]
    assert table("spells", "spell", *counts) == [("CT237", 3, 1, 1, 1)]
    assert (
        table("witnesses", "witness", "total")
        == table("spells_by_witness", "witness", "total")
        == [("=G2T", 1), ("G1T", 2)]
    )
    assert table("people", "person", "signs_checked", "submitted", "verified")[:2] == [
        ("editor", 2, 2, 0),
        ("reviewer", 0, 0, 1),
    ]
    assert table("pace", "verified") == [(1,)]
    assert table("projection", "remaining", "finish") == [(3, str(timezone.now().date() + timedelta(weeks=3)))]
    assert table("waiting", "reference", "status") == [("III 307 b", "submitted")]
    assert table("missing_cells", "reference", "witness") == [("III 307 b", "=G2T")]
    assert table("missing_pages", "page", "problem") == [
        ("Page 307", "Regions with no section or witness"), ("Pages 308 to 309", "Not uploaded"),
        ("Page 310", "No regions"),
    ]  # fmt: skip
    assert table("corrections", "signs_seen", "corrected", "deleted", "percent_wrong") == [(5, 1, 1, 40)]
    assert table("failed_jobs", "file", "error") == [("p.png", "Out of ink")]


def test_every_table_is_on_the_dashboard_and_downloads_as_csv(table, project, viewer):
    screen = viewer.client.get(f"/projects/{project.pk}/dashboard/").content.decode()
    for name, own in TABLES.items():
        url = f"/api/v1/projects/{project.pk}/progress/{name}/csv/"
        header, *rows = csv.reader(viewer.client.get(url).getvalue().decode().splitlines())
        assert (tuple(header), len(rows), url in screen) == (own.columns, len(table(name)), True)
        assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_dashboard_of_an_empty_project_says_what_to_do(project, viewer):
    assert (
        "Upload pages to see their progress" in viewer.client.get(f"/projects/{project.pk}/dashboard/").content.decode()
    )


def test_a_large_projects_counts_are_kept_until_a_worker_has_made_them_again(
    table, project, viewer, editor, read, monkeypatch, django_capture_on_commit_callbacks
):
    def is_said_to_be_behind():
        return "may lack what has changed" in viewer.client.get(f"/projects/{project.pk}/dashboard/").text

    def work(rounds):
        for _ in range(rounds):
            Job.objects.filter(kind=summaries.RECOUNT).update(due_at=timezone.now())
            if job := jobs.claim("bulk", kind=summaries.RECOUNT):
                jobs.run(job)

    monkeypatch.setattr(summaries, "LARGE", 1)
    assert (table("spells", "total"), is_said_to_be_behind()) == ([(3,)], False)
    for section, jobs_run in (("c", 4), ("d", 0)):  # The second change comes in the middle of a round.
        with django_capture_on_commit_callbacks(execute=True):
            read(spell="CT237", section=section, witness="G1T")
        work(jobs_run)
    assert (table("spells", "total") != [(5,)], is_said_to_be_behind()) == (True, True)
    work(60)
    assert (table("spells", "total"), table("witnesses", "total")[1], is_said_to_be_behind()) == ([(5,)], (4,), False)
