from typing import Any

from django import forms
from django.db import transaction

from recex.catalog.kept_columns import column_names, public_details, set_private_columns
from recex.catalog.models import Detail, PrivateColumn
from recex.imports.formats.columns import KEPT
from similarity.web.embeds.addresses import FIELDS, check_template, read_origins
from similarity.web.embeds.models import MOST_FILMS, Embed, EmbedAccess

# Every origin is in a header of every frame, and proxies limit the size of headers.
LONGEST_ORIGINS = 3000


class EmbedForm(forms.ModelForm):
    class Meta:
        model = Embed
        fields = ["name", "shelf", "link_template", "id_column", "heading", "count", "theme"]
        labels = {
            "shelf": "Only films on",
            "link_template": "Each film links to",
            "id_column": "Your pages name their film by",
            "count": "Number of films",
            "theme": "Colours",
        }
        help_texts = {"name": "Only staff see it.", "count": f"From 1 to {MOST_FILMS}."}
        widgets = {
            "link_template": forms.TextInput(attrs={"placeholder": "https://www.example.org/films/{id}"}),
            "id_column": forms.Select,
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._columns = column_names(public_details())
        placeholders = ", ".join(f"{{{name}}}" for name in [*FIELDS, *(KEPT + name for name in self._columns)])
        self.fields["link_template"].help_text = f"It may use {placeholders}. Left empty, films link to this site."
        self.fields["shelf"].empty_label = "No particular shelf"  # type: ignore[attr-defined]
        # A chosen column that has since gone or become private is still shown, or saving would drop it unnoticed.
        id_columns = dict.fromkeys(filter(None, [*self._columns, self.instance.id_column]))
        self.fields["id_column"].widget.choices = [
            ("", "Its id here, imdb:tt0116282 or tmdb:275"),
            *((name, f"Its {name}") for name in id_columns),
        ]

    def clean_link_template(self) -> str:
        template: str = self.cleaned_data["link_template"]
        if template:
            check_template(template, self._columns)
        return template

    def clean_id_column(self) -> str:
        column: str = self.cleaned_data["id_column"]
        if column and column not in self._columns:
            raise forms.ValidationError("No public column has that name.")
        return column


class AccessForm(forms.ModelForm):
    origins = forms.CharField(
        label="Sites that may show embeds",
        required=False,
        max_length=LONGEST_ORIGINS,
        widget=forms.Textarea(attrs={"rows": 3, "placeholder": "https://www.example.org"}),
        help_text="One origin on each line. With none, only staff can see an embed.",
    )
    private_columns = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    class Meta:
        model = EmbedAccess
        fields = ["origins", "while_closed"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A private column stays private while no film has it, since the next import may bring it back.
        private = list(PrivateColumn.objects.values_list("name", flat=True))
        names = dict.fromkeys([*column_names(Detail.objects.all()), *private])
        self.fields["private_columns"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        self.initial["private_columns"] = private

    def clean_origins(self) -> str:
        return "\n".join(read_origins(self.cleaned_data["origins"]))

    @transaction.atomic
    def store(self) -> None:
        self.save()
        set_private_columns(self.cleaned_data["private_columns"])
