"""Projects, invitations, roles and API tokens."""

import secrets
from datetime import timedelta
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.utils import timezone

from corpus import jobs
from corpus.access import require
from corpus.errors import NotAllowed, Refusal
from corpus.history import Act, action
from corpus.models import ApiToken, Invitation, Member, Project, Role, Script, User
from corpus.models.jobs import Queue
from corpus.models.people import Secret

INVITATION_LIFE = timedelta(days=7)
NO_INVITATION = "This invitation has been used, or has expired. Ask the project's lead for another."
MAKE_SAMPLE = "make_sample"
Kept = TypeVar("Kept", bound=Secret)


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def new_token() -> str:
    """With a prefix by which people and secret scanners know it."""
    return f"medu_{new_secret()}"


def secrets_seen_by(user: User, rows: QuerySet[Kept]) -> QuerySet[Kept]:
    """Of tokens or invitations: the person's own, and all those of the projects that they lead."""
    return rows.filter(Q(created_by=user) | Q(project__in=_led_by(user)))


def _led_by(user: User | None) -> QuerySet[Project]:
    return Project.objects.filter(member_set__user=user, member_set__role=Role.LEAD, member_set__is_active=True)


def lock_project(project_id: int) -> Project:
    """Holds off others who take this lock, but not those who only add rows to the project."""
    return Project.objects.select_for_update(no_key=True).get(pk=project_id)


@action
def create_project(act: Act, name: str, script: str = Script.EGYPTIAN) -> int:
    if act.by is None:
        raise NotAllowed("Only a person can start a project.")
    project = Project.objects.create(name=name, script=script)
    act.created("join", Member.objects.create(project=project, user=act.by, role=Role.LEAD), "user_id", "role")
    return act.created("create", project, "name", "script")


@action
def create_sample_project(act: Act) -> int:
    project_id = create_project(act, "Sample project")
    jobs.enqueue(MAKE_SAMPLE, project_id, Queue.NOW, user_id=act.by and act.by.pk)
    return project_id


@action
def invite(act: Act, project: Project, role: Role, secret: str) -> int:
    lead = require(act.by, project.pk, Role.LEAD)
    invitation = Invitation.objects.create(
        project=project, role=role, created_by=lead, digest=Invitation.digest_of(secret),
        expires_at=timezone.now() + INVITATION_LIFE,
    )  # fmt: skip
    return act.created("invite", invitation, "role")


@action
def accept_invitation(act: Act, secret: str) -> int:
    """Returns the project's id."""
    invitation = Invitation.matching(secret).select_for_update(of=["self"]).first()
    if invitation is None or act.by is None:
        raise Refusal(NO_INVITATION)
    member, is_new = Member.objects.get_or_create(
        project=invitation.project, user=act.by, defaults={"role": invitation.role}
    )
    if is_new:
        act.created("join", member, "user_id", "role")
    elif member.is_active:
        return invitation.project_id  # The link stays good for the person that it was meant for.
    else:
        act.change("join", member, role=invitation.role, is_active=True)
    Invitation.objects.filter(pk=invitation.pk).update(expires_at=timezone.now())
    return invitation.project_id


@action
def change_member(act: Act, member: Member, role: Role | None = None, *, is_active: bool | None = None) -> int:
    """None leaves it as it is."""
    lock_project(member.project_id)
    require(act.by, member.project_id, Role.LEAD)
    member.refresh_from_db()
    act.change(
        "change", member, role=role or member.role, is_active=member.is_active if is_active is None else is_active
    )
    if not Member.objects.filter(project=member.project_id, role=Role.LEAD, is_active=True).exists():
        raise Refusal("A project needs a lead. Make somebody else one first.")
    if member.role != Role.LEAD:  # With a link of their own, a former lead could come back as a lead.
        for invitation in member.project.invitation_set.filter(created_by=member.user, expires_at__gt=timezone.now()):
            _end(act, invitation, "role")
    return member.pk


@action
def allow_new_password(act: Act, member: Member) -> int:
    """Whoever holds the link can become the member, so the lead must lead every project that the member is in."""
    require(act.by, member.project_id, Role.LEAD)
    led = _led_by(act.by)
    if member.user.memberships.filter(is_active=True).exclude(project__in=led).exists() or not member.is_active:
        raise NotAllowed(
            f"{member.user} is deactivated, or is in a project that you do not lead. "
            "Whoever runs the server can use `medu changepassword`."
        )
    return act.created("allow_new_password", member, "user_id")


@action
def create_token(act: Act, project: Project, name: str, secret: str, *, days: int, can_write: bool = False) -> int:
    owner = require(act.by, project.pk, Role.EDITOR if can_write else Role.VIEWER)
    token = ApiToken.objects.create(
        project=project, name=name, can_write=can_write, created_by=owner, digest=ApiToken.digest_of(secret),
        expires_at=timezone.now() + timedelta(days=days),
    )  # fmt: skip
    return act.created("create", token, "name", "can_write")


@action
def revoke_token(act: Act, token: ApiToken) -> int:
    require(act.by, token.project_id, Role.VIEWER if token.created_by == act.by else Role.LEAD)
    return _end(act, token, "name")


@action
def revoke_invitation(act: Act, invitation: Invitation) -> int:
    require(act.by, invitation.project_id, Role.LEAD)
    return _end(act, invitation, "role")


def _end(act: Act, secret: Secret, described_by: str) -> int:
    now = timezone.now()
    type(secret).objects.filter(pk=secret.pk, expires_at__gt=now).update(expires_at=now)
    return act.created("revoke", secret, described_by)
