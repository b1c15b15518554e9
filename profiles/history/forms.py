from typing import Any

from django import forms

from profiles.history.models import History
from profiles.history.reading import MEANINGS
from recex.catalog.validators import MAX_NUMBER


class SourceForm(forms.Form):
    text = forms.CharField(
        label="Or paste titles, one on each line",
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "Fargo (1996)\nAmélie"}),
    )
    meaning = forms.ChoiceField(
        label="Films without a rating are",
        choices=[("", "as the file says; liked, if pasted"), *((meaning, meaning) for meaning in MEANINGS)],
        required=False,
    )


class ThresholdForm(forms.Form):
    def __init__(self, history: History, data: Any = None) -> None:
        super().__init__(data)
        self.scale = history.scale
        for name, label in (("like_from", "Liked, from"), ("dislike_to", "Disliked, up to")):
            self.fields[name] = forms.FloatField(
                label=label,
                min_value=0,
                max_value=self.scale,
                initial=f"{getattr(history, name) * self.scale:g}",
                widget=forms.NumberInput({"step": "any"}),
            )

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["like_from"] <= self.cleaned_data["dislike_to"]:
            raise forms.ValidationError("Likes must start above the dislikes.")

    def shares(self) -> list[float]:
        return [round(self.cleaned_data[name] / self.scale, 4) for name in ("like_from", "dislike_to")]


class ChoiceForm(forms.Form):
    entry = forms.IntegerField()
    film = forms.IntegerField(required=False, min_value=1, max_value=MAX_NUMBER)
