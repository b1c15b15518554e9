"""Saved films as a list to choose from: those that wait for a company, and their order by taste."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from profiles.company import Company
from profiles.models import Mark, Profile, ProfileGrade, SavedFilm
from profiles.queries import seen_films
from recex.catalog.shelves.choices import ShelfMask, mask_of
from similarity.ranking.filtering import with_shelves
from similarity.ranking.query import Query
from similarity.ranking.recommendations import Recommendation, recommend_if_ready


def waiting_films(company: Company) -> set[int]:
    """The films that the member has saved in the company's profiles, and has still to watch."""
    own = [profile for profile in company.profiles if profile.owner_id == company.member.pk]
    saved = set(SavedFilm.objects.filter(profile__in=own, watched=False).values_list("film_id", flat=True))
    ruled_out = ProfileGrade.objects.filter(profile__in=own, value=Mark.HIDE).values_list("film_id", flat=True)
    allows_rewatches = len(company.profiles) == 1 and company.profiles[0].rewatches
    return saved.difference(ruled_out, () if allows_rewatches else seen_films(company.member.pk))


def comparable_profiles(company: Company) -> list[Profile]:
    """The profiles whose saved films the member may compare: their own, and those offered with their saved films."""
    opened = {key for key, offer in company.offers.items() if offer.shows_saved}
    return [one for one in company.profiles if one.owner_id == company.member.pk or one.pk in opened]


def saved_in_common(company: Company) -> set[int]:
    """The member's waiting films that wait in at least one more of the comparable profiles.

    So the member is never shown a film that they have not saved themselves.
    """
    saves = SavedFilm.objects.filter(profile__in=comparable_profiles(company), watched=False)
    savers = Counter(saves.values_list("film_id", flat=True))
    return {film for film in waiting_films(company) if savers[film] > 1}


def ranked_by_taste(query: Query, films: Collection[int], n: int) -> list[Recommendation] | None:
    """The best n of these films that pass the query's filters and age limit, or None before the first build.

    A profile's query leaves out its saved films. Here they are let in.
    """
    return recommend_if_ready(confined_to(query, films), min(n, len(films))) if films else []


def confined_to(query: Query, films: Collection[int]) -> Query:
    """The query with only these films to choose from, as if they were one more shelf that it requires."""
    query = with_shelves(query)
    shelves = query.shelf_mask or ShelfMask()
    mask = replace(shelves, required=(*shelves.required, (mask_of(films),)))
    return replace(
        query,
        shelf_mask=mask,
        leave_out=tuple(set(query.leave_out).difference(films)),
        seen=tuple(set(query.seen).difference(films)),
    )
