"""Turns refusals into messages on the screen that the person came from, and gives the API's errors one shape."""

from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from corpus.errors import NotAllowed, Refusal

_CODES = {400: "invalid", 401: "not_authenticated", 404: "not_found", 413: "too_large", 500: "server_error"}


class Refusals(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Before anything reads the body. The API reads it only once it knows who is calling."""
        length = request.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        if size > settings.MAX_UPLOAD_BYTES:
            limit = settings.MAX_UPLOAD_BYTES // 2**20
            return _refused(request, f"One upload may hold at most {limit:,} MB. Send the files in several parts.", 413)
        is_upload = request.content_type == "multipart/form-data"
        may_upload = is_upload and (_is_for_api(request) or request.user.is_authenticated)
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not may_upload:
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

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if not _is_for_api(request):
            return response
        if response.status_code >= 400 and response.get("Content-Type") != "application/json":
            # Django answered by itself, with a page: there is no such address, or a view failed.
            response = _refused(request, f"{HTTPStatus(response.status_code).phrase}.", response.status_code)
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        return response


def _is_for_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _refused(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if _is_for_api(request):
        return JsonResponse({"error": {"code": _CODES.get(status, "error"), "message": message}}, status=status)
    return render(request, "refused.html", {"message": message}, status=status)
