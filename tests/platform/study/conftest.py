from itertools import count

import pytest

from corpus.actions.catalogue import Citation
from corpus.history import Act
from corpus.models import Spell, Witness
from tests.platform.conftest import reading
from transcription.actions import citing, machine
from transcription.models import Transcription


@pytest.fixture
def cite(page, editor):
    """Has the machine read a witness's text of a section of CT237, and gives its id and version."""
    lefts = count(0, 50)

    def cite(witness, mdc, section="a"):
        machine.propose_regions(Act(None), page, [reading(mdc, next(lefts))])
        text = Transcription.objects.latest("id")
        where = Citation("CT237", f"III 307 {section}", witness)
        citing.cite(Act(editor.user), page.project_id, [citing.Citing(text.pk, text.version, where)])
        return {"id": text.pk, "version": text.version + 1}

    return cite


@pytest.fixture
def spell(cite):
    """Four witnesses of section a, from two necropolises."""
    cite("G1T", "M17*Aa27-N35-V13-M16*G1-(F51:D21)*A40")
    cite("G2T", "M17*Aa27-N35-V13-M16*G1-F51-D21-A40")
    cite("T1Be", "M17*Aa27-N35-V31-V28*M16-G1-D4-Q1")
    cite("T2L", "|108-M17*Aa27-//-M16*G1-(F51:D21)*A40")
    for letter, necropolis in (("G", "Gebelein"), ("T", "Thebes")):
        Witness.objects.filter(siglum__startswith=letter).update(necropolis=necropolis)
    return Spell.objects.get()
