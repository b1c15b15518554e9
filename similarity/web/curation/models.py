from django.conf import settings
from django.db import models
from django.urls import reverse

from recex.catalog.models import Film, Link, LinkEdit
from recex.catalog.validators import NAME_LENGTH, REASON_LENGTH


class Distinct(models.Model):
    """An editor has found that two films which look like duplicates are not."""

    one = models.ForeignKey(Film, models.CASCADE, related_name="+")
    other = models.ForeignKey(Film, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "notes that it is not a duplicate"

    def __str__(self) -> str:
        return f"{self.one} is not {self.other}"


class RemovedLink(models.Model):
    """A link as it was when an editor removed it, so that the removal can be undone."""

    removal = models.OneToOneField(LinkEdit, models.CASCADE, related_name="+")
    # The link gets its primary key back, by which the journal of an import knows it.
    link_key = models.BigIntegerField()
    kind = models.CharField(max_length=10, choices=Link.Kind)
    weight = models.FloatField(null=True)
    starter = models.BooleanField()
    reason = models.CharField(max_length=REASON_LENGTH, default="")

    def __str__(self) -> str:
        return str(self.removal)


class Verdict(models.Model):
    """An editor's answer to one suggestion or, with no target, their moving on from a film in the review queue."""

    class Answer(models.TextChoices):
        CLOSE = "close"
        CREATIVE = "creative"
        NO = "no"
        NEXT = "next"

    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    source = models.ForeignKey(Film, models.CASCADE, related_name="+")
    target = models.ForeignKey(Film, models.CASCADE, null=True, related_name="+")
    answer = models.CharField(max_length=10, choices=Answer)
    # For an undo: the edit that the answer made, if any, the link's columns before it, and the link's version after it.
    edit = models.OneToOneField(LinkEdit, models.SET_NULL, null=True, related_name="+")
    link_before = models.JSONField(null=True)
    version_after = models.CharField(max_length=100, default="")

    def __str__(self) -> str:
        return f"{self.target}: {self.answer}" if self.target_id else f"Finished with {self.source}"


class ThemedList(models.Model):
    """Films that belong together. `themed_lists` links each of them to each of the others."""

    name = models.CharField(max_length=NAME_LENGTH)
    sentence = models.CharField(max_length=REASON_LENGTH, blank=True)
    kind = models.CharField(max_length=10, choices=Link.Kind, default=Link.Kind.CREATIVE)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("themed-list", args=[self.pk])

    @property
    def reason(self) -> str:
        return self.sentence or f"Also in “{self.name}”"


class ListedFilm(models.Model):
    themed_list = models.ForeignKey(ThemedList, models.CASCADE, related_name="films", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "places in themed lists"
        constraints = [models.UniqueConstraint(fields=["themed_list", "film"], name="one_place_per_themed_list")]

    def __str__(self) -> str:
        return f"{self.film} in {self.themed_list}"


class ListEdit(models.Model):
    """An edit that a themed list made, with what is needed to take it back."""

    class Before(models.TextChoices):
        NO_LINK = "no link"
        LINK = "link"
        STARTER_LINK = "starter link"

    edit = models.OneToOneField(LinkEdit, models.CASCADE, related_name="by_list")
    before = models.CharField(max_length=20, choices=Before)

    def __str__(self) -> str:
        return str(self.edit)
