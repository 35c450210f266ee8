from django.http import HttpRequest

from corpus.models import Role


def roles(request: HttpRequest) -> dict[str, object]:
    """Lets a template say `role >= Role.EDITOR`."""
    return {"Role": Role}
