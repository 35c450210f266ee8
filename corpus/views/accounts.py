"""The two ways to an account: the first-account link, and an invitation."""

from collections.abc import Callable

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus import first_account
from corpus.actions import people
from corpus.errors import NotAllowed
from corpus.forms import AccountForm
from corpus.history import Act
from corpus.models import Invitation, User
from corpus.views.screens import act_of


@login_not_required
def create_first_account(request: HttpRequest, secret: str) -> HttpResponse:
    if not first_account.is_open_to(secret):
        raise NotAllowed("This link has been used. Sign in, or ask a project's lead for an invitation.")
    return _sign_up(request, None, lambda _: redirect("home"))


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.matching(secret).select_related("project").first()
    if invitation is None:
        raise NotAllowed(people.NO_INVITATION)
    if request.user.is_authenticated and request.method == "POST":
        return redirect("project", people.accept_invitation(act_of(request), secret))
    return _sign_up(request, invitation, lambda user: redirect("project", people.accept_invitation(Act(user), secret)))


def _sign_up(
    request: HttpRequest, invitation: Invitation | None, welcome: Callable[[User], HttpResponse]
) -> HttpResponse:
    form = AccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "registration/sign_up.html", {"form": form, "invitation": invitation})
    with transaction.atomic():
        user = form.save()
        response = welcome(user)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return response
