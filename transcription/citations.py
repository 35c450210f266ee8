"""Works out which texts a person means by a citation that they typed."""

from corpus.actions.catalogue import spell_code_in
from corpus.models import Project
from corpus.references import natural_key, parse_reference, tidy


def filters_for(project: Project, typed: str) -> dict[str, str]:
    """`TextFilter`'s parameters for a section, spell or witness, or for one of those and a witness. Else none."""
    typed = tidy(typed)
    rest, _, last = typed.rpartition(" ")
    filters = _understood(project, typed)
    if not filters and (witness := _understood(project, last)).keys() == {"witness"}:
        filters = (place := _understood(project, rest)) and place | witness
    return filters


def _understood(project: Project, typed: str) -> dict[str, str]:
    if project.witness_set.filter(sort_key=natural_key(typed)).exists():
        return {"witness": typed}
    if project.spell_set.filter(sort_key=natural_key(spell_code_in(project, typed))).exists():
        return {"spell": typed}
    reference = parse_reference(typed).code_text
    if project.section_set.filter(reference=reference).exists():
        return {"code_text": typed}
    return (
        {"starts_with": reference}
        if typed and project.section_set.filter(reference__startswith=f"{reference} ").exists()
        else {}
    )
