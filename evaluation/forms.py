"""The staff's forms. `recex evaluate` checks its options with the same one as the page."""

import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.core.files.uploadedfile import UploadedFile
from django.utils.datastructures import MultiValueDict

from evaluation import keys, panel
from evaluation.cases import check_requests
from evaluation.models import NAME_LENGTH, Source
from evaluation.options import Options, Refused, write_weights
from recex.catalog.cards import Card, film_cards
from recex.catalog.search import NoSuchFilm, find_film
from recex.imports.formats.records import Unreadable
from similarity.asking.files import parse_requests
from similarity.ranking.parameters import read_weights
from similarity.ranking.rank import methods
from similarity.signals.registry import installed

MAX_WEIGHT_SETS = 5
PAPER = ("k", "close", "creative", "diagonal")
FOR_PICKS, FOR_HOLDING_OUT = {"skip_linked", "min_reviewers"}, {"percent", "max_seeds"}
UNUSED: dict[str, set[str]] = {
    Source.PANEL: FOR_HOLDING_OUT | {"min_rating"},
    Source.KEY: FOR_HOLDING_OUT | {"min_rating"},
    Source.LINKS: FOR_PICKS | {"min_rating"},
    # No other system can know which reader a numbered history is.
    Source.GRADES: FOR_PICKS | {"run"},
}


def method_field(**options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=lambda: [(name, name) for name in methods()], widget=forms.CheckboxSelectMultiple, **options
    )


def read_upload(upload: UploadedFile, reader: Callable[[str, bytes], Any]) -> Any:
    try:
        keys.check_size(str(upload.name), upload.size or 0)
        return reader(str(upload.name), upload.read())
    except Unreadable as error:
        raise forms.ValidationError(str(error)) from None


class KeyForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, required=False, help_text="Left empty, it is the file's.")
    key = forms.FileField(label="Key file", help_text="CSV with the columns seeds, reviewer and film, or TREC qrels.")
    requests = forms.FileField(
        label="Requests in words",
        required=False,
        help_text="Only if the key's queries are requests: on each line an id, a tab and the text.",
    )

    def clean_requests(self) -> dict[str, str]:
        upload = self.cleaned_data["requests"]
        if not upload:
            return {}
        requests: dict[str, str] = read_upload(upload, parse_requests)
        try:
            check_requests(requests, self.cleaned_data.get("key", ()))
        except Refused as error:
            raise forms.ValidationError(str(error)) from None
        # Requests that the key has no answers for are never read.
        return {pick.seeds: requests[pick.seeds] for pick in self.cleaned_data.get("key", ())}

    def clean_key(self) -> list[keys.Pick]:
        upload = self.cleaned_data["key"]
        self.cleaned_data["name"] = self.cleaned_data.get("name") or upload.name[:NAME_LENGTH]
        return read_upload(upload, keys.read_key)


class NameForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)


class SeedsForm(forms.Form):
    seeds = forms.CharField(
        widget=forms.Textarea({"rows": 4}), help_text='One film on each line: a title, "Title (year)" or an id.'
    )

    def clean_seeds(self) -> list[Card]:
        names = [line for line in self.cleaned_data["seeds"].splitlines() if line.strip()]
        if len(names) > panel.MAX_SEEDS:
            raise forms.ValidationError(f"A study has at most {panel.MAX_SEEDS} seeds.")
        found, errors = [], []
        for name in names:
            try:
                found.append(find_film(name[: panel.MAX_TITLE]))
            except NoSuchFilm as error:
                errors.append(str(error))
        if errors:
            raise forms.ValidationError(errors)
        return film_cards(found)


class PanelForm(SeedsForm, NameForm):
    pass


class PoolForm(forms.Form):
    methods = method_field(label="Methods to pool", initial=["explorer", "raw", "paper"])
    n = forms.IntegerField(label="Results from each", min_value=1, max_value=50, initial=10)


class OptionsForm(forms.Form):
    methods = method_field()
    weights = forms.CharField(
        label="Other weights",
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "director=8 fame=3"}),
        help_text="Each line is one more method: explorer with these sliders.",
    )
    run = forms.FileField(label="Another system's TREC run", required=False)
    k = forms.IntegerField(label="The paper's k", min_value=1, max_value=1000)
    close = forms.FloatField(label="Value of a close link", min_value=0.001, max_value=1000)
    creative = forms.FloatField(label="Value of a creative link", min_value=0.001, max_value=1000)
    diagonal = forms.FloatField(label="Value of the diagonal", min_value=0, max_value=1000)
    random_seed = forms.IntegerField(min_value=0, max_value=2**32)
    min_reviewers = forms.IntegerField(label="Reviewers who must pick a film", min_value=1, max_value=10**6)
    percent = forms.IntegerField(label="Percent held out", min_value=1, max_value=90)
    max_seeds = forms.IntegerField(label="Most seeds", min_value=1, max_value=keys.MAX_QUERIES)
    min_rating = forms.FloatField(label="Lowest relevant rating", required=False, help_text="Left empty, any like.")
    skip_linked = forms.BooleanField(label="Skip films linked to a seed", required=False)

    def __init__(self, source: str, data: Any = None, files: Any = None, last: Options | None = None) -> None:
        super().__init__(data, files, initial=self.values(last or Options()))
        for name in UNUSED[source]:
            del self.fields[name]

    @staticmethod
    def values(options: Options) -> dict[str, Any]:
        return asdict(options) | options.paper | {"weights": "\n".join(map(write_weights, options.weights))}

    def clean_weights(self) -> list[dict[str, float]]:
        lines = [line for line in self.cleaned_data["weights"].splitlines() if line.strip()]
        if len(lines) > MAX_WEIGHT_SETS:
            raise forms.ValidationError(f"A run takes at most {MAX_WEIGHT_SETS} sets of weights.")
        return [_read_weights(line) for line in lines]

    def clean_run(self) -> keys.Rankings | None:
        return self.cleaned_data["run"] and read_upload(self.cleaned_data["run"], keys.read_run)

    def options(self) -> Options:
        values = {name: value for name, value in self.cleaned_data.items() if name != "run"}
        values["methods"] = list(dict.fromkeys(values["methods"]))
        return Options(paper={name: values.pop(name) for name in PAPER}, **values)


def _read_weights(line: str) -> dict[str, float]:
    words = re.split(r"[\s&;]+|,(?!\d)", re.sub(r"\s*[=:]\s*", "=", line.lower()))
    pairs = [word.partition("=") for word in words if word]
    if not pairs or any(name not in installed() or not value for name, _, value in pairs):
        raise forms.ValidationError(f"Write weights as NAME=W, where NAME is one of: {', '.join(installed())}.")
    try:
        return read_weights(MultiValueDict({name: [value.replace(",", ".")] for name, _, value in pairs}))
    except BadRequest as error:
        raise forms.ValidationError(str(error)) from None
