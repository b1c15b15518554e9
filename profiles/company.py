"""Who is watching: one profile or several, and the query that suits them all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from django.core.exceptions import BadRequest

from profiles.models import Offer, Profile
from profiles.queries import profile_query, seen_films
from recex.accounts.models import User
from recex.catalog.attributes import NOT_SHELF, SHELF
from recex.catalog.shelves.models import OWN_PREFIX
from similarity.asking.combining import in_taste_of, refined
from similarity.ranking.filtering import allowed_films, released_films, with_shelves
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.signals.registry import installed
from similarity.space.store import NoSpace, current_space

MOST_PROFILES = 8
# The parameter that carries the keys of the filters that are set aside.
SET_ASIDE = "set_aside"
# In place of a filter's parameter: a profile's age limit, and all the filters of a profile that does not show them.
AGE_LIMIT, PRIVATE_FILTERS = "age_limit", "private_filters"
# Beside an offered profile, none of the member's own sliders for likeness counts as lower than this.
LOWEST_SLIDER = 1


class Limit(NamedTuple):
    """One thing that rules films out: a filter of a profile or of the request, or a child's age limit."""

    # Such as "At most 90 min".
    label: str
    # None if the request sets it.
    profile: Profile | None
    # The filter's parameter, or else `AGE_LIMIT` or `PRIVATE_FILTERS`.
    parameter: str

    @property
    def key(self) -> str:
        return _key(self.profile, self.parameter)

    @property
    def can_be_set_aside(self) -> bool:
        return self.parameter not in (AGE_LIMIT, PRIVATE_FILTERS)


@dataclass(frozen=True)
class Company:
    """The profiles that watch, as `member` sees them. They must be among `queries.blendable_profiles(member)`.

    `request` is what is asked for this once: filters, shelves, moods, wishes and films. `set_aside` holds the keys of
    filters that do not count this once. Nothing is stored.
    """

    member: User
    profiles: Sequence[Profile]
    request: Query = field(default_factory=Query)
    set_aside: Sequence[str] = ()

    def __post_init__(self) -> None:
        if len(self.profiles) > MOST_PROFILES:
            raise BadRequest(f"At most {MOST_PROFILES} profiles can watch together.")

    @cached_property
    def query(self) -> Query:
        """A film must pass everybody's filters and age limits, and be new to them.

        For somebody who watches alone, a filter in the request takes the place of the profile's own.
        """
        return self._query_without(self.limits_set_aside)

    @property
    def has_offered_profile(self) -> bool:
        """If so, show no scores and no parts of scores. They would tell what that profile holds."""
        return any(map(self._is_offered, self.profiles))

    @property
    def without_likes(self) -> list[Profile]:
        """The profiles that have no taste to weigh. Their filters and age limits still count."""
        return [profile for profile, taste in self._stored.items() if not taste.likes]

    @property
    def lacks_second_taste(self) -> bool:
        """Another member's taste counts only in a blend of two, or the list would simply be that member's own."""
        return self.has_offered_profile and len(self.profiles) - len(self.without_likes) < 2

    @property
    def age_limit(self) -> int | None:
        """That of the youngest child."""
        return min((one.age_limit for one in self.profiles if one.age_limit is not None), default=None)

    @cached_property
    def offers(self) -> dict[int, Offer]:
        """The offers by which other members' profiles take part, by those profiles' keys."""
        offered = [profile for profile in self.profiles if self._is_offered(profile)]
        return {one.profile_id: one for one in Offer.objects.filter(recipient=self.member, profile__in=offered)}

    def limits(self) -> list[Limit]:
        """Every filter and age limit, including the filters that are set aside."""
        limits = [Limit(words, None, parameter) for parameter, words in self.request.filters.described()]
        for profile, taste in self._stored.items():
            if self._shows_filters(profile):
                limits += [Limit(words, profile, parameter) for parameter, words in taste.filters.described()]
            elif taste.filters:
                limits.append(Limit("Private filters", profile, PRIVATE_FILTERS))
            if profile.age_limit is not None:
                limits.append(Limit(f"Age limit {profile.age_limit}", profile, AGE_LIMIT))
        return limits

    @cached_property
    def limits_set_aside(self) -> list[Limit]:
        if not self.set_aside:
            return []
        return [limit for limit in self.limits() if limit.can_be_set_aside and limit.key in self.set_aside]

    def clash(self) -> list[Limit]:
        """Limits that together leave no film, with none among them that is not needed for that.

        It is empty if some film fits, or if the limits are not to blame. Raises `NoSpace`.
        """
        space, every_limit = current_space(), self.limits()
        clashing = [limit for limit in every_limit if limit not in self.limits_set_aside]

        def leaves_a_film(limits: list[Limit]) -> bool:
            query = with_shelves(self._query_without([limit for limit in every_limit if limit not in limits]))
            return bool((allowed_films(space, query) & released_films(space, query)).any())

        if leaves_a_film(clashing):
            return []
        for limit in list(clashing):
            others = [other for other in clashing if other != limit]
            if not leaves_a_film(others):
                clashing = others
        return clashing

    def _is_offered(self, profile: Profile) -> bool:
        return profile.owner_id != self.member.pk

    def _shows_filters(self, profile: Profile) -> bool:
        return not self._is_offered(profile) or (profile.pk in self.offers and self.offers[profile.pk].shows_filters)

    @property
    def _is_alone(self) -> bool:
        return len(self.profiles) == 1 and not self.has_offered_profile

    @cached_property
    def _stored(self) -> dict[Profile, Query]:
        """Each profile's own query."""
        stored = {}
        for profile in self.profiles:
            taste = profile_query(profile, in_company=not self._is_alone, offered=self._is_offered(profile))
            if taste.private:
                taste = _without_own_shelves(taste)
            elif self.has_offered_profile:
                taste = _with_sliders_on(taste)
            stored[profile] = taste
        return stored

    @cached_property
    def _seen_by_member(self) -> set[int]:
        return seen_films(self.member.pk)

    def _query_without(self, limits: Sequence[Limit]) -> Query:
        keys = {limit.key for limit in limits}
        request = _without_limits(self.request, None, keys)
        tastes = [_without_limits(taste, profile, keys) for profile, taste in self._stored.items()]
        youngest = min((one.age_limit for one in tastes if one.age_limit is not None), default=None)
        if self._is_alone:
            return _answered_in(tastes[0], request)
        if self.lacks_second_taste:
            tastes = [Query(filters=one.filters, private=True) if one.private else one for one in tastes]
        companions = [_as_companion(taste, request) for taste in tastes]
        if any(one.likes for one in companions):
            request = replace(request, likes=(), leave_out=(*request.leave_out, *request.likes))
        # The member may have chosen none of their own profiles.
        seen = (*request.seen, *self._seen_by_member)
        return replace(request, companions=tuple(companions), seen=seen, age_limit=youngest)


