from concurrent.futures import ThreadPoolExecutor
from random import Random
from uuid import uuid4

from django.db import connection

from corpus import jobs
from corpus.models import Event, Role, Witness
from tests.platform.conftest import Person
from transcription.models import Glyph, Transcription


def together(task, arguments):
    def in_thread(argument):
        try:
            return task(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(in_thread, arguments))


def test_every_acknowledged_edit_is_in_the_history_which_replays_to_the_final_text(committing, project, text):
    team = [Person(f"editor{number}", project, Role.EDITOR) for number in range(6)]

    def edit_at_random(person):
        rng, acknowledged, draft = Random(person.user.username), set(), text
        for _ in range(25):
            glyph, action = rng.choice(draft["glyphs"]), uuid4()
            body = {"action": action, "version": glyph["version"], "code": f"A{rng.randint(1, 50)}"}
            answer = person.client.post(f"/api/v1/glyphs/{glyph['id']}/relabel/", body, "application/json").json()
            draft = answer["error"]["current"] if "error" in answer else answer
            acknowledged |= set() if "error" in answer else {action}
        return acknowledged

    acknowledged = set().union(*together(edit_at_random, team))
    events = Event.objects.filter(verb="relabel")
    assert len(acknowledged) > 25
    assert sorted(events.values_list("action__key", flat=True)) == sorted(acknowledged)
    codes = {glyph["id"]: glyph["code"] for glyph in text["glyphs"]}
    for event in events.filter(after__has_key="code"):
        assert codes[event.subject_id] == event.before["code"]
        codes[event.subject_id] = event.after["code"]
    assert codes == dict(Glyph.objects.values_list("id", "code"))
    assert Transcription.objects.get().signs == "-".join(codes.values())


def test_one_request_sent_several_times_at_once_lands_once(committing, editor, text):
    body = {"action": uuid4(), "version": 1, "code": "A1"}
    url = f"/api/v1/glyphs/{text['glyphs'][0]['id']}/relabel/"
    statuses = together(
        lambda client: client.post(url, body, "application/json").status_code, [editor.new_client() for _ in range(5)]
    )
    assert (statuses, Event.objects.filter(verb="relabel").count()) == ([200] * 5, 1)


def test_people_who_name_a_new_witness_at_once_make_one(committing, project, read):
    work = [(Person(letter, project, Role.EDITOR), read(), letter) for letter in "abcd"]
    together(lambda job: job[0].step("cite", job[1], spell="CT1", section=job[2], witness="B1C"), work)
    assert Witness.objects.count() == 1
    assert list(project.section_set.values_list("reference", flat=True)) == [f"III 307 {letter}" for letter in "abcd"]


def test_workers_never_claim_the_same_job(committing, project):
    queued = [jobs.enqueue("any", project.pk, "bulk").pk for _ in range(30)]
    claims = together(lambda _: [job.pk for job in iter(lambda: jobs.claim("bulk"), None)], range(4))
    assert sorted(pk for claimed in claims for pk in claimed) == queued
