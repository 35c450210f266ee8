import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from corpus.actions import people
from corpus.history import Act
from corpus.models import Member, Page, Spell
from tests.platform.conftest import reading
from transcription.actions import machine
from transcription.models import Presence
from transcription.queue import assignments_of


@pytest.fixture
def pages(page, text):
    """Three numbered pages, each with work on it."""
    for index in (1, 2):
        more = Page.objects.create(
            project=page.project,
            edition=page.edition,
            upload=page.upload,
            index=index,
            number=307 + index,
            width=99,
            height=999,
        )
        machine.propose_regions(Act(None), more, [reading("G43-A1")])
    return list(Page.objects.all())


def take_next(person, project, **data):
    match = re.fullmatch(r"/pages/(\d+)/", person.client.post(f"/projects/{project.pk}/next/", data).url)
    return match and Page.objects.get(pk=match[1]).number


def test_next_never_gives_two_people_one_page(project, pages, editor, reviewer, lead):
    assert [take_next(person, project) for person in (editor, reviewer, editor, lead)] == [307, 308, 307, 309]
    assert take_next(editor, project, after=pages[0].pk) is None
    Presence.objects.filter(user=lead.user).update(seen_at=timezone.now() - timedelta(hours=1))
    assert take_next(editor, project, after=pages[0].pk) == 309


def test_assigned_pages_and_spells_go_to_their_person_alone(project, pages, editor, reviewer, lead):
    url = f"/projects/{project.pk}/queue/"
    lead.client.post(url, {"user": editor.user.pk, "edition": pages[0].edition_id, "first_page": 309})
    lead.client.post(url, {"user": reviewer.user.pk, "spell": Spell.objects.get().pk})
    assert [take_next(person, project) for person in (lead, editor, reviewer)] == [308, 309, 307]
    lead.client.post(url, {"user": editor.user.pk, "edition": pages[0].edition_id, "first_page": 308})
    assert assignments_of(project) == {editor.user: [f"{pages[0].edition}, 308–309"], reviewer.user: ["CT237"]}


def test_a_text_sent_back_returns_to_its_submitter_with_the_reason(project, page, pages, text, editor, reviewer):
    editor.step("submit", text)
    assert take_next(reviewer, project) == 307
    reviewer.post(f"pages/{page.pk}/send_back", transcriptions=[editor.draft(text)], reason="The god is a king.")
    take_next(reviewer, project)
    assert editor.client.get(f"/projects/{project.pk}/queue/").context["lists"][0][:2] == ("Sent back to you", 1)
    assert [(said["author"], said["text"]) for said in editor.draft(text)["comments"]] == [
        ("reviewer", "The god is a king.")
    ]


def test_a_thread_is_answered_resolved_and_reopened_without_touching_the_text(editor, reviewer, text):
    (first,) = editor.post(f"drafts/{text['id']}/comment", text="w or A?", glyph=text["glyphs"][1]["id"])["comments"]
    assert reviewer.post(f"comments/{first['id']}/resolve")["open_threads"] == 0
    draft = editor.post(f"comments/{first['id']}/reply", text="Look again.")
    assert (draft["open_threads"], draft["comments"][1]["parent"], draft["version"]) == (
        1,
        first["id"],
        text["version"],
    )


def test_watching_shows_who_is_here_and_whether_anything_changed(editor, reviewer, page, text):
    stamp = editor.post(f"pages/{page.pk}/watch", transcription=text["id"])["stamp"]
    assert reviewer.post(f"pages/{page.pk}/watch") == {
        "stamp": stamp,
        "event_count": text["event_count"],
        "others": [{"name": "editor", "transcription": text["id"]}],
    }
    edited = editor.relabel(text["glyphs"][0], "A1")
    assert reviewer.post(f"pages/{page.pk}/watch")["event_count"] == edited["event_count"] > text["event_count"]
    editor.post(f"regions/{text['regions'][0]['id']}/discard", version=edited["version"])
    assert reviewer.post(f"pages/{page.pk}/watch")["stamp"] != stamp


