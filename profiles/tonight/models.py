"""What a member has told their home page. It is private to them, and so absent from the admin."""

from django.conf import settings
from django.db import models

from profiles.models import Profile
from recex.catalog.models import Film

# The values of `Choices.minutes`, with their labels.
LENGTHS = {90: "Up to 1½ h", 105: "Up to 1¾ h", 120: "Up to 2 h", 150: "Up to 2½ h"}


class Choices(models.Model):
    """There is no row until the member changes something."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Who is watching. With none, it is the member's own profile with the most likes.
    profiles = models.ManyToManyField(Profile, related_name="+")
    minutes = models.PositiveSmallIntegerField(null=True)
    mood = models.CharField(max_length=20, default="")
    request = models.TextField(default="")
    # Values of the parameter `shelf`.
    shelves = models.JSONField(default=list)
    hides_checklist = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "choices"

    def __str__(self) -> str:
        return f"Choices {self.pk}"

    @property
    def asks_for_something(self) -> bool:
        return bool(self.minutes or self.mood or self.request or self.shelves)


class Skip(models.Model):
    """A press of "Not tonight". It says nothing about the member's taste, and lapses in the morning."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "films that members have skipped for tonight"
        constraints = [models.UniqueConstraint(fields=["owner", "film"], name="one_skip_per_film")]

    def __str__(self) -> str:
        return f"Skip {self.pk}"
