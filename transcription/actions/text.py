"""Changes to a transcription as a whole."""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from corpus.errors import Refusal
from corpus.history import Act, Fields, action
from corpus.models import Role
from corpus.sign_list import signs_of
from mdc.errors import MdCError
from mdc.tree import Kind, Leaf, Text, leaves, map_leaves
from mdc.typed import read_typed
from transcription.actions.workflow import publish
from transcription.editing import Edit, check_depth, leaf_fields
from transcription.models import Attestation, Glyph, Transcription

GLOSSES = ("transliteration", "translation")
MAX_GLYPHS = 5_000
FURTHEST_MOVE = 4  # Places. Further than that, the same code is likelier to be another sign than the same one.


def parse_typed(source: str, project_id: int) -> Text:
    """MdC, or the script's own characters."""
    try:
        text = read_typed(source, signs_of(project_id))
    except MdCError as error:
        raise Refusal(str(error), position=error.position) from error
    check_size(text)
    return text


def check_size(text: Text) -> None:
    if sum(leaf.kind is not Kind.SPACE for leaf in leaves(text)) > MAX_GLYPHS:
        raise Refusal(f"A transcription may have at most {MAX_GLYPHS:,} signs. Divide the section.")
    check_depth(text)


@action
def retype(act: Act, transcription_id: int, source: str, *, seen_version: int | None) -> int:
    """Replace the text. Glyphs that stay keep their boxes and history, and one typed over keeps its box."""
    text = parse_typed(source, Transcription.objects.values_list("project", flat=True).get(pk=transcription_id))
    typed = [leaf for leaf in leaves(text) if leaf.kind is not Kind.SPACE]
    edit = Edit(act, transcription_id, Role.EDITOR, seen_version)
    present = [edit.glyphs[leaf.ref] for leaf in leaves(edit.text) if leaf.ref is not None]
    matched = _matched(present, typed)
    edit.delete(set(present) - set(matched.values()))
    glyphs, region_id = [], present[0].region_id if present else next(iter(edit.regions), None)
    for index, leaf in enumerate(typed):
        glyph = matched.get(index)
        if glyph is None:
            glyph = Glyph(
                project_id=edit.transcription.project_id, transcription_id=transcription_id, region_id=region_id,
                reviewed_by=act.by, **leaf_fields(leaf),
            )  # fmt: skip
        elif glyph.leaf != leaf:
            edit.review("relabel", glyph, **leaf_fields(leaf))
        glyphs.append(glyph)
        region_id = glyph.region_id
    edit.add([glyph for glyph in glyphs if glyph.pk is None])
    ids = (glyph.pk for glyph in glyphs)
    edit.text = map_leaves(text, lambda leaf: leaf if leaf.kind is Kind.SPACE else replace(leaf, ref=next(ids)))
    return edit.save_text("retype")


def _matched(present: list[Glyph], typed: list[Leaf]) -> dict[int, Glyph]:
    """The glyph that each typed leaf stands for: one in its place, one moved there, or the one it is typed over."""
    before, after = [(glyph.kind, glyph.code) for glyph in present], [(leaf.kind.value, leaf.code) for leaf in typed]
    matched: dict[int, int] = {}
    overtyped: dict[int, int] = {}
    for step in Levenshtein.opcodes(before, after):
        pairs = zip(range(step.dest_start, step.dest_end), range(step.src_start, step.src_end), strict=False)
        (matched if step.tag == "equal" else overtyped).update(pairs)
    spare = sorted(set(range(len(before))) - set(matched.values()))
    for new in (index for index in range(len(after)) if index not in matched):
        if moved := [old for old in spare if before[old] == after[new] and abs(old - new) <= FURTHEST_MOVE]:
            matched[new] = moved[0]
            spare.remove(moved[0])
    matched |= {new: old for new, old in overtyped.items() if new not in matched and old in spare}
    return {new: present[old] for new, old in matched.items()}


@action
def attest(act: Act, transcription_id: int, attestation: Attestation, *, seen_version: int | None) -> int:
    return Edit(act, transcription_id, Role.EDITOR, seen_version).save_text("attest", attestation=attestation)


@action
def gloss(act: Act, transcription_id: int, transliteration: str, translation: str, *, seen_version: int) -> int:
    """This never reopens the signs. Clients get a new revision, with the signs that were verified last."""
    edit = Edit(act, transcription_id, Role.EDITOR, seen_version)
    values = {"transliteration": transliteration, "translation": translation}
    return edit.save("gloss", **values | published_glosses(edit.transcription, values))


@action
def reword(act: Act, /, pk: int, version: int, mdc: str, attestation: str, **glosses: str) -> int:
    """Whichever of its signs, attestation and glosses differ, as one action."""
    was = Edit(act, pk, Role.EDITOR, version).transcription
    if any(glosses[name] != getattr(was, name) for name in GLOSSES):
        gloss(act, pk, *(glosses[name] for name in GLOSSES), seen_version=version)
    if mdc != was.mdc:
        retype(act, pk, mdc, seen_version=None)
    if attestation != was.attestation:
        attest(act, pk, Attestation(attestation), seen_version=None)
    return pk


def published_glosses(transcription: Transcription, values: Fields) -> Fields:
    """Publish those of the values that change a published text's glosses, and return the field that records it."""
    changed = {
        name: values[name] for name in GLOSSES if name in values and values[name] != getattr(transcription, name)
    }
    last = transcription.published
    if not changed or last is None:
        return {}
    return {"published_id": publish(transcription, last, last.verified_by, last.verified_at, **changed).pk}