def _key(profile: Profile | None, parameter: str) -> str:
    return f"{profile.pk if profile else 'request'}:{parameter}"


def _without_limits(query: Query, profile: Profile | None, keys: Collection[str]) -> Query:
    if _key(profile, AGE_LIMIT) in keys:
        query = replace(query, age_limit=None)
    if _key(profile, PRIVATE_FILTERS) in keys:
        return replace(query, filters=Filters())
    kept = {one.key: value for one, value in query.filters if _key(profile, one.parameter) not in keys}
    return replace(query, filters=Filters(**kept))


def _with_sliders_on(taste: Query) -> Query:
    """A taste with its sliders off has no say, and the blend would be the other person's own list."""
    for_likeness = {name for name, signal in installed().items() if not signal.is_prior}
    raised = {name: LOWEST_SLIDER for name in for_likeness if taste.weights.get(name, LOWEST_SLIDER) < LOWEST_SLIDER}
    return replace(taste, weights={**taste.weights, **raised})


def _without_own_shelves(taste: Query) -> Query:
    """Another member's own shelves have no say in a blend, so no clash may name them."""
    shared = {
        one.key: [shelf for shelf in taste.filters.value_of(one) if not shelf.startswith(OWN_PREFIX)]
        for one in (SHELF, NOT_SHELF)
    }
    return replace(taste, filters=taste.filters.changed(**shared))


def _as_companion(taste: Query, request: Query) -> Query:
    """Each person hears the request's words and films, but it takes away none of their filters or likes.

    Otherwise somebody could cancel their own likes, and be left with the list of an offered profile. That profile
    hears no dislikes: whether one changed the list would tell how it has graded the film.
    """
    if not taste.likes:
        return taste
    dislikes = () if taste.private else tuple(film for film in request.dislikes if film not in taste.likes)
    heard = replace(request, dislikes=dislikes, seen=(), leave_out=())
    return replace(_answered_in(taste, heard), filters=taste.filters)


def _answered_in(taste: Query, request: Query) -> Query:
    try:
        return in_taste_of(current_space(), taste, request)
    except NoSpace:
        return refined(taste, request)
