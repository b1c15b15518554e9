import uuid

from django.db import models
from django.utils import timezone


class StoredSpace(models.Model):
    """One build or update of the similarity space. It is derived data: any of these can be deleted and built again."""

    token = models.UUIDField(default=uuid.uuid4, unique=True)
    # For an update, the full build that its arrays are a patch for.
    base = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    # Which arrays it has, and so whether this code can read it; and the settings that shaped them.
    layout = models.CharField(max_length=500)
    recipe = models.JSONField()
    revision = models.BigIntegerField()
    # The catalogue's counters for everything but links. While they stand, a rebuild reuses most of this space.
    kept_revisions = models.JSONField(default=list)
    # Which members' consents it rests on, a digest of their grades, and when those were read: see `shared_grades`.
    consents = models.JSONField(default=list)
    shared_digest = models.CharField(max_length=64, blank=True, default="")
    shared_at = models.DateTimeField(default=timezone.now)
    # False while its chunks are being written.
    ready = models.BooleanField(default=False)
    # The CRC-32 of each bundle of arrays, by name.
    checksums = models.JSONField(default=dict)
    # How many films had a text but no sentence vector yet.
    texts_without_vectors = models.IntegerField(default=0)
    films = models.IntegerField()
    links = models.IntegerField()
    size = models.BigIntegerField(help_text="In bytes.")
    seconds = models.FloatField()
    built_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Space of revision {self.revision}"


class Tuning(models.Model):
    """Default weights that an admin has adopted. The newest row holds, so deleting it goes back."""

    weights = models.JSONField(help_text="By module, the built-in slider's position for which 5 now stands.")
    source = models.CharField(max_length=300)
    adopted_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.source


class Chunk(models.Model):
    """A piece of one bundle. Pieces follow each other in the order of their keys."""

    space = models.ForeignKey(StoredSpace, models.CASCADE, related_name="chunks")
    array = models.CharField(max_length=100)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.array
