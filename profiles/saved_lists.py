"""A member's saved films as the page, the API and the export list them: filtered, and in a chosen order."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

from django.db.models import F, OrderBy, Q, QuerySet
from django.db.models.functions import Lower

from profiles.company import Company
from profiles.models import Profile, SavedFilm
from profiles.queries import suitable_for
from profiles.watchlists import confined_to
from recex.accounts.models import User
from recex.catalog.attributes import SHELF
from recex.catalog.models import Film
from recex.catalog.shelves.choices import ShelfMask
from recex.catalog.shelves.models import ANY_SHELF
from recex.imports.formats.table import guard_formula
from recex.imports.services.tmdb.queries import confirmed_ids
from similarity.ranking.blending import Blend
from similarity.ranking.explorer import best_results, results_for
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.ranking.shortlist import scored_among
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
        return self._fitting if self.order else self._by_taste()

    def count_above_age_limit(self) -> int:
        if all(profile.age_limit is None for profile in self.profiles):
            return 0
        return SavedFilm.objects.filter(self._above_age_limit).count()

    def reasons(self, rows: Iterable[SavedFilm]) -> dict[int, str]:
        """Why each of these rows suits its profile's taste today, by the row's key."""
        reasons: dict[int, str] = {}
        for profile, saves in _by_profile(rows).items():
            if blend := self._blends.get(profile):
                ranked = [film for film in blend.space.positions(saves).tolist() if blend.score_of(film) > -inf]
                reasons |= {saves[result.key].pk: result.reason for result in results_for(blend, ranked)}
        return reasons

    @cached_property
    def _fitting(self) -> QuerySet[SavedFilm]:
        rows = SavedFilm.objects.filter(self.condition, profile__in=self.profiles).exclude(self._above_age_limit)
        rows = rows.exclude(film__in=(*self.request.seen, *self.request.leave_out))
        if filters := self.request.filters:
            # The site's default shelf does not hide what somebody has saved.
            filters = filters.changed(shelf=filters.value_of(SHELF) or [ANY_SHELF])
            rows = rows.filter(film__in=_saved_in(self.profiles).filter(filters.condition()))
        return rows.select_related("profile").order_by(self.order or LATEST_FIRST, "-pk")

    @cached_property
    def _above_age_limit(self) -> Q:
        above = Q(pk__in=[])
        for profile in self.profiles:
            if profile.age_limit is not None:
                above |= Q(profile=profile) & ~Q(film__in=suitable_for(profile.age_limit, _saved_in([profile])))
        return above

    @cached_property
    def _blends(self) -> dict[Profile, Blend]:
        """Each profile's scores for its own rows. There are none before the first build."""
        try:
            space = current_space()
        except NoSpace:
            return {}
        return {
            profile: scored_among(Blend(space, confined_to(self._taste(profile), saves)), space.positions(saves))
            for profile, saves in _by_profile(self._fitting).items()
        }

    def _by_taste(self) -> list[SavedFilm]:
        """Each film is judged by the profile that saved it, and every profile's best come first.

        Watched films follow the others. A film that cannot be ranked, such as one that is not out yet, comes last.
        """
        share_ahead: dict[tuple[int, int], float] = {}
        for profile, blend in self._blends.items():
            results = best_results(blend, blend.allowed_count, explain=False)
            share_ahead |= {(profile.pk, result.key): place / len(results) for place, result in enumerate(results)}

        def place(row: SavedFilm) -> tuple[bool, float]:
            return row.watched and row.pk != self.just_watched, share_ahead.get((row.profile_id, row.film_id), 1)

        return sorted(self._fitting, key=place)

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


def _saved_in(profiles: Sequence[Profile]) -> QuerySet[Film]:
    """A condition on these reads a few hundred films, and not the whole catalogue."""
    return Film.objects.filter(pk__in=SavedFilm.objects.filter(profile__in=profiles).values("film"))


def _by_profile(rows: Iterable[SavedFilm]) -> dict[Profile, dict[int, SavedFilm]]:
    """Each profile's rows, by the keys of their films."""
    grouped: dict[Profile, dict[int, SavedFilm]] = defaultdict(dict)
    for row in rows:
        grouped[row.profile][row.film_id] = row
    return grouped
