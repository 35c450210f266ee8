"""Compares the signs that a file lists with a project's own."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Max

from corpus.errors import Refusal
from corpus.history import Act, Fields
from corpus.models import Project, Sign
from imports.importer import Plan
from imports.report import Outcome, Report
from transcription.sign_list.actions import write_signs

MAX_SIGNS = 20_000  # Unikemet, the longest list in use, has 5,000.


@dataclass(frozen=True)
class Listed:
    place: str
    code: str
    name: str = ""
    character: str = ""
    picture: bytes = b""

    @property
    def values(self) -> Fields:
        """What is blank says nothing, and so takes nothing away."""
        return {name: getattr(self, name) for name in ("name", "character", "picture") if getattr(self, name)}


def plan_listing(project: Project, listed: Iterable[Listed], report: Report) -> Plan:
    known = {sign.code: sign for sign in Sign.objects.filter(project=project, is_removed=False)}
    wanted: dict[str, Fields] = {}
    for entry in listed:
        report.show(Code=entry.code, Name=entry.name, Character=entry.character, Picture="yes" if entry.picture else "")
        outcome = _compared(known[entry.code], entry, report) if entry.code in known else Outcome.NEW
        report.count("signs", outcome)
        if outcome in (Outcome.NEW, Outcome.CHANGED):
            blank = {"name": "", "character": ""} if outcome is Outcome.NEW else {}  # It may have been listed before.
            wanted[entry.code] = blank | entry.values
    check_count(len(known | wanted))
    seen = max((sign.changed_at for sign in known.values()), default=None)

    def apply(act: Act) -> None:
        now = Sign.objects.filter(project=project, is_removed=False).aggregate(latest=Max("changed_at"))["latest"]
        if now != seen or not Project.objects.filter(pk=project.pk, script=project.script).exists():
            raise Refusal("Somebody has just changed the sign list. Check the import again.")
        write_signs(act, project.pk, wanted)

    return Plan(apply)


def check_count(count: int) -> None:
    if count > MAX_SIGNS:
        raise Refusal(f"A project's list may have at most {MAX_SIGNS:,} signs.")


def _compared(sign: Sign, entry: Listed, report: Report) -> Outcome:
    ours = Listed(entry.place, sign.code, sign.name, sign.character, bytes(sign.picture or b"")).values
    differing = [name for name, value in entry.values.items() if ours.get(name) != value]
    allowed = [
        report.may_overwrite(
            entry.place,
            f"The {name} of {sign}",
            *(("A picture", "Another picture") if name == "picture" else (ours[name], entry.values[name])),
        )
        for name in differing
        if name in ours
    ]
    return Outcome.UNCHANGED if not differing else Outcome.CHANGED if all(allowed) else Outcome.KEPT
