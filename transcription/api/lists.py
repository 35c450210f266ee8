"""How every list is filtered and paged."""

from typing import Any

from django.core import signing
from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import exceptions, pagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param


class Cursors(pagination.CursorPagination):
    """In the view's `ordering`, whose first field is never null and seldom repeats."""

    page_size, page_size_query_param, max_page_size = 200, "page_size", 1000
    cursor_query_description = "Where to go on from. Follow `next`, which holds it."
    page_size_query_description = f"Rows in a page: {page_size} by default, and at most {max_page_size:,}."
    offset_cutoff = 10**9  # A cursor is signed, so its offset is one that Medu gave.

    def get_ordering(self, request: Request, queryset: QuerySet[Any], view: Any) -> tuple[str, ...]:
        return tuple(view.ordering)

    def encode_cursor(self, cursor: pagination.Cursor) -> str:
        return replace_query_param(self.base_url or "", self.cursor_query_param, self._signer().sign_object(cursor))

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        """Its position goes into a query, so only a cursor that this list gave out is taken."""
        given = request.query_params.get(self.cursor_query_param)
        try:
            return pagination.Cursor(*self._signer().unsign_object(given)) if given else None
        except signing.BadSignature:
            raise exceptions.ValidationError({self.cursor_query_param: "This list gave no such cursor."}) from None

    def _signer(self) -> signing.Signer:
        return signing.Signer(salt=f"cursor {self.ordering}")


class Filters(DjangoFilterBackend):  # type: ignore[misc]
    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        """A misspelt filter is refused, as passing it over would give rows that were not asked for."""
        if view.detail:
            return queryset
        filters = getattr(self.get_filterset_class(view, queryset), "base_filters", ())
        known = [*filters, *view.other_parameters, Cursors.cursor_query_param, Cursors.page_size_query_param]
        if unknown := [name for name in request.query_params if name not in known]:
            raise exceptions.ValidationError({unknown[0]: f"There is no such parameter. There are {', '.join(known)}."})
        return super().filter_queryset(request, queryset, view)
