"""Changes to a project's own signs, and to its script."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.utils import timezone

from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal, Taken
from corpus.history import Act, Fields, action
from corpus.models import Event, Project, Role, Script, Sign
from corpus.sign_list import signs_of
from mdc.sign_list import SignList, own_character
from mdc.signs import UnknownSign
from mdc.tree import Kind
from transcription.actions.glyphs import relabel_glyph
from transcription.models import Glyph
from transcription.sign_list.drawings import reviewed_signs
from transcription.sign_list.jobs import respell_later


@action
def add_sign(act: Act, project_id: int, code: str, name: str = "", character: str = "") -> int:
    lock_project(project_id)
    require(act.by, project_id, Role.EDITOR)
    signs = signs_of(project_id)
    with _refusing():
        code, character = signs.new_code(code), own_character(character)
    if code in signs.own:
        raise Taken(f"{code} is in the sign list already. Choose it there, or give another code.")
    write_signs(act, project_id, {code: {"name": name, "character": character}})
    return Sign.objects.get(project=project_id, code=code).pk


@action
def teach_sign(act: Act, glyph: Glyph, code: str, name: str, *, seen_version: int) -> int:
    """Add a sign to the list, and read the glyph as that. Undoing it leaves the sign in the list."""
    sign = Sign.objects.get(pk=add_sign(act, glyph.project_id, code, name))
    return relabel_glyph(act, glyph, sign.code, seen_version=seen_version)


@action
def describe_sign(act: Act, sign: Sign, name: str, character: str, *, drop_picture: bool = False) -> int:
    lock_project(sign.project_id)
    require(act.by, sign.project_id, Role.EDITOR)
    with _refusing():
        values: Fields = {"name": name, "character": own_character(character)}
    write_signs(act, sign.project_id, {sign.code: values | ({"picture": None} if drop_picture else {})})
    return sign.pk


@action
def remove_sign(act: Act, sign: Sign) -> int:
    lock_project(sign.project_id)
    require(act.by, sign.project_id, Role.REVIEWER)
    if reviewed_signs(sign.project_id).filter(code=sign.code).exists():
        raise Refusal(f"{sign} stands in a text. Search for it, and give those signs another code first.")
    write_signs(act, sign.project_id, {sign.code: {"is_removed": True, "picture": None}})
    return sign.pk


@action
def choose_script(act: Act, project: Project, script: Script) -> int:
    """Only while no text has a sign, since the same code would then mean another."""
    lock_project(project.pk)
    require(act.by, project.pk, Role.LEAD)
    project.refresh_from_db()
    if script == project.script:
        return project.pk
    if has_signs(project):
        raise Refusal("The project's texts have signs already. Start another project for another script.")
    if script == Script.EGYPTIAN:
        for code in signs_of(project.pk).own:
            with _refusing():
                if (spelt := SignList().new_code(code)) != code:
                    raise Refusal(f"In an Egyptian project, {code} would be {spelt}. Remove it from the list first.")
    return act.change("choose_script", project, script=script.value)


def has_signs(project: Project) -> bool:
    return Glyph.objects.filter(
        project=project, kind=Kind.SIGN, is_deleted=False, transcription__is_deleted=False
    ).exists()


def write_signs(act: Act, project_id: int, wanted: Mapping[str, Fields]) -> None:
    """Give each code's sign these values, and list it if it is new. The caller holds the project's lock."""
    rows = Sign.objects.filter(project=project_id)
    known = {sign.code: sign for sign in (rows.filter(code__in=wanted) if len(wanted) == 1 else rows)}
    changes: list[tuple[Sign, Fields | None, Fields]] = []
    for code, given in wanted.items():
        sign = known.get(code) or Sign(project_id=project_id, code=code)
        before = _recorded(sign) if sign.pk else None
        for name, value in ({"is_removed": False} | given).items():
            setattr(sign, name, value)
        if (after := _recorded(sign)) != before:
            sign.changed_at = timezone.now()
            changes.append((sign, before, after))
    for sign, before, _ in changes:
        if before:
            sign.save()
    Sign.objects.bulk_create([sign for sign, before, _ in changes if not before], batch_size=500)
    events = (act.event("change" if before else "create", sign, before, after) for sign, before, after in changes)
    Event.objects.bulk_create(events, batch_size=500)
    if respelt := [sign.code for sign, before, after in changes if _character(before) != _character(after)]:
        respell_later(project_id, respelt)


def _character(recorded: Fields | None) -> str:
    return recorded["character"] if recorded and not recorded["is_removed"] else ""


def _recorded(sign: Sign) -> Fields:
    picture = hashlib.sha256(sign.picture).hexdigest() if sign.picture else None
    return {name: getattr(sign, name) for name in ("code", "name", "character", "is_removed")} | {"picture": picture}


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except UnknownSign as error:
        raise Refusal(str(error)) from error
