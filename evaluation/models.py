"""Studies and their runs. They name films by public id, not by key, so no change to the catalogue can damage them."""

import secrets

from django.db import models
from django.urls import reverse

from recex.jobs.models import Job

NAME_LENGTH = 120
LABEL_LENGTH = 600


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Source(models.TextChoices):
    PANEL = "panel", "Reviewers, in two phases"
    KEY = "key", "An imported key"
    LINKS = "links", "Held-out links"
    GRADES = "grades", "Held-out grades"


class Phase(models.TextChoices):
    PROPOSE = "propose", "Phase one: proposing"
    PICK = "pick", "Phase two: picking"
    CLOSED = "closed", "Closed"


class Study(models.Model):
    """An answer key, or a way of making one, against which the lab measures the methods."""

    name = models.CharField(max_length=NAME_LENGTH)
    source = models.CharField(max_length=10, choices=Source)
    # An imported key's rows.
    picks = models.JSONField(default=list)
    # The texts of its queries by id, if they are requests in words.
    requests = models.JSONField(default=dict)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.PROPOSE)
    invitation = models.CharField(max_length=40, unique=True, default=new_token)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])


class Seed(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="seeds", db_index=False)
    film = models.CharField(max_length=LABEL_LENGTH)
    label = models.CharField(max_length=LABEL_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "film"], name="one_seed_per_film")]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("study-pool", args=[self.study_id, self.pk])


class Candidate(models.Model):
    """A film in a seed's pool."""

    seed = models.ForeignKey(Seed, models.CASCADE, related_name="candidates", db_index=False)
    film = models.CharField(max_length=LABEL_LENGTH)
    label = models.CharField(max_length=LABEL_LENGTH)
    missing = models.BooleanField(default=False, help_text="The catalogue lacked it, so its id is made up.")
    pooled = models.BooleanField(default=False, help_text="It is among a method's top results.")
    added = models.BooleanField(default=False, help_text="Staff put it in the pool.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seed", "film"], name="one_candidate_per_film")]

    def __str__(self) -> str:
        return self.label


class Reviewer(models.Model):
    """Somebody who followed the invitation. The token in their own address is all that identifies them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="reviewers")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    joined_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Reviewer {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.token])


class Judgement(models.Model):
    """What one reviewer has said about one candidate."""

    reviewer = models.ForeignKey(Reviewer, models.CASCADE, related_name="judgements", db_index=False)
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="judgements")
    proposed = models.BooleanField(default=False)
    seen = models.BooleanField(default=False)
    picked = models.BooleanField(default=False)

    class Meta:
        db_table = "evaluation_mark"
        constraints = [models.UniqueConstraint(fields=["reviewer", "candidate"], name="one_mark_per_reviewer")]

    def __str__(self) -> str:
        return f"{self.reviewer}: {self.candidate}"


class Run(models.Model):
    class Kind(models.TextChoices):
        REPORT = "report"
        TUNING = "tuning"

    class State(models.TextChoices):
        WAITING = "waiting"
        STARTED = "started"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REPORT)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    options = models.JSONField(default=dict)
    # The verdict's first sentence, or why the run failed.
    summary = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.WAITING, self.State.STARTED)


class Part(models.Model):
    """A large piece of a run, as compressed JSON: its figures, one method's lists, or an uploaded run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="parts", db_index=False)
    name = models.CharField(max_length=100)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_part_per_name")]

    def __str__(self) -> str:
        return self.name
