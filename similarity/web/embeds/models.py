import secrets

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from recex.catalog.shelves.models import Shelf
from recex.catalog.validators import NAME_LENGTH, URL_LENGTH

MOST_FILMS = 24


def new_code() -> str:
    return secrets.token_hex(8)


class EmbedAccess(models.Model):
    """At most one row, which only an admin can change."""

    # The sites that may show an embed, one on each line.
    origins = models.TextField(blank=True)
    # Whether embeds go on answering guests while the rest of the site is closed to them.
    while_closed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "Who may embed"

    @classmethod
    def current(cls) -> "EmbedAccess":
        return cls.objects.first() or cls(pk=1)

    @property
    def origin_list(self) -> list[str]:
        return self.origins.split()


class Embed(models.Model):
    """All that decides what a tag shows, except the film. It is stored, so that no visitor can change any of it."""

    class Theme(models.TextChoices):
        LIGHT = "light"
        DARK = "dark"
        AUTO = "auto", "As the visitor's system"

    code = models.CharField(max_length=32, unique=True, default=new_code, editable=False)
    name = models.CharField(max_length=NAME_LENGTH)
    heading = models.CharField(max_length=NAME_LENGTH, blank=True, default="More like this")
    # It goes with its shelf. Without one it would begin to show the whole catalogue.
    shelf = models.ForeignKey(
        Shelf, models.CASCADE, null=True, blank=True, limit_choices_to={"owner": None}, related_name="+"
    )
    link_template = models.CharField(max_length=URL_LENGTH, blank=True)
    # The kept column by whose value the other site's pages name their film, if they do not use its id.
    id_column = models.CharField(max_length=NAME_LENGTH, blank=True)
    count = models.SmallIntegerField(default=6, validators=[MinValueValidator(1), MaxValueValidator(MOST_FILMS)])
    theme = models.CharField(max_length=10, choices=Theme, default=Theme.LIGHT)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("embed", args=[self.pk])
