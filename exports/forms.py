from django import forms

from exports.models import Release


class ReleaseForm(forms.ModelForm[Release]):
    class Meta:
        model, fields = Release, ("name", "description")
