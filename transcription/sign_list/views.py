"""The sign list's screen, and pictures of single signs."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.models import Project, Script, Sign
from corpus.models.signs import MAX_NAME_LENGTH
from corpus.sign_list import signs_of
from corpus.views.screens import act_of, cleaned, screen
from mdc import svg
from mdc.font import Outline
from mdc.sign_list import MAX_CODE_LENGTH, own_code
from mdc.signs import UnknownSign
from mdc.tree import Leaf
from transcription.sign_list import actions
from transcription.sign_list.drawings import drawings_of

SIGNS_SHOWN = 60


class Query(forms.Form):
    q = forms.CharField(label="Search", max_length=100, required=False)


class Description(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)
    character = forms.CharField(max_length=100, required=False, help_text="In Unicode, if it has one.")


class NewSign(Description):
    code = forms.CharField(max_length=MAX_CODE_LENGTH)
    field_order = ("code",)


class ScriptChoice(forms.Form):
    script = forms.TypedChoiceField(choices=Script.choices, coerce=Script)


@require_safe
def sign_list(request: HttpRequest, pk: int) -> HttpResponse:
    project, query = access.get_project(request, pk), cleaned(Query(request.GET))["q"]
    signs = signs_of(pk)
    codes = signs.search(query, limit=None) if query else [code for code in signs.codes if code in signs.own]
    page = Paginator(codes, SIGNS_SHOWN).get_page(request.GET.get("page"))
    own = {sign.code: sign for sign in Sign.described().filter(project=project, code__in=page, is_removed=False)}
    rows = [(code, own.get(code), signs.description(code), signs.character(code) or "") for code in page]
    return screen(
        request, "sign_list.html", project, query=query, page=page, rows=rows, form=NewSign(),
        script_form=None if actions.has_signs(project) else ScriptChoice(initial={"script": project.script}),
    )  # fmt: skip


@require_POST
def add_sign(request: HttpRequest, pk: int) -> HttpResponse:
    project, fields = access.get_project(request, pk), cleaned(NewSign(request.POST))
    sign = Sign.objects.get(pk=actions.add_sign(act_of(request), project.pk, **fields))
    messages.success(request, f"{sign} is in the list.")
    return redirect("sign_list", pk)


@require_POST
def change_sign(request: HttpRequest, pk: int) -> HttpResponse:
    sign, button = access.get_visible(request, Sign.objects.filter(is_removed=False), pk), request.POST.get("do")
    if button == "remove":
        actions.remove_sign(act_of(request), sign)
    else:
        fields = cleaned(Description(request.POST))
        actions.describe_sign(act_of(request), sign, **fields, drop_picture=button == "drop_picture")
    messages.success(request, f"{sign} is {'removed' if button == 'remove' else 'saved'}.")
    return redirect(reverse("sign_list", args=[sign.project_id], query=request.GET))


@require_POST
def choose_script(request: HttpRequest, pk: int) -> HttpResponse:
    actions.choose_script(act_of(request), access.get_project(request, pk), **cleaned(ScriptChoice(request.POST)))
    return redirect("sign_list", pk)


@require_safe
def sign_picture(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    return picture_response(access.get_project(request, pk), code)


def picture_response(project: Project, code: str) -> HttpResponse:
    try:
        code = own_code(code)
    except UnknownSign as error:
        raise Http404 from error
    drawings = drawings_of(project.pk, [code])
    response = HttpResponse(svg.render([Leaf(code)], drawings.get, quadrat_px=52), "image/svg+xml")
    # Only a font's sign stays as it is. A picture or a crop may come, change or go.
    patch_cache_control(response, private=True, max_age=3600 if isinstance(drawings.get(code), Outline) else 0)
    return response
