from django import forms

from profiles.models import Profile
from recex.catalog.text import tidy


class ProfileForm(forms.ModelForm):
    """Pass an `instance` that has its owner."""

    class Meta:
        model = Profile
        fields = ["name"]
        labels = {"name": "Profile name"}
        widgets = {"name": forms.TextInput({"placeholder": "Sunday afternoons"})}

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        if Profile.objects.filter(owner=self.instance.owner, name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("You already have a profile of that name.")
        return name
