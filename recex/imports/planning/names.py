"""Finding or adding the people, genres and countries that rows name."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from recex.catalog.models import Named, Person
from recex.catalog.text import ID_LENGTH, fold_title, made_id
from recex.db.reading import row_pages
from recex.imports.formats.records import Credited
from recex.imports.planning.changes import Plan
from recex.imports.planning.film_lists import StoredItem


class Names:
    """Names that fold alike are one name, in the spelling that came first."""

    def __init__(self, plan: Plan, model: type[Named]) -> None:
        self._changes = plan[model]
        self._exact: dict[str, int] = dict(model._default_manager.values_list("name", "pk"))
        self._similar = {fold_title(name): pk for name, pk in self._exact.items()}

    def find(self, name: str) -> int:
        if name not in self._exact:
            key = fold_title(name)
            if key not in self._similar:
                self._similar[key] = self._changes.add(name)
            self._exact[name] = self._similar[key]
        return self._exact[name]


class StoredPerson(NamedTuple):
    name: str
    public_id: str
    other_ids: str

    @property
    def ids(self) -> list[str]:
        return [self.public_id, *self.other_ids.split()]


class People:
    """An id decides who is meant. A bare name means the id made from it, or else the one stored person so named.

    A new id goes to the one stored person of that name who has no id of its kind, unless the files give the name two.
    """

    def __init__(self, plan: Plan, source: str, credited: Iterable[Credited]) -> None:
        self._changes, self._source = plan[Person], source
        self._by_id: dict[str, int] = {}
        # The stored person whose name makes this id, or None if there are several.
        self._namesakes: dict[str, int | None] = {}
        self._stored: dict[int, StoredPerson] = {}
        self._found_by_name: dict[str, int] = {}
        self._named: set[int] = set()
        # The new values of each stored person who changes.
        self.changed: dict[int, dict[str, str]] = {}
        # The id that the files give to a name, or None if they give it several. It matters only beside stored people.
        self._ids_in_files: dict[str, str | None] = {}
        for name, given in credited if Person.objects.exists() else ():
            if given and self._ids_in_files.setdefault(made := made_id(name), given) != given:
                self._ids_in_files[made] = None
        for pk, *values in chain.from_iterable(row_pages(Person.objects.all(), *StoredPerson._fields)):
            self._remember(pk, StoredPerson(*values))

    def plan_updates(self) -> None:
        self._changes.updates.extend(self.changed.items())

    def find(self, person: Credited, credited_before: list[StoredItem]) -> int:
        if not person.public_id:
            # A bare name means the one person of that name whom the film credits already.
            same_name = [item.target for item in credited_before if item.name == person.name and item.target]
            if len(same_name) == 1:
                return same_name[0]
        return self._by_ids(*person) if person.public_id else self._by_name(person.name)

    def _remember(self, pk: int, person: StoredPerson) -> None:
        self._by_id |= dict.fromkeys(person.ids, pk)
        made = made_id(person.name)
        # Most ids are made from the name, and then one string serves both dictionaries.
        made = person.public_id if made == person.public_id else made
        self._namesakes[made] = None if made in self._namesakes else pk
        # Only a credit with an id needs more than that.
        if self._ids_in_files:
            self._stored[pk] = person

    def _by_name(self, name: str) -> int:
        if name in self._found_by_name:
            return self._found_by_name[name]
        public_id = made_id(name)
        if public_id not in self._by_id:
            if namesake := self._namesakes.get(public_id):
                self._found_by_name[name] = namesake
                return namesake
            self._by_id[public_id] = self._changes.add(public_id, name, "")
        return self._by_id[public_id]

    def _by_ids(self, name: str, given: str) -> int:
        ids = [f"{self._source}-{one}"[-ID_LENGTH:] if one.isdigit() else one for one in given.split("+") if one]
        pk = next((self._by_id[one] for one in ids if one in self._by_id), None)
        # The first spelling of an id's name in the files is the one that counts.
        if pk in self._stored and pk not in self._named and self._stored[pk].public_id == ids[0]:
            self._named.add(pk)
            if self._stored[pk].name != name:
                self._update(pk, name=name)
        pk = pk or self._namesake(name, ids[0]) or self._changes.add(ids[0], name, " ".join(ids[1:]))
        new = [one for one in ids if one not in self._by_id]
        self._by_id |= dict.fromkeys(new, pk)
        if new and pk in self._stored:
            other_ids = " ".join([*self._stored[pk].ids[1:], *new])
            self._stored[pk] = self._stored[pk]._replace(other_ids=other_ids)
            self._update(pk, other_ids=other_ids)
        return pk

    def _namesake(self, name: str, public_id: str) -> int | None:
        made = made_id(name)
        pk = self._namesakes.get(made)
        if not pk or not self._ids_in_files.get(made) or public_id.startswith(made):
            return None
        return None if _kind(public_id) in map(_kind, self._stored[pk].ids) else pk

    def _update(self, pk: int, **values: str) -> None:
        self.changed.setdefault(pk, {}).update(values)


def _kind(public_id: str) -> str:
    """Return the letters that start an id, such as `nm` for IMDb's `nm0000158`."""
    return re.sub(r"\d.*", "", public_id)
