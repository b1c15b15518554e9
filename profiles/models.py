"""What a person wants. It is private to its owner, and so absent from the admin."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from recex.catalog.models import Film, GradeValue


class Profile(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profiles", db_index=False)
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_profile_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])


class ProfileGrade(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="grades", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="profile_grades")
    value = models.SmallIntegerField(choices=GradeValue)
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
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "films that members have saved"
        constraints = [models.UniqueConstraint(fields=["profile", "film"], name="one_save_per_profile")]

    def __str__(self) -> str:
        return f"Saved film {self.pk}"
