from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from medu.keeping import services

NEEDED = services.database, services.queue, services.storage


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    """Anybody may ask, so it says only which part fails. `medu doctor` says why."""
    is_sound = {check.__name__: not any(check()) for check in NEEDED}
    return JsonResponse(is_sound, status=200 if all(is_sound.values()) else 503)
