"""What is known about films. Database triggers count every change to it: see `revisions`."""

from collections.abc import Callable, Collection
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from recex.catalog import validators as valid
from recex.catalog.text import ID_LENGTH, label, tidy, tidy_lines

# The scale of the marks for a film's renown and tone.
LOWEST_MARK, HIGHEST_MARK = 1, 5


def _between(low: float, high: float) -> list[Callable[[Any], None]]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def _whole_number(low: int, high: int, help_text: str) -> "models.IntegerField[int | None, int | None]":
    return models.IntegerField(null=True, blank=True, validators=_between(low, high), help_text=help_text)


def _mark(help_text: str) -> "models.IntegerField[int | None, int | None]":
    return _whole_number(LOWEST_MARK, HIGHEST_MARK, help_text)


def _label(help_text: str) -> "models.CharField[str, str]":
    return models.CharField(max_length=valid.NAME_LENGTH, blank=True, default="", db_default="", help_text=help_text)


class Named(models.Model):
    name = models.CharField(max_length=valid.NAME_LENGTH, unique=True, validators=[valid.list_item])

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.name = tidy(self.name)


class Genre(Named):
    pass


class Country(Named):
    class Meta(Named.Meta):
        verbose_name_plural = "countries"


class Keyword(Named):
    pass


class Reader(Named):
    """Somebody outside this site whose grades were imported, known by a pseudonym within a source."""

    name = models.CharField(max_length=valid.NAME_LENGTH, validators=[valid.list_item])
    source = models.CharField(max_length=valid.NAME_LENGTH, default="site", validators=[valid.list_item])

    class Meta(Named.Meta):
        constraints = [models.UniqueConstraint(fields=["name", "source"], name="one_reader_per_name")]


class Film(models.Model):
    public_id = models.CharField(
        "id",
        max_length=ID_LENGTH,
        unique=True,
        blank=True,
        validators=[valid.public_id],
        help_text="Used in addresses, the API and exports. Left empty, it is made from the title and year.",
    )
    title = models.CharField(max_length=valid.TITLE_LENGTH)
    year = models.SmallIntegerField(null=True, blank=True, validators=_between(valid.FIRST_YEAR, valid.LAST_YEAR))
    other_titles = models.TextField(
        blank=True, max_length=valid.PLOT_LENGTH, validators=[valid.list_item], help_text="One on each line."
    )
    plot = models.TextField(blank=True, max_length=valid.PLOT_LENGTH)
    # Each field from here until `poster_url` has an entry in `recex.catalog.attributes`.
    runtime = _whole_number(1, valid.MAX_RUNTIME, "In minutes.")
    genres = models.ManyToManyField(Genre, blank=True, related_name="films")
    countries = models.ManyToManyField(Country, blank=True, related_name="films")
    keywords = models.ManyToManyField(Keyword, blank=True, related_name="films")
    language = _label('The original language, as a code or a name: "fr" or "French".')
    certificate = _label('The age rating, such as "PG-13". Its country may come first: "GB:15".')
    votes = _whole_number(1, valid.MAX_NUMBER, "How many people have rated it on a site such as IMDb or TMDB.")
    rating = models.FloatField(
        null=True, blank=True, validators=_between(0, 10), help_text="The mean of those people's ratings, out of 10."
    )
    series = _label('The series that it belongs to, such as "Toy Story Collection".')
    renown = _mark("How widely known it is, from 1 (to specialists) to 5 (to nearly everybody).")
    darkness = _mark("Its tone, from 1 (light) to 5 (dark).")
    intensity = _mark("Its tone, from 1 (calm) to 5 (intense).")
    demand = _mark("What it asks of a viewer, from 1 (easy) to 5 (demanding).")
    poster_url = models.CharField(
        "poster address", max_length=valid.URL_LENGTH, blank=True, validators=[valid.web_address]
    )
    imdb_id = models.CharField("IMDb id", max_length=12, null=True, blank=True, unique=True, validators=[valid.imdb_id])
    tmdb_id = models.IntegerField(
        "TMDB id", null=True, blank=True, unique=True, validators=_between(1, valid.MAX_NUMBER)
    )
    movielens_id = models.IntegerField(
        "MovieLens id", null=True, blank=True, unique=True, validators=_between(1, valid.MAX_NUMBER)
    )
    # True while the film is as the starter catalogue gave it, untouched by any import or editor.
    starter = models.BooleanField(default=False, db_default=False, editable=False)
    # Likes, incoming links and points for renown, as of the last import. It orders searches and "Best known".
    popularity = models.IntegerField(default=0, db_default=0, editable=False)
    # When an editor last worked on it. Undoing an earlier import then leaves it in place.
    edited_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["title"]),
            models.Index(fields=["year"]),
            models.Index(fields=["-popularity", "id"]),
            models.Index(fields=["starter"], condition=models.Q(starter=True), name="starter_films"),
        ]

    def __str__(self) -> str:
        return label(self.title, self.year)

    def get_absolute_url(self) -> str:
        return reverse("film", args=[self.public_id])

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        """The address of a poster that this site passes on has no host, and is valid nevertheless."""
        if self.poster_url.startswith(valid.OWN_POSTERS):
            exclude = {*(exclude or ()), "poster_url"}
        super().clean_fields(exclude)

    def clean(self) -> None:
        self.title = tidy(self.title)
        self.plot = tidy_lines(self.plot)
        self.other_titles = "\n".join(dict.fromkeys(filter(None, tidy_lines(self.other_titles).split("\n"))))
        if Alias.objects.filter(public_id=self.public_id).exclude(film=self.pk).exists():
            raise ValidationError({"public_id": "This is another id of a different film."})


