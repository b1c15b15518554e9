from django.db import models

from profiles.models import Profile


class Consent(models.Model):
    """While this row exists, the profile's grades inform other people's recommendations. Only its owner makes one."""

    profile = models.OneToOneField(Profile, models.CASCADE, related_name="consent")
    given_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Consent {self.pk}"
