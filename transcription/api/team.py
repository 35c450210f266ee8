"""A person's queue, and the lead's assignments."""

from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.models import Page, Role
from corpus.views.screens import cleaned
from transcription import filters, queue
from transcription.actions import assigning
from transcription.api import requests
from transcription.api.base import Endpoints, acting, checked
from transcription.forms import AssignmentForm
from transcription.models import Assignment


class WaitingSerializer(serializers.Serializer[Any]):
    reason = serializers.ChoiceField(queue.Reason.choices)
    count = serializers.IntegerField(help_text="Pages. The list of pages gives them, with `queue` set to the reason.")


class Next(requests.Body):
    after = requests.id_field(default=None, allow_null=True, help_text="The id of a page to skip past.")


class Queue(Endpoints):
    queryset, pagination_class = Page.objects.all(), None

    @extend_schema(responses=WaitingSerializer(many=True))
    def list(self, request: Request, project: int) -> Response:
        """How many pages wait for you, by reason, in the order in which they are handed out."""
        lists = queue.lists_of(self.project, access.user_of(request))
        return Response([{"reason": reason, "count": pages.count()} for reason, pages in lists.items()])

    @extend_schema(request=Next, responses=inline_serializer("Taken", {"page": requests.id_field(allow_null=True)}))
    @action(["post"], detail=False)
    def next(self, request: Request, project: int) -> Response:
        """Take a page, which is then handed to nobody else for 30 minutes. It is null if none waits."""
        user = access.require(access.user_of(request), self.project.pk, Role.EDITOR)
        after = self.get_queryset().filter(pk=checked(Next, request)["after"]).first()
        page = queue.take_next(self.project, user, after)
        return Response({"page": page and page.pk})


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    class Meta:
        model, fields = Assignment, ("id", "user", "page", "spell")


class AssignmentFilter(django_filters.FilterSet):  # type: ignore[misc]
    user = filters.WholeFilter("user_id")
    spell = filters.by_spell("spell__sort_key")
    edition = filters.WholeFilter("page__edition_id")


class Assign(requests.Write):
    user = requests.id_field(allow_null=True, help_text="Null makes the work anybody's again.")
    spell = requests.id_field(required=False)
    edition = requests.id_field(required=False)
    first_page = requests.page_field(required=False, help_text="The edition's pages from this printed number on.")
    last_page = requests.page_field(required=False)


class Assignments(mixins.ListModelMixin, Endpoints):
    """The pages and spells that have been given to somebody."""

    queryset = Assignment.objects.filter(user__isnull=False)
    serializer_class, filterset_class = AssignmentSerializer, AssignmentFilter

    @extend_schema(request=Assign, responses=inline_serializer("Assigned", {"count": serializers.IntegerField()}))
    @action(["post"], detail=False)
    def assign(self, request: Request, project: int) -> Response:
        """Give a spell, or pages of an edition, to a member. It takes a lead."""
        owner, (act, fields) = self.project, acting(Assign, request)
        form = AssignmentForm(owner, fields)
        user = cleaned(form)["user"]
        return Response({"count": assigning.assign(act, owner, form.work(), user)})
