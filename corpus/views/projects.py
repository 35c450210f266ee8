"""Starting a project, and its members, witnesses and tokens."""

from django.contrib import messages
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from corpus import access
from corpus.actions import catalogue, people
from corpus.forms import InvitationForm, MemberForm, ProjectForm, TokenForm, WitnessForm
from corpus.models import ApiToken, Member, Role, Witness
from corpus.views.screens import act_of, cleaned, screen


def home(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect("project", people.create_project(act_of(request), **cleaned(ProjectForm(request.POST))))
    return render(request, "home.html", {"projects": access.projects_of(request), "form": ProjectForm()})


@require_POST
def create_sample(request: HttpRequest) -> HttpResponse:
    return redirect("project", people.create_sample_project(act_of(request)))


@never_cache
def members(request: HttpRequest, pk: int) -> HttpResponse:
    project, link = access.get_project(request, pk), None
    if request.method == "POST":
        secret = people.new_secret()
        people.invite(act_of(request), project, Role(cleaned(InvitationForm(request.POST))["role"]), secret)
        link = request.build_absolute_uri(reverse("join", args=[secret]))
    everyone = project.member_set.select_related("user").order_by("-is_active", "user__username")
    return screen(request, "members.html", project, members=everyone, form=InvitationForm(), link=link)


@require_POST
def change_member(request: HttpRequest, pk: int) -> HttpResponse:
    member, fields = access.get_visible(request, Member.objects.all(), pk), cleaned(MemberForm(request.POST))
    people.change_member(act_of(request), member, Role(fields["role"]), is_active=fields["is_active"])
    messages.success(request, f"{member.user} is saved.")
    return (
        redirect("members", member.project_id)
        if access.role_of(access.user_of(request), member.project_id)
        else redirect("home")
    )


@require_POST
@never_cache
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    member = access.get_visible(request, Member.objects.all(), pk)
    return screen(request, "reset_link.html", member.project, member=member, link=password_link(request, member))


def password_link(request: HttpRequest, member: Member) -> str:
    people.allow_new_password(act_of(request), member)
    secrets = urlsafe_base64_encode(force_bytes(member.user_id)), default_token_generator.make_token(member.user)
    return request.build_absolute_uri(reverse("new_password", args=secrets))


def witnesses(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    return screen(request, "witnesses.html", project, witnesses=project.witness_set.all())


@require_POST
def describe_witness(request: HttpRequest, pk: int) -> HttpResponse:
    witness = access.get_visible(request, Witness.objects.all(), pk)
    catalogue.describe_witness(act_of(request), witness, **cleaned(WitnessForm(request.POST)))
    messages.success(request, f"{witness} is saved.")
    return redirect("witnesses", witness.project_id)


@never_cache
def tokens(request: HttpRequest, pk: int) -> HttpResponse:
    project, user, secret = access.get_project(request, pk), access.user_of(request), None
    if request.method == "POST":
        secret = people.new_token()
        people.create_token(act_of(request), project, secret=secret, **cleaned(TokenForm(request.POST)))
    live = ApiToken.live().filter(project=project).select_related("created_by").order_by("id")
    shown = people.secrets_seen_by(user, live)
    url = request.build_absolute_uri(reverse("api:transcription-list"))
    return screen(request, "tokens.html", project, tokens=shown, form=TokenForm(), secret=secret, url=url)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = access.get_visible(request, ApiToken.objects.all(), pk)
    people.revoke_token(act_of(request), token)
    return redirect("tokens", token.project_id)
