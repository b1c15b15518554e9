"""Reading profiles: as a query to rank for, and for the pages that list them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils.datastructures import MultiValueDict

from profiles.models import USUAL_STRENGTH, Mark, Profile, ProfileGrade, SavedFilm
from recex.accounts.models import User
from recex.catalog.attributes import MAX_AGE
from recex.catalog.cards import Card, cards_by_key, film_cards
from recex.catalog.models import Film
from recex.catalog.shelves.choices import choose_shelves
from similarity.ranking.filters import Filters
from similarity.ranking.parameters import read_moods, read_wishes
from similarity.ranking.query import Query

COVERS = 4

# Each takes some profiles, and returns the keys of the films that they may have seen although they have no mark.
possibly_seen_sources: list[Callable[[QuerySet[Profile]], Iterable[int]]] = []


class ProfileSummary(NamedTuple):
    profile: Profile
    likes: int
    saves: int
    covers: list[Card]


def profile_query(profile: Profile, *, in_company: bool = False, offered: bool = False) -> Query:
    """Return the profile as a query, with its newest likes first. Other profiles only add films to leave out.

    `in_company` is for Watch together. An `offered` profile is being used there by another member, who must learn
    nothing from it about its owner's other profiles.
    """
    marked: dict[int, list[int]] = {mark: [] for mark in Mark}
    reasons, strengths = {}, {}
    for film, mark, why, strength in profile.grades.order_by("-pk").values_list("film_id", "value", "why", "strength"):
        marked[mark].append(film)
        if why:
            reasons[film] = tuple(why.split())
        if strength != USUAL_STRENGTH and mark == Mark.LIKE:
            strengths[film] = strength
    allows_rewatches = profile.rewatches and not in_company
    leave_out = marked[Mark.HIDE] + ([] if allows_rewatches else marked[Mark.SEEN])
    hides_all_seen = not offered and not allows_rewatches
    if hides_all_seen:
        graded_elsewhere = _graded(profile.owner_id).exclude(profile_id=profile.pk)
        leave_out += graded_elsewhere.values_list("film_id", flat=True)
    if not allows_rewatches:
        profiles = Profile.objects.filter(Q(pk=profile.pk) if offered else Q(owner_id=profile.owner_id))
        leave_out += [film for source in possibly_seen_sources for film in source(profiles)]
    # One query fetches both kinds of saved film: this profile's, and those watched in any other.
    saves = SavedFilm.objects.filter(Q(profile_id=profile.pk) | Q(watched=True), profile__owner_id=profile.owner_id)
    for film, saved_in, watched in saves.values_list("film_id", "profile_id", "watched"):
        is_hidden_as_watched = watched and (hides_all_seen or (offered and saved_in == profile.pk))
        # A film to watch waits on a page of its own, but in company it is as welcome as any.
        is_waiting = not watched and not in_company
        if is_hidden_as_watched or is_waiting:
            leave_out.append(film)
    wishes: MultiValueDict[str, str] = MultiValueDict(profile.wishes)
    return Query(
        likes=tuple(marked[Mark.LIKE]),
        dislikes=tuple(marked[Mark.DISLIKE]),
        leave_out=tuple(leave_out),
        why=reasons,
        strengths=strengths,
        weights=profile.weights,
        filters=Filters.from_stored(profile.filters),
        moods=read_moods(wishes),
        wishes=read_wishes(wishes),
        private=offered,
        account=profile.owner_id,
        age_limit=profile.age_limit,
    )


def suitable_for(age_limit: int | None, among: QuerySet[Film] | None = None) -> QuerySet[Film]:
    """The films that an age limit allows, for lists that are read from the database rather than ranked."""
    films = Film.objects.all() if among is None else among
    return films if age_limit is None else films.filter(MAX_AGE.condition(age_limit, films))


def profile_summaries(owner: User) -> list[ProfileSummary]:
    """Return each of the account's profiles, with its counts and the films that it liked last."""
    likes = ProfileGrade.objects.filter(profile__owner=owner, value=Mark.LIKE)
    like_counts = dict(likes.values_list("profile_id").annotate(Count("pk")))
    save_counts = dict(SavedFilm.objects.filter(profile__owner=owner).values_list("profile_id").annotate(Count("pk")))
    numbered = likes.annotate(place=Window(RowNumber(), partition_by="profile_id", order_by="-pk"))
    latest = list(numbered.filter(place__lte=COVERS).order_by("-pk").values_list("profile_id", "film_id"))
    cards = cards_by_key([film for _, film in latest])
    summaries = []
    for profile in owner.profiles.order_by("name"):
        covers = [cards[film] for liked_in, film in latest if liked_in == profile.pk and film in cards]
        summaries.append(
            ProfileSummary(profile, like_counts.get(profile.pk, 0), save_counts.get(profile.pk, 0), covers)
        )
    return summaries


def blendable_profiles(member: User) -> QuerySet[Profile]:
    """The member's own, and those that others have offered."""
    offered = Q(offers__recipient=member, owner__is_active=True)
    return Profile.objects.filter(Q(owner=member) | offered).select_related("owner").distinct().order_by("name", "pk")


def well_known_films(count: int) -> list[Card]:
    films = Film.objects.filter(choose_shelves().condition()).order_by("-popularity", "pk")
    return film_cards(list(films.values_list("pk", flat=True)[:count]))


def seen_films(owner: int) -> set[int]:
    """Return the films that an account has graded or watched, in any profile."""
    watched = SavedFilm.objects.filter(profile__owner_id=owner, watched=True).values_list("film_id", flat=True)
    return set(_graded(owner).values_list("film_id", flat=True).union(watched))


def profile_names(owner: int) -> list[tuple[int, str]]:
    return list(Profile.objects.filter(owner_id=owner).order_by("name").values_list("pk", "name"))


def _graded(owner: int) -> QuerySet[ProfileGrade]:
    """The account's grades of films that it has seen, which "Not interested" is not."""
    return ProfileGrade.objects.filter(profile__owner_id=owner).exclude(value=Mark.HIDE)
