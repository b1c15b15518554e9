from django.db import models

NAME_LENGTH = 60


class PackEdit(models.Model):
    """What staff have said of a pack. Rebuilds make packs anew, so it goes with the one most like `films`."""

    films = models.JSONField(help_text="The keys of the pack's films at the time.")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    hidden = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name or f"Pack edit {self.pk}"