def test_a_sheet_accepts_the_right_crops_and_passes_over_what_others_have_changed(
    project, pages, text, editor, reviewer
):
    url = f"/projects/{project.pk}/signs/G43/"
    shown = [glyph.pk for glyph, _ in editor.client.get(url).context["crops"]]
    reviewer.relabel(text["glyphs"][1], "G1")
    editor.client.post(url, {"shown": shown, "wrong": shown[2:], "true_code": ""})
    drafts = [editor.draft(editor.get(f"pages/{page.pk}/")["transcriptions"][0]) for page in pages]
    glyphs = [glyph for draft in drafts for glyph in draft["glyphs"] if glyph["id"] in shown]
    assert [(g["code"], g["reviewed_by"], g["is_rejected"]) for g in glyphs] == [
        ("G1", "reviewer", False),
        ("G43", "editor", False),
        ("G43", None, True),
    ]
    assert editor.client.get(url).context["crops"] == []


def test_a_sheet_relabels_the_wrong_crops_if_told_what_they_are(project, text, editor):
    editor.client.post(
        f"/projects/{project.pk}/signs/G43/",
        dict.fromkeys(["shown", "wrong"], text["glyphs"][1]["id"]) | {"true_code": "A"},
    )
    assert editor.draft(text)["mdc"] == "M17*G1-N35:X1-A40"


def test_a_column_is_given_to_another_witness_across_pages(editor, pages, text):
    others = [editor.get(f"pages/{page.pk}/")["transcriptions"][0] for page in pages[1:]]
    for other in others:
        editor.step("cite", other, spell="CT237", section="a", witness="G1T")
    editor.post(f"drafts/{text['id']}/move_column", witness="G2T", first_page=308)
    assert [editor.draft(each)["witness"] for each in (text, *others)] == ["G1T", "G2T", "G2T"]


@pytest.mark.parametrize(
    ("typed", "count"), [("CT III 307a g2t", 1), ("iii 307 b", 1), ("III 307", 3), ("237", 3), ("G1T", 2), ("CT9", 0)]
)
def test_the_box_jumps_to_a_citation_spell_or_witness(viewer, project, read, text, typed, count):
    read(section="a", witness="G2T")
    read(spell="CT237", section="b", witness="G1T")
    response = viewer.client.get(f"/projects/{project.pk}/go/", {"q": typed}, follow=True)
    assert count == (1 if "#" in str(response.redirect_chain) else len(response.context.get("texts") or ()))


def test_the_history_of_a_page_a_text_and_a_person_shows_before_and_after(project, page, text, editor, reviewer):
    editor.relabel(text["glyphs"][0], "A1")
    reviewer.retype(text, "B1")

    def phrases(**whose):
        return [
            entry.phrase for entry in editor.client.get(f"/projects/{project.pk}/history/", whose).context["entries"]
        ]

    assert phrases(page=page.pk) == phrases(text=text["id"]) == ["Typed", "Corrected", "Citation changed", "Read"]
    assert phrases(person=reviewer.user.pk) == ["Typed"]
    screen = editor.client.get(f"/projects/{project.pk}/history/").content.decode()
    assert editor.client.get(re.search(r"/events/\d+/before.svg", screen)[0]).content.count(b"<path") == 5


def test_a_lead_resets_a_password_by_link_but_not_that_of_somebody_in_other_projects(lead, editor):
    url = f"/members/{Member.objects.get(user=editor.user).pk}/password/"
    link, client = lead.client.post(url).context["link"], Client()
    client.post(client.get(link).url, dict.fromkeys(["new_password1", "new_password2"], "another password"))
    assert client.post("/sign-in/", {"username": "editor", "password": "another password"}).status_code == 302
    assert "has been used" in Client().get(link).content.decode()
    people.create_project(Act(editor.user), "Private")
    assert lead.client.post(url).status_code == 403
