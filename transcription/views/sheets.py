"""Review by sign."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from corpus import access
from corpus.sign_list import signs_of
from corpus.views.screens import act_of, cleaned, screen
from transcription import sheets
from transcription.actions.sheets import settle_sheet
from transcription.crops import crop_url, place_url
from transcription.forms import SheetForm
from transcription.summaries import behind_since


@require_safe
def sign_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    return screen(request, "signs.html", project, counts=sheets.counts(project), behind=behind_since(project))


@never_cache
def sheet(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    project, code = access.get_project(request, pk), code.replace("\0", "")
    waiting = sheets.unreviewed(project).filter(code=code)
    if request.method == "POST":
        fields = cleaned(SheetForm(request.POST))
        count = settle_sheet(act_of(request), project, code, fields["shown"], fields["wrong"], fields["true_code"])
        messages.success(request, f"{count} of {len(fields['shown'])} signs are settled.")
        return redirect(request.get_full_path()) if waiting.exists() else redirect("signs", pk)
    crops = [(glyph, {"crop": crop_url(glyph), "place": place_url(glyph)}) for glyph in sheets.sheet_of(project, code)]
    description = signs_of(pk).description(code)
    return screen(
        request, "sheet.html", project, code=code, description=description, crops=crops, count=waiting.count()
    )
