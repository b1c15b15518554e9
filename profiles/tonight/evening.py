"""A member's stored choices, as the company and the request to rank for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import BadRequest

from profiles.company import Company
from profiles.models import Profile
from profiles.queries import blendable_profiles
from profiles.tonight import queries
from profiles.tonight.models import Choices
from recex.accounts.models import User
from recex.catalog.shelves.models import ANY_SHELF
from recex.catalog.shelves.viewers import current_viewer
from similarity.asking.requests import Answer, ask
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.space.store import NoSpace, current_space


@dataclass
class Evening:
    member: User
    choices: Choices
    # Who watches if nobody is chosen.
    main_profile: Profile

    @cached_property
    def available(self) -> list[Profile]:
        return list(blendable_profiles(self.member))

    @cached_property
    def _chosen_keys(self) -> set[int]:
        return queries.chosen_keys(self.choices)

    @cached_property
    def profiles(self) -> Sequence[Profile]:
        return [one for one in self.available if one.pk in self._chosen_keys] or [self.main_profile]

    @property
    def has_lost_a_profile(self) -> bool:
        """Whether a chosen profile is no longer offered to the member. Its age limit went with it."""
        return not self._chosen_keys <= {one.pk for one in self.available}

    @property
    def own_profile(self) -> Profile | None:
        """The profile in which the page's buttons save and mark films. It is one of the member's own that watch."""
        own = [one for one in self.profiles if one.owner_id == self.member.pk]
        return self.main_profile if self.main_profile in own else next(iter(own), None)

    @property
    def shelves(self) -> list[str]:
        """The ids of the chosen shelves that still exist."""
        return [one for one in self.choices.shelves if one == ANY_SHELF or one in current_viewer().shelves]

    @cached_property
    def controls(self) -> Query:
        """The length, the mood and the shelves."""
        filters = Filters(runtime_to=self.choices.minutes, shelf=self.shelves)
        return Query(filters=filters, moods=(self.choices.mood,) if self.choices.mood else ())

    @cached_property
    def answer(self) -> Answer:
        """The controls, with the request in words added. A request that cannot be read only leaves a note."""
        if not self.choices.request:
            return Answer(self.controls, Query(), ())
        try:
            return ask(current_space(), self.choices.request, self.controls, Company(self.member, self.profiles).query)
        except NoSpace:
            return Answer(self.controls, Query(), ())
        except BadRequest as error:
            return Answer(self.controls, Query(), (str(error),))

    @cached_property
    def company(self) -> Company:
        return Company(self.member, self.profiles, self.answer.query)
