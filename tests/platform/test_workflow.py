from corpus.models import Member


def published(person):
    return [(row["mdc"], row["revision"]) for row in person.get("transcriptions/")["results"]]


def test_only_verified_text_is_published(editor, reviewer, text):
    editor.step("submit", text)
    assert published(editor) == []
    reviewer.step("verify", text)
    assert published(editor) == [(text["mdc"], 1)]


def test_the_submitter_cannot_verify_unless_alone_in_the_project(reviewer, text):
    reviewer.step("submit", text)
    assert "somebody else" in reviewer.step("verify", text, expect=403)["message"]
    Member.objects.exclude(user=reviewer.user).update(is_active=False)
    reviewer.step("verify", text)


def test_an_editor_cannot_verify_and_nobody_can_verify_a_draft(editor, reviewer, text):
    reviewer.step("verify", text, expect=400)
    reviewer.step("submit", text)
    editor.step("verify", text, expect=403)


def test_a_text_with_no_citation_can_be_corrected_but_not_submitted(editor, read):
    text = read()
    editor.relabel(text["glyphs"][0], "A1")
    assert "section and its witness" in editor.step("submit", text, expect=400)["message"]


def test_an_edit_that_the_verifier_has_not_seen_is_not_published(editor, reviewer, page, text):
    editor.step("submit", text)
    seen = reviewer.draft(text)
    editor.relabel(text["glyphs"][0], "A1")
    editor.step("submit", text)
    reviewer.post(f"pages/{page.pk}/verify", 409, transcriptions=[seen])
    assert published(editor) == []


def test_an_edit_reopens_and_clients_keep_the_last_revision(editor, text, verify):
    verify(text)
    assert editor.retype(text, "A1")["status"] == "in_review"
    assert published(editor) == [(text["mdc"], 1)]
    verify(text)
    assert published(editor) == [("A1", 2)]


def test_accepting_a_sign_does_not_reopen(editor, text, verify):
    verify(text)
    assert editor.post(f"glyphs/{text['glyphs'][0]['id']}/accept", code="M17")["status"] == "verified"


def test_a_translation_reaches_clients_without_reopening_or_leaking_the_signs(editor, text, verify):
    draft = editor.post(
        f"drafts/{text['id']}/gloss", version=verify(text)["version"], transliteration="jw", translation=""
    )
    assert draft["status"] == "verified"
    draft = editor.retype(text, "A1")
    editor.post(f"drafts/{text['id']}/gloss", version=draft["version"], transliteration="jw", translation="is")
    (row,) = editor.get("transcriptions/")["results"]
    assert (row["mdc"], row["translation"], row["revision"], row["verified_by"]) == (text["mdc"], "is", 3, "reviewer")


def test_withdrawn_text_is_no_longer_published_and_only_then_can_be_discarded(editor, reviewer, text, verify):
    discard = f"regions/{text['regions'][0]['id']}/discard"
    editor.post(discard, 400, version=verify(text)["version"])
    reviewer.step("withdraw", text)
    assert published(editor) == []
    editor.post(discard, version=editor.draft(text)["version"])


def test_a_page_is_submitted_whole_or_not_at_all(editor, read, text):
    editor.step("submit", text, read(), expect=400)
    assert editor.draft(text)["status"] == "draft"


def test_an_omission_is_verified_like_text(editor, text, verify):
    editor.post(f"drafts/{text['id']}/attest", version=text["version"], attestation="omitted")
    assert "but has signs" in editor.step("submit", text, expect=400)["message"]
    editor.retype(text, "")
    verify(text)
    assert editor.get(f"transcriptions/{text['id']}/")["attestation"] == "omitted"
