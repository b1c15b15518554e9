"""A profile's history. Imports hold what each upload said, entries add that up, and film states track the effect."""

from dataclasses import fields

from django.db import models
from django.urls import reverse

from profiles.history.formats.rows import HistoryRow
from profiles.models import USUAL_STRENGTH, Profile
from recex.catalog.models import Film
from recex.imports.formats.records import DISLIKE_TO, LIKE_FROM
from recex.imports.titles.entries import TitleEntry
from recex.jobs.models import Job

ROW_FIELDS = tuple(field.name for field in fields(HistoryRow))


class History(models.Model):
    """Thresholds and ratings are shares of the best rating. `scale` is that of the last file, for showing them."""

    profile = models.OneToOneField(Profile, models.CASCADE, related_name="history")
    like_from = models.FloatField(default=LIKE_FROM)
    dislike_to = models.FloatField(default=DISLIKE_TO)
    scale = models.PositiveSmallIntegerField(default=5)
    # The revision of the films that its unmatched entries were last tried on. None if there are none.
    tried_on = models.BigIntegerField(null=True, db_index=True)
    # The latest job that was asked to bring the profile up to date.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"History {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("history", args=[self.profile_id])


class HistoryImport(models.Model):
    """One upload. Its key also says when it happened: a later import has a higher one."""

    class State(models.TextChoices):
        RECEIVING = "receiving"
        WAITING = "waiting"
        ASKING = "asking"
        FAILED = "failed"
        DONE = "done"
        UNDONE = "undone"

    history = models.ForeignKey(History, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=300)
    state = models.CharField(max_length=10, choices=State, default=State.RECEIVING)
    # `Answers` by the name of a table. Those under "" hold for the tables that have none.
    answers = models.JSONField(default=dict)
    # A `TableReport` for each table, and the first of the rows' problems.
    tables = models.JSONField(default=list)
    problems = models.JSONField(default=list)
    problem_count = models.IntegerField(default=0)
    error = models.TextField(blank=True)
    # The rows that count, packed by `storage`. They stay as they are while a new reading asks a question or fails.
    rows = models.BinaryField(default=b"")
    row_count = models.IntegerField(default=0)
    # The grades of a member's data file arrive with its profile, so undoing its history could not take them back.
    is_from_data_file = models.BooleanField(default=False)
    # The data file's entries, compressed, until a worker has taken them in.
    carried = models.BinaryField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"History import {self.pk}"


class FileChunk(models.Model):
    """A piece of an uploaded file. Files travel through the database, since a worker may be on another machine."""

    upload = models.ForeignKey(HistoryImport, models.CASCADE, related_name="chunks")
    file = models.CharField(max_length=300)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk {self.pk}"


class Entry(TitleEntry):
    """All that a member's files have said about one title: the fields of a `HistoryRow`, and the film that it means."""

    history = models.ForeignKey(History, models.CASCADE, related_name="entries", db_index=False)
    rating = models.FloatField(null=True)
    rated_on = models.CharField(max_length=10, default="")
    hearted = models.BooleanField(default=False)
    watched = models.BooleanField(default=False)
    listed = models.BooleanField(default=False)
    note = models.TextField(default="", db_default="")
    # Keys of imports, or 0: the first that listed the title, the last that brought news of its being seen, and the
    # last that changed its rating.
    listed_in = models.BigIntegerField(default=0)
    seen_in = models.BigIntegerField(default=0)
    rerated_in = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["history", "key"], name="one_entry_per_title")]
        indexes = [
            models.Index(fields=["history", "film"], name="entries_by_film"),
            # Every list for a profile looks up its ambiguous entries, which are few among many.
            models.Index(fields=["history", "status"], name="entries_by_status"),
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    def as_row(self) -> HistoryRow:
        return HistoryRow(*(getattr(self, name) for name in ROW_FIELDS))


class FilmState(models.Model):
    """What a history has done to one film in its profile, so that it can be told from the member's own doing."""

    history = models.ForeignKey(History, models.CASCADE, related_name="film_states", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    # The profile's grade when the history last looked. If it is another now, the member has changed it.
    last_value = models.SmallIntegerField(null=True)
    last_strength = models.FloatField(default=USUAL_STRENGTH)
    # The grade that the profile would have without the history.
    own_value = models.SmallIntegerField(null=True)
    own_strength = models.FloatField(default=USUAL_STRENGTH)
    # The member has changed or removed the grade while the history had one for the film.
    is_edited = models.BooleanField(default=False)
    # `Entry.seen_in` and `Entry.rerated_in` when the history last looked.
    seen_in = models.BigIntegerField(default=0)
    rerated_in = models.BigIntegerField(default=0)
    # Keys of imports, or 0: the one whose changed rating overrules the member's own grade, and the one that marked
    # the saved film as watched.
    overruled_in = models.BigIntegerField(default=0)
    marked_watched_in = models.BigIntegerField(default=0)
    # A watchlist's film is saved only once, so that it stays away if the member removes it.
    was_listed = models.BooleanField(default=False)
    added_save = models.BooleanField(default=False)
    # The note that came with that saved film. Any other is the member's own.
    added_note = models.TextField(default="", db_default="")

    class Meta:
        verbose_name_plural = "films in members' histories"
        constraints = [models.UniqueConstraint(fields=["history", "film"], name="one_state_per_film")]

    def __str__(self) -> str:
        return f"Film state {self.pk}"
