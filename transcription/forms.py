from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from corpus.access import MAX_ID
from corpus.errors import Refusal
from corpus.models import Edition, Page, Project, Role, Spell, User


class Ids(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> set[int]:
        return {forms.IntegerField(min_value=1, max_value=MAX_ID).clean(each) for each in value or ()}


class SheetForm(forms.Form):
    shown = Ids()
    wrong = Ids(required=False)
    true_code = forms.CharField(max_length=40, required=False)


class LongSelect(forms.Select):
    """Django's own renders a template for each option, which is slow for a thousand."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join("", '<option value="{}">{}</option>', self.choices)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class AssignmentForm(forms.Form):
    user = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Nobody", label="Give to")
    spell = forms.ModelChoiceField(Spell.objects.none(), required=False, widget=LongSelect)
    edition = forms.ModelChoiceField(Edition.objects.none(), required=False, label="Or pages of")
    first_page = forms.IntegerField(min_value=0, max_value=100_000, required=False, label="From")
    last_page = forms.IntegerField(min_value=0, max_value=100_000, required=False, label="To")

    def __init__(self, project: Project, data: Any = None) -> None:
        super().__init__(data)
        editors = project.member_set.filter(is_active=True, role__gte=Role.EDITOR).values("user")
        choices = {
            "user": User.objects.filter(pk__in=editors),
            "spell": project.spell_set,
            "edition": project.edition_set,
        }
        for name, rows in choices.items():
            self.fields[name].queryset = rows.all()  # type: ignore[attr-defined]

    def work(self) -> list[Page | Spell]:
        fields = self.cleaned_data
        limits = {"number__gte": fields["first_page"], "number__lte": fields["last_page"]}
        pages = Page.objects.filter(
            edition=fields["edition"], **{name: n for name, n in limits.items() if n is not None}
        )
        if work := [*filter(None, [fields["spell"]]), *pages]:
            return work
        raise Refusal("Choose a spell, or an edition that has those pages.")
