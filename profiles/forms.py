from django import forms
from django.http import QueryDict

from profiles.models import NOTE_LENGTH, Profile
from recex.accounts.models import User
from recex.catalog.text import tidy, tidy_lines


class ProfileForm(forms.ModelForm):
    """Pass an `instance` that has its owner."""

    class Meta:
        model = Profile
        fields = ["name"]
        labels = {"name": "Profile name"}
        widgets = {"name": forms.TextInput({"placeholder": "Sunday afternoons"})}

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        if not name:
            raise forms.ValidationError("Give the profile a name.")
        if Profile.objects.filter(owner=self.instance.owner, name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("You already have a profile of that name.")
        return name


class SettingsForm(ProfileForm):
    class Meta(ProfileForm.Meta):
        fields = ["name", "rewatches"]
        labels = ProfileForm.Meta.labels | {"rewatches": "Allow rewatches"}


class OfferForm(forms.Form):
    member = forms.CharField(label="Their username", max_length=150)

    def __init__(self, profile: Profile, data: QueryDict | None) -> None:
        super().__init__(data)
        self.profile = profile

    def clean_member(self) -> User:
        others = User.objects.filter(is_active=True).exclude(pk=self.profile.owner_id)
        name = self.cleaned_data["member"]
        if member := others.filter(username=name).first() or others.filter(username__iexact=name).first():
            return member
        raise forms.ValidationError("No other member has that username.")


class NoteForm(forms.Form):
    note = forms.CharField(required=False)

    def clean_note(self) -> str:
        # Browsers count a line break as one character and send it as two.
        if len(note := tidy_lines(self.cleaned_data["note"])) > NOTE_LENGTH:
            raise forms.ValidationError(f"A note can have {NOTE_LENGTH:,} characters.")
        return note