# Film's columns for the ids that other sites give it.
OUTSIDE_IDS = ("imdb_id", "tmdb_id", "movielens_id")


class Alias(models.Model):
    """Another id of a film: an earlier one, or the one that some file uses. Its address redirects."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="aliases")
    public_id = models.CharField("id", max_length=ID_LENGTH, unique=True, validators=[valid.public_id])

    class Meta:
        verbose_name = "other id"

    def __str__(self) -> str:
        return self.public_id

    def clean(self) -> None:
        if Film.objects.filter(public_id=self.public_id).exclude(pk=self.film_id).exists():
            raise ValidationError({"public_id": "This is the id of a different film."})


class SourceId(models.Model):
    """The film that a row of some source stands for, or none if an editor deleted it. See `recex.imports.planning`."""

    film = models.ForeignKey(Film, models.CASCADE, null=True, related_name="source_ids")
    source = models.CharField(max_length=100)
    key = models.CharField(max_length=400)
    said = models.TextField(default="{}")
    merged = models.BooleanField(default=False, db_default=False)

    class Meta:
        verbose_name_plural = "rows of sources"
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_film_per_row")]

    def __str__(self) -> str:
        return f"{self.source}: {self.key}"


class Detail(models.Model):
    """A column that RecEx keeps and shows without understanding it, such as a shelf mark."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="details", db_index=False)
    name = models.CharField(max_length=valid.NAME_LENGTH)
    value = models.TextField(max_length=valid.PLOT_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "name"], name="one_detail_per_name")]

    def __str__(self) -> str:
        return self.name


class PrivateColumn(models.Model):
    """The name of a kept column that only staff may see, such as a price. See `recex.catalog.kept_columns`."""

    name = models.CharField(max_length=valid.NAME_LENGTH, unique=True)

    def __str__(self) -> str:
        return self.name


class Person(models.Model):
    public_id = models.CharField(
        "id",
        max_length=ID_LENGTH,
        unique=True,
        blank=True,
        validators=[valid.public_id],
        help_text="Tells namesakes apart. Left empty, it is made from the name.",
    )
    name = models.CharField(max_length=valid.NAME_LENGTH, db_index=True, validators=[valid.list_item])
    # The same person's ids in other sources, separated by spaces.
    other_ids = models.TextField(default="", db_default="", editable=False)

    class Meta:
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.name = tidy(self.name)


class Role(models.TextChoices):
    DIRECTOR = "director"
    ACTOR = "actor"
    WRITER = "writer"


