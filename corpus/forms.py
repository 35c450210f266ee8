from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm

from corpus.models import Edition, Member, Project, Role, User, Witness


class AccountForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model, fields = User, ("username", "first_name", "last_name")
        help_texts = {"username": "Exports name you by it."}  # noqa: RUF012


class WithDefault(forms.BaseForm):
    """A request that leaves the field `optional` out keeps its default, or its present value."""

    optional: str

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.is_bound and self.optional not in self.data:
            del self.fields[self.optional]


class ProjectForm(WithDefault, forms.ModelForm[Project]):
    optional = "script"

    class Meta:
        model, fields = Project, ("name", "script")


class EditionForm(WithDefault, forms.ModelForm[Edition]):
    optional = "source"

    class Meta:
        model, fields = Edition, ("title", "volume", "source")
        help_texts = {"source": "It chooses the model that reads new pages."}  # noqa: RUF012


class WitnessForm(forms.ModelForm[Witness]):
    class Meta:
        model, fields = Witness, ("siglum", "necropolis", "dating", "support")


class MemberForm(forms.ModelForm[Member]):
    class Meta:
        model, fields = Member, ("role", "is_active")


class InvitationForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.REVIEWER)


class TokenForm(forms.Form):
    name = forms.CharField(max_length=80, label="What it is for")
    days = forms.IntegerField(min_value=1, max_value=3650, initial=365, label="Days until it expires")
    can_write = forms.BooleanField(required=False, label="May also edit")


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file, initial) for file in data or [None]]


class UploadForm(forms.Form):
    # An empty file is let through, so that it fails by itself and the others go on.
    scans = ManyFilesField(
        label="Files",
        allow_empty_file=True,
        help_text="PNG, JPEG, TIFF, JPEG 2000, WebP or PDF. They are taken in the order of their names.",
    )
    first_number = forms.IntegerField(
        min_value=0,
        max_value=100_000,
        required=False,
        label="First printed page",
        help_text="Blank goes on from the last page.",
    )
    unnumbered_leaves = forms.IntegerField(
        min_value=0, max_value=2_000, required=False, label="Unnumbered leaves before it"
    )
