"""What a person wants. It is private to its owner, and so absent from the admin."""

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse

from recex.catalog.models import Film

NAME_LENGTH = 80
NOTE_LENGTH = 2000
OLDEST_AGE_LIMIT = 17
# How much a like weighs in the ranking. A history's five stars weigh as much as a favourite.
USUAL_STRENGTH = 1.0
FAVOURITE_STRENGTH = 2.0


class Profile(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profiles", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    # Only what differs from the defaults: slider positions by signal, and the filters that are set.
    weights = models.JSONField(default=dict, blank=True)
    filters = models.JSONField(default=dict, blank=True)
    # The values of the parameters `mood`, `want`, `prefer` and `avoid`, if it was kept from a request in words.
    wishes = models.JSONField(default=dict, blank=True)
    rewatches = models.BooleanField(default=False)
    # A child's age in years. `queries.profile_query` and `queries.suitable_for` apply it to the profile's lists.
    age_limit = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MaxValueValidator(OLDEST_AGE_LIMIT)]
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_profile_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])


class Mark(models.IntegerChoices):
    """Karlgren's three grades, and one more that only keeps a film off a profile's lists."""

    LIKE = 1, "Liked"
    DISLIKE = -1, "Disliked"
    SEEN = 0, "Seen"
    HIDE = 2, "Not interested"

    @property
    def verb(self) -> str:
        """Its name in addresses, forms, the API and a member's data file: like, dislike, seen or hide."""
        return self.name.lower()


MARKS_BY_VERB = {mark.verb: mark for mark in Mark}


class ProfileGrade(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="grades", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="profile_grades")
    value = models.SmallIntegerField(choices=Mark)
    why = models.CharField(max_length=200, blank=True, default="", help_text="Names of aspects, separated by spaces.")
    strength = models.FloatField(
        default=USUAL_STRENGTH, db_default=USUAL_STRENGTH, help_text="How much a like weighs. A favourite has 2."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "grade in a member's profile"
        verbose_name_plural = "grades in members' profiles"
        constraints = [models.UniqueConstraint(fields=["profile", "film"], name="one_grade_per_profile")]

    def __str__(self) -> str:
        return f"Grade {self.pk}"


class SavedFilm(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="saved", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="saves")
    reason = models.TextField(blank=True, help_text="Why it was recommended at the time.")
    note = models.TextField(blank=True, default="", max_length=NOTE_LENGTH)
    watched = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "films that members have saved"
        constraints = [models.UniqueConstraint(fields=["profile", "film"], name="one_save_per_profile")]

    def __str__(self) -> str:
        return f"Saved film {self.pk}"


class Offer(models.Model):
    """Lets another member blend this profile into "Watch together". They never see its films."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="offers", db_index=False)
    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="offers")
    # Whether the recipient may see which of their own saved films this profile has saved too.
    shows_saved = models.BooleanField(default=False, db_default=False)
    # Whether they may see its filters and set them aside. The form says that they may, but older offers promised less.
    shows_filters = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "recipient"], name="one_offer_per_member")]

    def __str__(self) -> str:
        return f"Offer {self.pk}"
