from django import forms
from django.http import QueryDict

from profiles.models import NOTE_LENGTH, OLDEST_AGE_LIMIT, Offer, Profile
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


class AgeLimitForm(forms.ModelForm):
    """It is a form of its own, so that renaming a profile on a page left open cannot lift the limit."""

    age_limit = forms.TypedChoiceField(
        label="Age limit",
        choices=[("", "None"), *((age, f"Suitable at age {age}") for age in range(OLDEST_AGE_LIMIT + 1))],
        coerce=int,
        empty_value=None,
        required=False,
    )

    class Meta:
        model = Profile
        fields = ["age_limit"]


class OfferForm(forms.Form):
    member = forms.CharField(label="Their username", max_length=150)
    shows_saved = forms.BooleanField(label="Show them the films that we have both saved", required=False)

    def __init__(self, profile: Profile, data: QueryDict | None) -> None:
        super().__init__(data)
        self.profile = profile

    def save(self) -> Offer:
        """Offering a profile to the same member again changes what they may see."""
        offer, _ = Offer.objects.update_or_create(
            profile=self.profile,
            recipient=self.cleaned_data["member"],
            defaults={"shows_saved": self.cleaned_data["shows_saved"], "shows_filters": True},
        )
        return offer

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
