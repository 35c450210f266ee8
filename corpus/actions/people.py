"""Projects, invitations, roles and API tokens."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from corpus import jobs
from corpus.access import require
from corpus.errors import NotAllowed, Refusal
from corpus.history import Act, action
from corpus.models import ApiToken, Invitation, Member, Project, Role
from corpus.models.jobs import Queue

INVITATION_LIFE = timedelta(days=7)
NO_INVITATION = "This invitation has been used, or has expired. Ask the project's lead for another."
MAKE_SAMPLE = "make_sample"


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def lock_project(project_id: int) -> None:
    """Holds off others who take this lock, but not those who only add rows to the project."""
    Project.objects.select_for_update(no_key=True).get(pk=project_id)


@action
def create_project(act: Act, name: str) -> int:
    if act.by is None:
        raise NotAllowed("Only a person can start a project.")
    project = Project.objects.create(name=name)
    act.created("join", Member.objects.create(project=project, user=act.by, role=Role.LEAD), "user_id", "role")
    return act.created("create", project, "name")


@action
def create_sample_project(act: Act) -> int:
    project_id = create_project(act, "Sample project")
    jobs.enqueue(MAKE_SAMPLE, project_id, Queue.NOW, user_id=act.by and act.by.pk)
    return project_id


def installed_models() -> list[str]:
    return sorted(path.parent.name for path in settings.MODELS_DIR.glob("*/signs.npz"))


@action
def choose_model(act: Act, project: Project, model: str) -> int:
    """For what is read from now on."""
    require(act.by, project.pk, Role.LEAD)
    if model and model not in installed_models():
        raise Refusal(f"No model named {model} is installed.")
    return act.change("choose_model", project, model=model)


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
def change_member(act: Act, member: Member, role: Role, *, is_active: bool) -> int:
    lock_project(member.project_id)
    require(act.by, member.project_id, Role.LEAD)
    member.refresh_from_db()
    act.change("change", member, role=role, is_active=is_active)
    if not Member.objects.filter(project=member.project_id, role=Role.LEAD, is_active=True).exists():
        raise Refusal("A project needs a lead. Make somebody else one first.")
    return member.pk


@action
def allow_new_password(act: Act, member: Member) -> int:
    """Whoever holds the link can become the member, so the lead must lead every project that the member is in."""
    require(act.by, member.project_id, Role.LEAD)
    led = Member.objects.filter(user=act.by, role=Role.LEAD, is_active=True).values("project")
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
    ApiToken.objects.filter(pk=token.pk).update(expires_at=timezone.now())
    return act.created("revoke", token, "name")
