"""Spells, sections, witnesses and copies, which are made as people name them."""

from dataclasses import dataclass

from django.db.models import F

from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Taken
from corpus.history import Act, action
from corpus.models import Copy, Project, Role, Section, Spell, Witness
from corpus.references import natural_key, parse_reference, reference_key, spell_code, tidy


@dataclass(frozen=True)
class Citation:
    """Which text this is, as typed. Any part may be blank, and a position of None is left as it is."""

    spell: str = ""
    section: str = ""
    witness: str = ""
    copy: str = ""
    position: str | None = None


def resolve(act: Act, project_id: int, citation: Citation) -> tuple[Section | None, Copy | None]:
    """Within an action: the section and the copy that are cited, made if they are new."""
    require(act.by, project_id, Role.EDITOR)
    project, reference = lock_project(project_id), parse_reference(citation.section).code_text
    code = spell_code_in(project, citation.spell)
    spell = _spell(act, project_id, code) if code else _spell_of(project_id, reference)
    section = _section(act, project_id, spell, reference) if reference else None
    return section, _copy(act, project, spell, citation) if citation.witness.strip() else None


def spell_code_in(project: Project, typed: str) -> str:
    """Only in an Egyptian project is a bare number a spell of the Coffin Texts."""
    return spell_code(typed) if project.is_egyptian else tidy(typed)


def usual_support(project: Project) -> str:
    """What a new witness is, until somebody describes it."""
    return Witness().support if project.is_egyptian else "unknown"


def _spell_of(project_id: int, reference: str) -> Spell | None:
    """The spell need not be typed again for a section that only one spell has."""
    spells = Spell.objects.filter(project=project_id, sections__reference=reference)[:2]
    return spells[0] if len(spells) == 1 else None


def _spell(act: Act, project_id: int, code: str) -> Spell:
    spell, is_new = Spell.objects.get_or_create(
        project_id=project_id, sort_key=natural_key(code), defaults={"code": code}
    )
    if is_new:
        act.created("create", spell, "code")
    return spell


def _section(act: Act, project_id: int, spell: Spell | None, reference: str) -> Section:
    siblings = Section.objects.filter(project=project_id, spell=spell)
    if section := siblings.filter(reference=reference).first():
        return section
    key = reference_key(reference)
    order = max(
        (n + 1 for n, other in siblings.values_list("order", "reference") if reference_key(other) < key), default=0
    )
    siblings.filter(order__gte=order).update(order=F("order") + 1)
    section = Section.objects.create(project_id=project_id, spell=spell, reference=reference, order=order)
    act.created("create", section, "spell_id", "reference", "order")
    return section


def _copy(act: Act, project: Project, spell: Spell | None, citation: Citation) -> Copy:
    siglum = tidy(citation.witness)
    witness, is_new = Witness.objects.get_or_create(
        project=project, sort_key=natural_key(siglum), defaults={"siglum": siglum, "support": usual_support(project)}
    )
    if is_new:
        act.created("create", witness, "siglum", "support")
    copy, is_new = Copy.objects.get_or_create(project=project, witness=witness, spell=spell, label=tidy(citation.copy))
    if is_new:
        act.created("create", copy, "witness_id", "spell_id", "label")
    if citation.position is not None:
        act.change("describe", copy, position=tidy(citation.position))
    return copy


@action
def describe_witness(act: Act, /, witness: Witness, **details: str) -> int:
    """Change any of its `siglum`, `necropolis`, `dating` and `support`."""
    require(act.by, witness.project_id, Role.REVIEWER)
    lock_project(witness.project_id)
    witness.refresh_from_db()
    details = {name: tidy(value) for name, value in details.items()}
    key = natural_key(details.get("siglum", witness.siglum))
    if Witness.objects.filter(project=witness.project_id, sort_key=key).exclude(pk=witness.pk).exists():
        raise Taken(f"There is already a witness {details['siglum']}.")
    return act.change("describe", witness, sort_key=key, **details)
