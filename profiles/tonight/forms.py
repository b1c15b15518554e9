from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.http import QueryDict

from profiles.company import MOST_PROFILES
from profiles.models import Profile
from profiles.tonight.models import LENGTHS
from recex.catalog.attributes.filters import MAX_NAMES
from recex.catalog.shelves.models import ANY_SHELF
from recex.catalog.shelves.viewers import current_viewer
from recex.catalog.text import tidy
from similarity.engine.signal import MOODS
from similarity.ranking.parameters import MAX_REQUEST_LENGTH

MOOD_LABELS = {mood: mood.replace("-", " ").capitalize() for mood in MOODS}


class ChoicesForm(forms.Form):
    """Its cleaned data are the arguments of `services.store_choices`."""

    profiles = forms.MultipleChoiceField(
        required=False, error_messages={"invalid_choice": "That profile is no longer available. Reload the page."}
    )
    minutes = forms.TypedChoiceField(
        choices=LENGTHS,
        coerce=int,
        empty_value=None,
        required=False,
        error_messages={"invalid_choice": "Choose one of the lengths in the list."},
    )
    mood = forms.ChoiceField(
        choices=MOOD_LABELS, required=False, error_messages={"invalid_choice": "Choose one of the moods in the list."}
    )
    request = forms.CharField(
        max_length=MAX_REQUEST_LENGTH,
        required=False,
        error_messages={"max_length": f"A request can be at most {MAX_REQUEST_LENGTH:,} characters long."},
    )
    shelves = forms.MultipleChoiceField(
        required=False, error_messages={"invalid_choice": "That shelf no longer exists. Reload the page."}
    )

    def __init__(self, data: QueryDict, available: Sequence[Profile]) -> None:
        super().__init__(data)
        self._available = {str(profile.pk): profile for profile in available}
        self._offer("profiles", list(self._available))
        self._offer("shelves", [ANY_SHELF, *current_viewer().shelves])

    def _offer(self, field: str, values: list[str]) -> None:
        cast(Any, self.fields[field]).choices = [(value, value) for value in values]

    def clean_profiles(self) -> list[Profile]:
        keys = set(self.cleaned_data["profiles"])
        if len(keys) > MOST_PROFILES:
            raise forms.ValidationError(f"At most {MOST_PROFILES} profiles can watch together.")
        return [self._available[key] for key in keys]

    def clean_request(self) -> str:
        return tidy(self.cleaned_data["request"])

    def clean_shelves(self) -> list[str]:
        shelves = list(dict.fromkeys(self.cleaned_data["shelves"]))
        if len(shelves) > MAX_NAMES:
            raise forms.ValidationError(f"Choose at most {MAX_NAMES} shelves.")
        return shelves
