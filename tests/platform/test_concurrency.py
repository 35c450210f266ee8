from concurrent.futures import ThreadPoolExecutor
from random import Random
from uuid import uuid4

from django.db import connection

from corpus import jobs
from corpus.models import Event, Role, Witness
from mdc.writer import write
from tests.platform.conftest import Person
from transcription import queue, structure
from transcription.models import Glyph, Revision, Transcription


def together(task, arguments):
    def in_thread(argument):
        try:
            return task(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(in_thread, arguments))


def random_edit(rng, draft):
    glyph, code = rng.choice(draft["glyphs"]), f"A{rng.randint(1, 50)}"
    own, whole = {"version": glyph["version"]}, {"version": draft["version"]}
    edits = [
        *[("relabel", own | {"code": code})] * 4,
        ("mark", own | {"marks": rng.sample(["red", "damaged", "uncertain"], rng.randint(0, 2))}),
        ("accept", {"code": glyph["code"]}),
        ("rejoin", whole | {"join": rng.choice("-:*")}),
        ("remove", own) if len(draft["glyphs"]) > 12 else ("insert", {"code": code}),
    ]
    verb, body = rng.choice(edits)
    return f"/api/v1/glyphs/{glyph['id']}/{verb}/", body | {"action": uuid4()}


def replayed():
    """Each text's MdC, from nothing but the events. Each must start from where the one before it left off."""
    glyphs, trees = {}, {}
    for event in Event.objects.filter(transcription_id__isnull=False):
        if event.verb == "read":
            glyphs |= {int(pk): fields for pk, fields in event.after["glyphs"].items()}
        elif event.subject_type == "glyph":
            fields = glyphs.setdefault(event.subject_id, {})
            assert all(fields.get(name, value) == value for name, value in (event.before or {}).items())
            fields |= event.after
        if "structure" in event.after:
            assert trees.get(event.transcription_id, []) == event.before["structure"]
            trees[event.transcription_id] = event.after["structure"]
    rows = {pk: Glyph(pk=pk, **fields) for pk, fields in glyphs.items()}
    return {pk: write(structure.load(tree, rows)) for pk, tree in trees.items()}


def test_every_acknowledged_edit_is_in_the_history_which_replays_to_the_final_text(committing, project, read):
    clients, edits_each = (20, 100) if connection.vendor == "postgresql" else (5, 20)
    team = [Person(f"editor{number}", project, Role.EDITOR) for number in range(clients)]
    texts = [read("-".join(["N35"] * 12)) for _ in range(4)]

    def edit_at_random(person):
        rng, acknowledged, drafts = Random(person.user.username), set(), list(texts)
        for _ in range(edits_each):
            index = rng.randrange(len(drafts))
            url, body = random_edit(rng, drafts[index])
            response = person.client.post(url, body, "application/json")
            assert response.status_code in (200, 409), response.content
            drafts[index] = response.json() if response.status_code == 200 else response.json()["error"]["current"]
            acknowledged |= {body["action"]} if response.status_code == 200 else set()
        return acknowledged

    acknowledged = set().union(*together(edit_at_random, team))
    assert len(acknowledged) > clients * edits_each / 4
    assert set(Event.objects.filter(action__actor__isnull=False).values_list("action__key", flat=True)) == acknowledged
    assert replayed() == dict(Transcription.objects.values_list("id", "mdc"))


def test_an_edit_that_races_a_verification_is_never_published_unseen(committing, editor, reviewer, page, text):
    for number in range(1, 13):
        editor.step("submit", text)
        seen = reviewer.draft(text)
        glyph = seen["glyphs"][0]
        requests = [
            (reviewer, f"pages/{page.pk}/verify", {"transcriptions": [seen]}),
            (editor, f"glyphs/{glyph['id']}/relabel", {"version": glyph["version"], "code": f"B{number}"}),
        ][:: 1 if number % 2 else -1]
        together(
            lambda r: r[0].client.post(f"/api/v1/{r[1]}/", r[2] | {"action": uuid4()}, "application/json"), requests
        )
        assert editor.draft(text)["status"] == "in_review"
        assert not Revision.objects.filter(mdc__startswith=f"B{number}*").exists()


def test_people_who_ask_for_the_next_page_at_once_get_different_ones(committing, project, page, text):
    team = [Person(letter, project, Role.EDITOR) for letter in "abcdef"]
    assert sum(map(bool, together(lambda person: queue.take_next(project, person.user), team))) == 1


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
