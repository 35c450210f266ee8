"""The job that finds where a text's signs stand in its regions."""

from corpus import jobs
from corpus.history import Act, Fields
from corpus.models import Action, Job
from mdc.tree import Kind, Leaf, leaves
from recognition.learning import predictions
from recognition.learning.jobs import catch_up
from transcription import structure
from transcription.actions import aligning
from transcription.models import Transcription


@jobs.handles(aligning.ALIGN_TEXT)
def align_text(job: Job) -> jobs.Commit:
    from recognition.engine.alignment import align
    from recognition.reading import PageReader

    text = Transcription.objects.get(pk=job.arguments["transcription_id"])
    regions, glyphs = list(text.regions.filter(is_deleted=False)), text.glyphs.in_bulk()
    known = [leaf for leaf in leaves(structure.load(text.structure, glyphs)) if leaf.ref]
    if not regions or not known:
        return lambda: None
    readers = [PageReader(region.page) for region in regions]
    readings, machine = list(map(PageReader.found_in, readers, regions)), readers[0].machine
    region_of = {id(g): region.pk for region, read in zip(regions, readings, strict=True) for g in read.glyphs}
    places, region_id = {}, regions[0].pk
    for leaf, found in zip(known, align(known, [g for read in readings for g in read.glyphs]), strict=True):
        region_id = region_of[id(found)] if found else region_id
        glyph = glyphs[leaf.ref or 0]
        prediction = predictions.stored(found, machine.model.version) if found and machine.is_egyptian else None
        if prediction and glyph.reviewed_by_id is None:
            prediction = _as_judging(prediction, leaf)
        places[glyph] = aligning.Place(region_id, found.box if found else None, prediction)
    ways: list[Fields] = [{"layout": read.layout.value, "faces": read.faces.value} for read in readings]

    def commit() -> None:
        aligning.record_alignment(_act_of(job), regions, ways, places)
        catch_up(job.project_id, [region.page_id for region in regions])

    return commit


def _as_judging(prediction: Fields, leaf: Leaf) -> Fields:
    """The confidence is in the sign as it stands, so that review stops wherever the two machines disagree."""
    if leaf.kind is not Kind.SIGN or leaf.code == prediction["code"]:
        return prediction
    confidence = next((each["confidence"] for each in prediction["candidates"] if each["code"] == leaf.code), 0)
    doubted = {"kind": leaf.kind, "code": leaf.code, "confidence": confidence, "typicality": 0}
    return prediction | doubted | {"disputed": True}  # Learning leaves it for a person to settle.


def _act_of(job: Job) -> Act:
    """That of the person who asked, if one did."""
    asked = Action.objects.filter(pk=job.arguments["action_id"]).first()
    act = Act(asked.actor if asked else None)
    act.row = asked
    return act
