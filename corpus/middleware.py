"""Turns refusals into messages on the screen that the person came from."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from corpus.errors import NotAllowed, Refusal


class Refusals(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Before anything reads the body."""
        length = request.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        if size > settings.MAX_UPLOAD_BYTES:
            limit = settings.MAX_UPLOAD_BYTES // 2**20
            return _refused(request, f"One upload may hold at most {limit:,} MB. Send the files in several parts.", 413)
        is_upload = request.content_type == "multipart/form-data"
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not (is_upload and request.user.is_authenticated):
            return _refused(request, "Sign in again first." if is_upload else "The request is over 2.5 MB.", 413)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        back = request.headers.get("Referer", "")
        if (
            isinstance(error, NotAllowed)
            or request.method != "POST"
            or not url_has_allowed_host_and_scheme(back, request.get_host())
        ):
            return _refused(request, str(error), error.status)
        messages.error(request, str(error))
        return redirect(back)


def _refused(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return render(request, "refused.html", {"message": message}, status=status)
