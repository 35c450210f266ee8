from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from corpus.history import Act
from corpus.models import Job, Member, Project, Role, Section, Witness
from imports import running
from imports.models import Import
from imports.texts.typed import Typist, stored
from mdc.errors import MdCError
from mdc.parser import parse
from mdc.sign_list import GARDINER
from tests.platform.imports.conftest import Importing, counts, errors, history, texts
from transcription.actions import text as actions
from transcription.editing import Edit
from transcription.models import Change, Glyph, Transcription
from transcription.rows import COLUMNS, Rows, in_reading_order

HEADER = "spell,code_text,witness,mdc,transliteration,translation\n"
TABLE = f"""{HEADER}858,CT VII 62 b,Sq3C,Q3:I10*X1-N1,,
CT858,vii 62a,Sq3C,"Q1:D4-""N""-[[-i*w-]]-|108",'=f wsjr,Osiris
Spell 858,VII 062 a,b1c,,ḏd,
"""
MARKED = '|108-<-ra:Z1-mn->-$r-"N"-$b-[[-M17*G43-]]-//-..-N35:X1#12-"sic"-G1\\R90-‹LUGAL›'


def one(section="III 307 a", mdc="", transliteration="", translation=""):
    return f"{HEADER}237,{section},G1T,{mdc},{transliteration},{translation}"


def test_a_preview_says_what_would_happen_and_changes_nothing(bring):
    previewed = bring.preview("lines", TABLE)
    assert counts(previewed) == {
        "spells": {"new": 1}, "witnesses": {"new": 2}, "sections": {"new": 2}, "texts": {"new": 3}, "signs": {"new": 8},
    }  # fmt: skip
    assert previewed["report"]["sample"]["rows"][2] == ["CT858", "VII 062 a", "b1c", "", "ḏd", ""]
    assert history() == 0