class Credit(models.Model):
    film = models.ForeignKey(Film, models.CASCADE, related_name="credits", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="credits")
    role = models.CharField(max_length=20, choices=Role)
    billing = models.PositiveSmallIntegerField(default=1, help_text="1 is the top of the bill within the role.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "role", "person"], name="one_credit_per_role")]

    def __str__(self) -> str:
        return f"{self.person}, {self.role}"


class Link(models.Model):
    """For those who like `source`, `target` is recommended."""

    class Kind(models.TextChoices):
        CLOSE = "close"
        CREATIVE = "creative"

    source = models.ForeignKey(Film, models.CASCADE, related_name="links_out", db_index=False)
    target = models.ForeignKey(Film, models.CASCADE, related_name="links_in")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CLOSE)
    weight = models.FloatField(
        null=True,
        blank=True,
        validators=_between(valid.MIN_WEIGHT, valid.MAX_WEIGHT),
        help_text="If given, it replaces the kind's value: a count of joint purchases, for example.",
    )
    reason = models.CharField(
        max_length=valid.REASON_LENGTH,
        blank=True,
        default="",
        db_default="",
        help_text="If given, this sentence is shown as the reason for recommending the target.",
    )
    # True while the link is the starter catalogue's, and so model-labelled.
    starter = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["source", "target"], name="one_link_per_pair", violation_error_message="This link exists."
            ),
            models.CheckConstraint(
                condition=~models.Q(source=models.F("target")),
                name="no_link_to_itself",
                violation_error_message="A film cannot link to itself.",
            ),
        ]
        indexes = [models.Index(fields=["starter"], condition=models.Q(starter=True), name="starter_links")]

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"


class LinkEdit(models.Model):
    """An editor added, retyped or, with no kind, removed a link. Imports leave that pair alone from then on."""

    source = models.ForeignKey(Film, models.CASCADE, related_name="link_edits")
    target = models.ForeignKey(Film, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Link.Kind, blank=True)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.source} → {self.target}: {self.kind or 'removed'}"


class GradeValue(models.IntegerChoices):
    """Karlgren's +, − and 0."""

    LIKE = 1, "like"
    DISLIKE = -1, "dislike"
    SEEN = 0, "seen"


class Grade(models.Model):
    reader = models.ForeignKey(Reader, models.CASCADE, related_name="grades", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="grades")
    value = models.SmallIntegerField("grade", choices=GradeValue)
    rating = models.FloatField(null=True, blank=True, help_text="The original rating, on its own scale.")
    time = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reader", "film"], name="one_grade_per_reader")]

    def __str__(self) -> str:
        return f"{self.reader}: {self.film}"


class Revision(models.Model):
    """One row of counters that triggers raise. `number` rises with any change, the others with their own tables."""

    number = models.BigIntegerField(default=0)
    films = models.BigIntegerField(default=0)
    credits = models.BigIntegerField(default=0)
    links = models.BigIntegerField(default=0)
    grades = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Revision {self.number}"


class Import(models.Model):
    class State(models.TextChoices):
        WRITING = "writing"
        DONE = "done"
        ROLLED_BACK = "rolled back"
        UNDONE = "undone"

    name = models.CharField(max_length=500)
    source = models.CharField(max_length=100, default="")
    state = models.CharField(max_length=20, choices=State, default=State.WRITING, db_index=True)
    counts = models.JSONField(default=dict)
    started_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class StarterState(models.Model):
    """At most one row, which says what has become of the starter catalogue on this site."""

    # The checksum of the files that were loaded last.
    checksum = models.CharField(max_length=64, blank=True)
    # True from when an admin removes it until one asks for it again.
    removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "removed" if self.removed else self.checksum


class JournalEntry(models.Model):
    """How to undo one batch of an import. It is written in that batch's transaction."""

    run = models.ForeignKey(Import, models.CASCADE, related_name="journal")
    table = models.CharField(max_length=100)
    action = models.CharField(max_length=10)
    data = models.TextField()

    def __str__(self) -> str:
        return f"{self.action} {self.table}"
