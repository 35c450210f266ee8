import gc
import sys

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

application = get_wsgi_application()
get_resolver().reverse_dict  # noqa: B018  Import every view now, not on somebody's first request.
gc.freeze()  # A full collection would otherwise walk all of Django in the middle of a request.
sys.setswitchinterval(0.001)  # A short request asks for the interpreter again after each of its queries.
gc.set_threshold(50_000)  # And a large screen would set off hundreds of small ones.