def test_lines_become_texts_that_are_not_verified(bring, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        bring("lines", TABLE)
    assert texts("section__reference", "copy__witness__siglum", "mdc", "transliteration", "status") == [
        ("VII 062 a", "b1c", "", "ḏd", "draft"),
        ("VII 062 a", "Sq3C", 'Q1:D4-"N"-[[-M17*G43-]]-|108', "=f wsjr", "in_review"),
        ("VII 062 b", "Sq3C", "Q3:I10*X1-N1", "", "in_review"),
    ]
    assert not Change.objects.exists()
    assert not Import.objects.get().folder.exists()


def test_the_rows_are_as_an_edit_would_leave_them(bring, editor):
    bring("lines", TABLE + '1,a,X,"{}",,'.format(MARKED.replace('"', '""')))
    for text in Transcription.objects.all():
        assert Edit(Act(None), text.pk, None).caches() == {n: getattr(text, n) for n in ("structure", "mdc", "signs")}
    assert editor.retype({"id": text.pk}, "G1-G2")["mdc"] == "G1-G2"  # New rows' ids go on from the imported ones.


@given(st.lists(st.sampled_from([*"--:*&() ", "G1", "m", "n", '"N"', "//", "|12", "Xx"]), max_size=12).map("".join))
def test_reading_piece_by_piece_is_reading_the_whole(source):
    def outcome(read):
        try:
            return read()
        except MdCError as error:
            return str(error)

    assert outcome(lambda: Typist(GARDINER).read(source)) == outcome(lambda: stored(parse(source)))


def test_a_repeat_changes_nothing(bring):
    bring("lines", TABLE)
    before = history(), texts("id", "version"), Glyph.objects.count()
    assert all(set(counted) == {"unchanged"} for counted in counts(bring("lines", TABLE)).values())
    assert (history(), texts("id", "version"), Glyph.objects.count()) == before


def test_every_error_is_named_and_nothing_is_imported(bring, reviewer):
    refused = bring.preview("lines", f"{TABLE}858,VII 62 c,X,G1-(G2,,\n858,VII 62b,sq3c,G1,,\n,VII 63 a,X,,,\n1,a,,,,")
    assert [(place, cause[:44]) for place, cause in errors(refused)] == [
        ("table.csv, row 5", "mdc: Character 4: “(” is never closed."),
        ("table.csv, row 6", "VII 062 b Sq3C is given differently in table"),
        ("table.csv, row 8", "witness: This is empty. If cells are merged,"),
        ("table.csv, row 7", "spell: This is empty. Fill it in, or import "),
    ]
    reviewer.post(f"imports/{refused['id']}/confirm", 400)
    assert history() == 0


def test_peoples_work_is_kept_unless_they_ask(bring, editor, text, verify):
    editor.post(f"drafts/{text['id']}/gloss", version=text["version"], transliteration="jw", translation="")
    verify(text)
    table = one(mdc="M17*G43-N35-A40", transliteration="iw", translation="It is")
    kept = bring("lines", table)
    assert [(each["in_medu"], each["in_file"]) for each in kept["report"]["conflicts"]] == [
        ("M17*G43-N35:X1-A40", "M17*G43-N35-A40"), ("jw", "iw"),
    ]  # fmt: skip
    assert texts("mdc", "transliteration", "translation", "status") == [(text["mdc"], "jw", "It is", "verified")]
    bring("lines", table, overwrite=True)
    assert texts("mdc", "transliteration", "status") == [("M17*G43-N35-A40", "iw", "in_review")]
    # Clients get the new glosses, with the signs that were verified.
    changes = Change.objects.order_by("number")
    assert [(c.kind, c.row["revision"], c.row["mdc"], c.row["transliteration"]) for c in changes] == [
        ("verified", 1, text["mdc"], "jw"), ("amended", 2, text["mdc"], "jw"), ("amended", 3, text["mdc"], "iw"),
    ]  # fmt: skip


def test_leave_to_overwrite_covers_only_what_the_preview_showed(bring, editor, text):
    editor.retype(text, "G1")
    previewed = bring.preview("lines", one(mdc="G2"))
    editor.retype(text, "G3")
    assert "since the preview" in errors(bring.confirm(previewed, overwrite=True))[0][1]
    assert texts("mdc") == ["G3"]


def test_an_edit_during_the_import_rolls_all_of_it_back(bring, editor, text):
    previewed = bring.preview("lines", one(mdc="G2") + "\n9,new,X,G1,,")
    bring.person.post(f"imports/{previewed['id']}/confirm")
    commit = running.run_import(Job.objects.latest("id"))
    actions.retype(Act(editor.user), text["id"], "G3", seen_version=None)
    commit()
    assert "meanwhile" in Import.objects.get().report["errors"][0]["cause"]
    assert (texts("mdc"), Witness.objects.count()) == (["G3"], 1)


def test_a_typed_text_takes_the_place_of_a_machines_draft_and_keeps_its_boxes(bring, editor, text):
    bring("lines", one(mdc="M17*G43-N35:X1-A1"))
    assert [(g["code"], g["box"]) for g in editor.draft(text)["glyphs"]] == [
        (code, glyph["box"]) for code, glyph in zip(["M17", "G43", "N35", "X1", "A1"], text["glyphs"], strict=True)
    ]
    assert not Glyph.objects.filter(reviewed_by=None).exists()


def test_an_exported_draft_stays_the_machines(bring):
    bring("lines", "code_text,witness,mdc,revision,status\na,X,G1,,draft\nb,X,G2,,submitted")
    assert texts("status", "glyphs__reviewed_by") == [("draft", None), ("in_review", bring.person.user.pk)]


def test_signs_can_follow_glosses_and_a_blank_erases_nothing(bring, editor):
    bring("lines", one(transliteration="jw"))
    assert counts(bring("lines", "code_text,witness,mdc,translation\nIII 307a,G1T,i*w,So"))["texts"] == {"changed": 1}
    draft = editor.draft({"id": texts("id")[0]})
    assert [draft[name] for name in ("mdc", "transliteration", "translation", "version")] == ["M17*G43", "jw", "So", 3]


def test_new_sections_take_their_places_among_the_old(bring, read):
    for letter in ("b", "aa"):
        read(spell="237", section=letter, witness="G1T")
    bring("spells", "corpus,spell,volume,page,section\nCT,237,III,307,z\nCT,237,III,307,a\nPT,59A,,,")
    assert [str(section)[8:] for section in Section.objects.all()] == ["a", "b", "z", "aa"]
    assert list(bring.project.spell_set.values_list("code", flat=True)) == ["CT237", "PT59A"]


@pytest.mark.parametrize(("key", "kind"), [("mortexvar", "lines"), ("xlsx", "lines"), ("jsesh", "jsesh")])
def test_medus_own_export_comes_back_whole(bring, editor, reviewer, project, read, verify, key, kind):
    def rows(of):
        lacking = {"revision", "verified_by", "verified_at", "id", *["position", "support"] * (key == "jsesh")}
        return [{name: row[name] for name in set(COLUMNS) - lacking} for row in Rows(working=True).of(of)]

    translation = {"mortexvar": '\'-a,\n"b"', "xlsx": '-a,\n"b"', "jsesh": '-a, +b "c"'}[key]
    marked = editor.retype(read(spell="PT59A", section="Pyr. 41a", witness="S1Tü", copy="b", position="lid"), MARKED)
    editor.post(
        f"drafts/{marked['id']}/gloss", version=marked["version"], transliteration="=f", translation=translation
    )
    lost = read("//", section="col. 97", witness="Pap.Gard.II")
    editor.post(f"drafts/{lost['id']}/attest", version=lost["version"], attestation="lost")
    Witness.objects.filter(siglum="Pap.Gard.II").update(support="papyrus")
    verify(marked, lost)
    other = Project.objects.create(name="Other")
    Member.objects.create(project=other, user=reviewer.user, role=Role.LEAD)
    file = {"export": b"".join(reviewer.client.get(f"/api/v1/projects/{project.pk}/exports/{key}/"))}
    Importing(reviewer, other)(kind, file)
    assert rows(in_reading_order(other.transcription_set.all())) == rows(
        in_reading_order(project.transcription_set.all())
    )
    assert counts(bring.preview(kind, file))["texts"] == {"unchanged": 2}


def test_witnesses_are_filled_in_and_their_descriptions_kept(bring, text):
    bring("witnesses", "code,time,location,type\ng1t,,Gebelein,mask\nB1C,Senusret III,Bersha,")
    table = "siglum,necropolis,dating,support\nG1T,Thebes,Dynasty 11,Mask\nB1C,,,papyrus"
    assert counts(bring("witnesses", table)) == {"witnesses": {"kept": 2}}
    details = Witness.objects.values_list("siglum", "necropolis", "dating", "support")
    assert list(details) == [("B1C", "Bersha", "Senusret III", "coffin"), ("G1T", "Gebelein", "Dynasty 11", "mask")]
    bring("witnesses", table, overwrite=True)
    assert [row[1::2] for row in details.all()] == [("Bersha", "papyrus"), ("Thebes", "mask")]


def test_the_number_of_queries_does_not_grow_with_the_rows(bring):
    def queries(spell, rows):
        with CaptureQueriesContext(connection) as captured:
            bring("lines", HEADER + "".join(f"{spell},{n},{spell}W{n},G1-G2,a,b\n" for n in range(rows)))
        return len(captured)

    assert queries(1, 2) >= queries(2, 2) == queries(3, 40)


def test_the_command_previews_imports_and_refuses(lead, tmp_path):
    def run(table, *options):
        (tmp_path / "t.csv").write_text(table, encoding="utf-8")
        call_command("import", "lines", tmp_path / "t.csv", *options, stdout=(output := StringIO()))
        return output.getvalue()

    assert "Texts: 3 new" in run(TABLE, "--preview")
    with pytest.raises(CommandError, match="1 error"):
        run(f"{TABLE}1,a,X,???,,")
    with pytest.raises(CommandError, match="takes no address"):
        run(TABLE, "--address", "x")
    assert texts("id") == []
    assert run(TABLE).endswith("Imported.\n")
    assert "add --overwrite" in run(TABLE.replace("Osiris", "Wesir"))
    assert texts("translation") == ["", "Osiris", ""]
