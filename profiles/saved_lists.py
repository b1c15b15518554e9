"""A member's saved films as the page, the API and the export list them: filtered, and in a chosen order."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from django.db.models import F, OrderBy, Q, QuerySet
from django.db.models.functions import Lower

from profiles.company import Company
from profiles.models import Profile, SavedFilm
from profiles.queries import suitable_for
from profiles.watchlists import confined_to, ranked_by_taste
from recex.accounts.models import User
from recex.catalog.attributes import SHELF
from recex.catalog.models import Film
from recex.catalog.shelves.choices import ShelfMask
from recex.catalog.shelves.models import ANY_SHELF
from recex.imports.formats.table import guard_formula
from recex.imports.services.tmdb.queries import confirmed_ids
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space.store import NoSpace, current_space

BY_TASTE = "taste"
LATEST_FIRST = F("created_at").desc()
# The order by taste is no column, and so has no expression.
SORTS: dict[str, tuple[str, OrderBy | None]] = {
    "saved": ("Latest saved", LATEST_FIRST),
    BY_TASTE: ("Your taste", None),
    "title": ("Title", Lower("film__title").asc()),
    "newest": ("Newest film", F("film__year").desc(nulls_last=True)),
    "oldest": ("Oldest film", F("film__year").asc(nulls_last=True)),
    "shortest": ("Shortest", F("film__runtime").asc(nulls_last=True)),
}
SHOWS: dict[str, tuple[str, Q]] = {
    "all": ("All", Q()),
    "unwatched": ("Still to watch", Q(watched=False)),
    "watched": ("Watched", Q(watched=True)),
}
# Letterboxd reads the first four. It would publish a column called "Review", so the notes have another name.
EXPORT_HEADINGS = ("Title", "Year", "imdbID", "tmdbID", "Watched", "Notes")


@dataclass(frozen=True)
class SavedList:
    """The films saved in some of a member's profiles. Each profile's age limit holds for its own.

    The request's filters cut the list, and the profiles' own do not. Its moods, wishes and films count in the order by
    taste. `order` is a value from `SORTS`, and `condition` one from `SHOWS`.
    """

    member: User
    profiles: Sequence[Profile]
    request: Query = field(default_factory=Query)
    order: OrderBy | None = LATEST_FIRST
    condition: Q = field(default_factory=Q)
    # The key of a row that keeps its place in the order by taste although it has been marked as watched.
    just_watched: int | None = None

    @cached_property
    def rows(self) -> QuerySet[SavedFilm] | list[SavedFilm]:
        rows = SavedFilm.objects.filter(self.condition, profile__in=self.profiles).exclude(self._above_age_limit())
        rows = rows.exclude(film__in=(*self.request.seen, *self.request.leave_out))
        if filters := self.request.filters:
            # The site's default shelf does not hide what somebody has saved.
            filters = filters.changed(shelf=filters.value_of(SHELF) or [ANY_SHELF])
            rows = rows.filter(film__in=Film.objects.filter(filters.condition()))
        rows = rows.select_related("profile").order_by(self.order or LATEST_FIRST, "-pk")
        return rows if self.order else self._by_taste(list(rows))

    def count_above_age_limit(self) -> int:
        if all(profile.age_limit is None for profile in self.profiles):
            return 0
        return SavedFilm.objects.filter(self._above_age_limit()).count()

    def reasons(self, rows: Iterable[SavedFilm]) -> dict[int, str]:
        """Why each of these rows suits its profile's taste today, by the row's key."""
        reasons = {}
        for profile, saves in _by_profile(rows).items():
            for found in ranked_by_taste(self._taste(profile), saves.keys(), len(saves)) or ():
                reasons[saves[found.film.pk].pk] = found.result.reason
        return reasons

    def _above_age_limit(self) -> Q:
        above = Q(pk__in=[])
        for profile in self.profiles:
            if profile.age_limit is not None:
                above |= Q(profile=profile) & ~Q(film__in=suitable_for(profile.age_limit))
        return above

    def _by_taste(self, rows: list[SavedFilm]) -> list[SavedFilm]:
        """Each film is judged by the profile that saved it, and every profile's best come first.

        Watched films follow the others. A film that cannot be ranked, such as one that is not out yet, comes last.
        """
        try:
            space = current_space()
        except NoSpace:
            return rows
        share_ahead = {}
        for profile, saves in _by_profile(rows).items():
            results = rank(space, confined_to(self._taste(profile), saves.keys()), len(saves), explain=False)
            for place, result in enumerate(results):
                share_ahead[saves[result.key].pk] = place / len(results)
        return sorted(rows, key=lambda row: (row.watched and row.pk != self.just_watched, share_ahead.get(row.pk, 1)))

    def _taste(self, profile: Profile) -> Query:
        """The rows have been filtered already, so this query has no filters and no shelves."""
        query = Company(self.member, [profile], self.request).query
        return replace(query, filters=Filters(), shelf_mask=ShelfMask())


def needs_taste(request: Query) -> bool:
    """Whether it asks for anything that only the order by taste can answer."""
    return bool(request.likes or request.dislikes or request.moods or request.wishes or request.weights)


def write_export(file: Any, rows: Iterable[SavedFilm]) -> None:
    """Write CSV with one line for each film. If several profiles have saved it, its notes are joined."""
    saves: dict[int, list[SavedFilm]] = defaultdict(list)
    for row in rows:
        saves[row.film_id].append(row)
    films = Film.objects.only("title", "year", "imdb_id", "tmdb_id").in_bulk(saves)
    profiles = {row.profile_id for entries in saves.values() for row in entries}
    confirmed = confirmed_ids(among=SavedFilm.objects.filter(profile__in=profiles).values("film"))
    writer = csv.writer(file)
    writer.writerow(EXPORT_HEADINGS)
    for key, entries in saves.items():
        if film := films.get(key):
            watched = "yes" if any(row.watched for row in entries) else "no"
            notes = "\n".join(dict.fromkeys(row.note for row in entries if row.note))
            tmdb_id = confirmed.get(key, film.tmdb_id)
            writer.writerow(
                [guard_formula(film.title), film.year, film.imdb_id, tmdb_id, watched, guard_formula(notes)]
            )


def _by_profile(rows: Iterable[SavedFilm]) -> dict[Profile, dict[int, SavedFilm]]:
    """Each profile's rows, by the keys of their films."""
    grouped: dict[Profile, dict[int, SavedFilm]] = defaultdict(dict)
    for row in rows:
        grouped[row.profile][row.film_id] = row
    return grouped
