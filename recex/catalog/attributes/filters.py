"""The kinds of filter. Each reads its parameter, tests films in a space or in the database, and describes itself."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol

import numpy as np
from django.core.exceptions import BadRequest
from django.db.models import Q, QuerySet
from django.utils.datastructures import MultiValueDict
from django.utils.text import get_text_list
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from recex.catalog.attributes.kinds import Label, NameList, Number
from recex.catalog.models import Credit, Film, Person
from recex.catalog.text import tidy
from recex.parsing import whole_number

MAX_NAMES = 50

Parameters = MultiValueDict[str, str]
Mask = NDArray[np.bool_]


class UnknownName(BadRequest):
    """A filter names something that the catalogue does not have."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class FilmArrays(Protocol):
    """What filters need to know about all the films of a space. Each array has one element for each film."""

    def numbers(self, attribute: str) -> NDArray[Any]: ...

    def names(self, attribute: str) -> Sequence[str]: ...

    def having_any(self, attribute: str, names: Iterable[str]) -> Mask: ...

    def crediting_any(self, people: Sequence[str], role: str = "") -> Mask: ...


@dataclass(frozen=True, eq=False)
class Filter:
    """`parameter` is its name in addresses, in the API and, with dashes, on the command line."""

    parameter: str
    _: KW_ONLY
    # The label of its control.
    label: str
    # What it does, for the API's reference and the command's help.
    meaning: str
    # It describes a value, which takes the place of the braces: "From {}".
    wording: str
    # Its key in stored profiles, for the few filters where that is not the parameter.
    stored_as: str = ""
    # Whether the panel of filters offers it. Other filters are set by following a link.
    has_control: bool = True

    @property
    def key(self) -> str:
        return self.stored_as or self.parameter

    def read(self, parameters: Parameters, trusted: Any = None) -> Any:
        """Return the value that the parameters give, or None. A bad value raises `BadRequest`.

        `trusted` is the value that a profile already has. It stays valid even if the catalogue no longer knows it.
        """
        raise NotImplementedError

    def write(self, value: Any) -> list[str]:
        """The reverse of `read`."""
        raise NotImplementedError

    def describe(self, value: Any) -> str:
        raise NotImplementedError

    def mask(self, films: FilmArrays, value: Any) -> Mask:
        """Which films of a space pass."""
        raise NotImplementedError

    def condition(self, value: Any) -> Q:
        """Which films in the database pass."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class NumberFilter(Filter):
    """A filter whose value is one number."""

    @property
    def limits(self) -> tuple[float, float]:
        raise NotImplementedError

    @property
    def is_whole(self) -> bool:
        return True

    def read(self, parameters: Parameters, trusted: Any = None) -> float | None:
        low, high = self.limits
        if self.is_whole:
            return whole_number(parameters, self.parameter, int(low), int(high))
        text = parameters.get(self.parameter)
        if not text:
            return None
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise BadRequest(f"{self.parameter} must be a number from {low:g} to {high:g}.")
        return value

    def write(self, value: float) -> list[str]:
        return [str(value).removesuffix(".0")]

    def describe(self, value: float) -> str:
        return self.wording.format(*self.write(value))


@dataclass(frozen=True, eq=False)
class Bound(NumberFilter):
    """One end of a range. A film whose number is unknown fails."""

    attribute: Number

    @property
    def limits(self) -> tuple[float, float]:
        return self.attribute.limits

    @property
    def is_whole(self) -> bool:
        return self.attribute.is_whole


class AtLeast(Bound):
    def mask(self, films: FilmArrays, value: float) -> Mask:
        numbers = films.numbers(self.attribute.name)
        return (numbers > 0) & (numbers >= value)

    def condition(self, value: float) -> Q:
        return Q(**{f"{self.attribute.name}__gt": 0, f"{self.attribute.name}__gte": value})


class AtMost(Bound):
    def mask(self, films: FilmArrays, value: float) -> Mask:
        numbers = films.numbers(self.attribute.name)
        return (numbers > 0) & (numbers <= value)

    def condition(self, value: float) -> Q:
        return Q(**{f"{self.attribute.name}__gt": 0, f"{self.attribute.name}__lte": value})


@dataclass(frozen=True, eq=False)
class MeasuresAtMost(NumberFilter):
    """Passes the films whose label stands for a small enough number. A film whose label stands for none fails."""

    attribute: Label
    measure: Callable[[str], int | None]
    highest: int

    @property
    def limits(self) -> tuple[float, float]:
        return 0, self.highest

    def mask(self, films: FilmArrays, value: int) -> Mask:
        return films.having_any(self.attribute.name, self._passing(films.names(self.attribute.name), value))

    def condition(self, value: int, among: QuerySet[Film] | None = None) -> Q:
        """A condition that is only meant for some films is made sooner, since only their labels are read."""
        return self.attribute.has_any(self._passing(self.attribute.known_names(among=among), value))

    def _passing(self, labels: Iterable[str], most: int) -> list[str]:
        measures = {label: self.measure(label) for label in labels}
        return [label for label, measure in measures.items() if measure is not None and measure <= most]


@dataclass(frozen=True, eq=False)
class ListFilter(Filter):
    """A filter whose parameter may be repeated. Its value is a tuple of names."""

    # The word that joins the last two names in a description.
    conjunction = "or"

    def read(self, parameters: Parameters, trusted: Collection[str] | None = None) -> tuple[str, ...] | None:
        given = list(dict.fromkeys(filter(None, map(tidy, parameters.getlist(self.parameter)))))
        if len(given) > MAX_NAMES:
            raise BadRequest(f"{self.parameter} can be given at most {MAX_NAMES} times.")
        new = [name for name in given if name not in (trusted or ())]
        spellings = dict(zip(new, self.look_up(new), strict=True)) if new else {}
        return tuple(dict.fromkeys(spellings.get(name, name) for name in given)) or None

    def look_up(self, names: list[str]) -> list[str]:
        """Return the names as the catalogue spells them. An unknown one raises `BadRequest`."""
        raise NotImplementedError

    def display(self, names: Sequence[str]) -> list[str]:
        raise NotImplementedError

    def write(self, value: Sequence[str]) -> list[str]:
        return list(value)

    def describe(self, value: Sequence[str]) -> str:
        return self.wording.format(get_text_list([*self.display(value)], self.conjunction))


@dataclass(frozen=True, eq=False)
class NameFilter(ListFilter):
    attribute: Label | NameList

    def look_up(self, names: list[str]) -> list[str]:
        if isinstance(self.attribute, Label) and self.attribute.standardise is not str:
            return [self._standard_spelling(self.attribute, name) for name in names]
        # Reading every name takes a while, and is needed only if one is not spelt exactly.
        if set(names) <= set(self.attribute.known_among(names)):
            return names
        return _spelt_as_known(names, self.attribute.known_names(), self.attribute.noun)

    def display(self, names: Sequence[str]) -> list[str]:
        return [self.attribute.display(name) for name in names]

    def _standard_spelling(self, attribute: Label, name: str) -> str:
        try:
            return attribute.standardise(name)
        except ValueError as error:
            raise UnknownName(name, f'{self.parameter}: "{name}" {error}') from None


class AnyOf(NameFilter):
    def mask(self, films: FilmArrays, value: Sequence[str]) -> Mask:
        return films.having_any(self.attribute.name, value)

    def condition(self, value: Sequence[str]) -> Q:
        return self.attribute.has_any(value)


class NoneOf(NameFilter):
    """A film for which the attribute is unknown passes."""

    def mask(self, films: FilmArrays, value: Sequence[str]) -> Mask:
        return ~films.having_any(self.attribute.name, value)

    def condition(self, value: Sequence[str]) -> Q:
        return ~self.attribute.has_any(value)


class AllOf(NameFilter):
    conjunction = "and"

    def mask(self, films: FilmArrays, value: Sequence[str]) -> Mask:
        return np.asarray(np.all([films.having_any(self.attribute.name, [name]) for name in value], axis=0))

    def condition(self, value: Sequence[str]) -> Q:
        return Q(*(self.attribute.has_any([name]) for name in value))


@dataclass(frozen=True, eq=False)
class Crediting(ListFilter):
    """Passes the films that credit any of some people, who are given by their public ids."""

    # The one role that counts, such as "director". If it is empty, every role does.
    role: str = ""

    def look_up(self, names: list[str]) -> list[str]:
        known = Person.objects.filter(public_id__in=names).values_list("public_id", flat=True)
        return _spelt_as_known(names, known, "person")

    def display(self, names: Sequence[str]) -> list[str]:
        known = dict(Person.objects.filter(public_id__in=names).values_list("public_id", "name"))
        return [known.get(public_id, public_id) for public_id in names]

    def mask(self, films: FilmArrays, value: Sequence[str]) -> Mask:
        return films.crediting_any(value, self.role)

    def condition(self, value: Sequence[str]) -> Q:
        credits = Credit.objects.filter(person__public_id__in=value)
        if self.role:
            credits = credits.filter(role=self.role)
        return Q(pk__in=credits.values("film_id"))


class CreditingAll(Crediting):
    conjunction = "and"

    def mask(self, films: FilmArrays, value: Sequence[str]) -> Mask:
        return np.asarray(np.all([films.crediting_any([person], self.role) for person in value], axis=0))

    def condition(self, value: Sequence[str]) -> Q:
        return Q(*(Crediting.condition(self, [person]) for person in value))


class CreditingNone(Crediting):
    def mask(self, films: FilmArrays, value: Sequence[str]) -> Mask:
        return ~super().mask(films, value)

    def condition(self, value: Sequence[str]) -> Q:
        return ~super().condition(value)


def _spelt_as_known(names: list[str], known: Iterable[str], noun: str) -> list[str]:
    spellings = {name.casefold(): name for name in known}
    for name in names:
        if name.casefold() not in spellings:
            nearest = process.extractOne(name.casefold(), list(spellings), scorer=fuzz.ratio, score_cutoff=75)
            hint = f' Did you mean "{spellings[nearest[0]]}"?' if nearest else ""
            raise UnknownName(name, f'The catalogue has no {noun} called "{name}".{hint}')
    return [spellings[name.casefold()] for name in names]
