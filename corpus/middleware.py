"""Holds requests to their limits, and turns refusals into messages on screens and into the API's one shape of error."""

import shutil
import sys
import time
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from corpus.errors import NotAllowed, Refusal
from corpus.outages import Full, outage_of

_CODES = {
    400: "invalid", 401: "not_authenticated", 404: "not_found", 413: "too_large", 429: "too_fast", 500: "server_error",
    503: "busy", 507: "full",
}  # fmt: skip
_RETRY_AFTER = {429: 60, 503: 2}  # Seconds.
_requests = LocMemCache("requests", {})  # Each process counts for itself, and so needs no other service.


class Limits(MiddlewareMixin):
    """Before anything reads the body. The API reads it only once it knows who is calling."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        return self._too_fast(request) or self._too_large(request)

    def _too_fast(self, request: HttpRequest) -> HttpResponse | None:
        caller = request.headers.get("Authorization") or str(request.user.pk or request.META["REMOTE_ADDR"])
        key = f"{hash(caller)}:{time.time() // 60}"
        if _requests.add(key, 1) or _requests.incr(key) <= settings.REQUESTS_A_MINUTE:
            return None
        return _refused(
            request, f"That is over {settings.REQUESTS_A_MINUTE:,} requests in a minute. Wait a minute.", 429
        )

    def _too_large(self, request: HttpRequest) -> HttpResponse | None:
        length = request.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        if size > settings.MAX_UPLOAD_BYTES:
            limit = settings.MAX_UPLOAD_BYTES // 2**20
            return _refused(request, f"One upload may hold at most {limit:,} MB. Send the files in several parts.", 413)
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return None
        if request.content_type != "multipart/form-data":
            return _refused(request, "The request is over 2.5 MB.", 413)
        if not (_is_for_api(request) or request.user.is_authenticated):
            return _refused(request, "Sign in again first.", 413)
        return _refused(request, str(Full()), Full.status) if size > shutil.disk_usage(settings.DATA_DIR).free else None


class Refusals(MiddlewareMixin):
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
        if _is_for_api(request):
            if response.status_code >= 400 and response.get("Content-Type") != "application/json":
                # Django answered by itself, with a page: there is no such address.
                response = _refused(request, f"{HTTPStatus(response.status_code).phrase}.", response.status_code)
            if "Cache-Control" not in response:
                patch_cache_control(response, private=True, no_cache=True)
        if response.status_code in _RETRY_AFTER:
            response["Retry-After"] = _RETRY_AFTER[response.status_code]
        return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, which may have come from any middleware."""
    if outage := outage_of(sys.exception()):
        return _refused(request, str(outage), outage.status)
    return _refused(request, "Medu met an error, and nothing was changed. The server’s log has the details.", 500)


def _is_for_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _refused(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if _is_for_api(request):
        return JsonResponse({"error": {"code": _CODES.get(status, "error"), "message": message}}, status=status)
    # To show who is signed in would take the database.
    return render(request if status < 500 else None, "refused.html", {"message": message}, status=status)
