"""Finding or adding the people, genres, countries and readers that rows name."""

from collections import defaultdict
from collections.abc import Callable

from recex.catalog.formats.records import Credited
from recex.catalog.importing.changes import Plan
from recex.catalog.models import Named, Person
from recex.catalog.text import made_id


class Names:
    """Names that `key` makes equal are one name, in the spelling that came first."""

    def __init__(self, plan: Plan, model: type[Named], key: Callable[[str], str]) -> None:
        self._changes, self._key = plan[model], key
        self._exact: dict[str, int] = dict(model._default_manager.values_list("name", "pk"))
        self._similar = {key(name): pk for name, pk in self._exact.items()}

    def find(self, name: str) -> int:
        if name not in self._exact:
            if (key := self._key(name)) not in self._similar:
                self._similar[key] = self._changes.add(name)
            self._exact[name] = self._similar[key]
        return self._exact[name]


class People:
    """An id decides who is meant. A bare name means the id made from it, or else the one stored person so named."""

    def __init__(self, plan: Plan) -> None:
        self._changes = plan[Person]
        self._by_id: dict[str, int] = {}
        self._namesakes: dict[str, list[int]] = defaultdict(list)
        self._stored_names: dict[int, str] = {}
        self._found: dict[Credited, int] = {}
        self.renamed: set[int] = set()
        for pk, public_id, name in Person.objects.values_list("pk", "public_id", "name"):
            self._by_id[public_id] = pk
            self._namesakes[name].append(pk)
            self._stored_names[pk] = name

    def find(self, person: Credited) -> int:
        if person not in self._found:
            self._found[person] = self._find(*person)
        return self._found[person]

    def _find(self, name: str, given_id: str) -> int:
        public_id = given_id or made_id(name)
        if pk := self._by_id.get(public_id):
            # The first spelling of an id's name in the files is the one that counts.
            if given_id and self._stored_names.pop(pk, name) != name:
                self._changes.updates[pk] = {"name": name}
                self.renamed.add(pk)
            return pk
        if not given_id and len(namesakes := self._namesakes.get(name, [])) == 1:
            return namesakes[0]
        self._by_id[public_id] = self._changes.add(public_id, name)
        return self._by_id[public_id]
