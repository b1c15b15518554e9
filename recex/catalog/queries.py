"""Reading the catalogue."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count, Exists, F, ManyToOneRel, Model, OuterRef, Q, QuerySet, Window

from recex.catalog.attributes import ATTRIBUTES, FILTERS, NAME_LISTS
from recex.catalog.attributes.filters import AnyOf
from recex.catalog.cards import Card, cards_by_key
from recex.catalog.models import Alias, Credit, Detail, Film, Link, Person, Role, SourceId
from recex.catalog.shelves.choices import site_limit
from recex.catalog.shelves.limit import public_films
from recex.catalog.text import made_id, tidy

M = TypeVar("M", bound=Model)

LINKS_SHOWN = 30
# Tables that describe a film, and so give no reason to keep it.
PARTS_OF_A_FILM: list[type[Model]] = [Alias, Credit, Detail, SourceId, *(names.through for names in NAME_LISTS)]


class AttributeLine(NamedTuple):
    name: str
    title: str
    # Each value as it is stored and as it is shown.
    values: list[tuple[Any, str]]
    # The filter that finds other films with such a value, or "".
    parameter: str


class LinkList(NamedTuple):
    # Each other film, and its link in words.
    links: list[tuple[Card, str]]
    # The number of weaker links, which are not listed.
    more: int
    # The number of links that are left out because the page shows their films already.
    repeats: int = 0

    def without(self, shown: Collection[int]) -> "LinkList":
        kept = [(card, words) for card, words in self.links if card.pk not in shown]
        return LinkList(kept, self.more, len(self.links) - len(kept))


def film_keys(public_ids: Collection[str]) -> dict[str, int]:
    """Primary keys by public id, other ids included. An unknown id is left out."""
    if not public_ids:
        return {}
    keys = dict(Film.objects.filter(public_id__in=public_ids).values_list("public_id", "pk"))
    if missing := set(public_ids) - keys.keys():
        keys.update(Alias.objects.filter(public_id__in=missing).values_list("public_id", "film_id"))
    return keys


def unreferenced(rows: QuerySet[M], ignoring: Iterable[type[Model]] = ()) -> QuerySet[M]:
    """Those of `rows` to which nothing refers, in any app."""
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.related_model not in ignoring:
            references = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            rows = rows.filter(~Exists(references))
    return rows


def people_named(people: QuerySet[Person], text: str) -> QuerySet[Person]:
    # Most ids are the folded name, which finds "Almodóvar" from "almodovar".
    text = tidy(text)
    return people.filter(Q(name__icontains=text) | Q(public_id__contains=made_id(text))) if text else people


def roles_of(person: Person) -> list[str]:
    return sorted(set(person.credits.values_list("role", flat=True)))


def people_by_role(film: Film) -> dict[str, list[Person]]:
    """The film's `directors`, `actors` and `writers`, each in the order of billing."""
    credits = list(film.credits.select_related("person").order_by("billing", "pk"))
    return {f"{role}s": [one.person for one in credits if one.role == role] for role in Role.values}


def film_facts(film: Film) -> dict[str, Any]:
    """The film's people by role, and its lists of names, such as `genres`. Each list is read only if it is used."""
    return {**people_by_role(film), **{one.name: getattr(film, one.name).all() for one in NAME_LISTS}}


def attribute_lines(film: Film) -> list[AttributeLine]:
    """The attributes that the film's page lists, without those that are unknown."""
    parameters = {one.attribute.name: one.parameter for one in FILTERS if isinstance(one, AnyOf)}
    lines = []
    for attribute in ATTRIBUTES:
        value = attribute.value_of(film) if attribute.is_listed else None
        if value:
            values = [(one, attribute.display(one)) for one in (value if isinstance(value, list) else [value])]
            lines.append(AttributeLine(attribute.name, attribute.title, values, parameters.get(attribute.name, "")))
    return lines


def film_links(film: Film) -> tuple[LinkList, LinkList]:
    """The film's strongest links to other films, and from them. Those films are within the site's limit."""
    outgoing, incoming = Link.objects.filter(source=film), Link.objects.filter(target=film)
    if site_limit():
        outgoing, incoming = outgoing.filter(target__in=public_films()), incoming.filter(source__in=public_films())
    rows_out, rows_in = _strongest_links(outgoing, "target_id"), _strongest_links(incoming, "source_id")
    cards = cards_by_key([row[0] for row in (*rows_out, *rows_in)])

    def link_list(rows: list[tuple[Any, ...]]) -> LinkList:
        links = [(cards[key], _describe_link(*facts)) for key, *facts, _ in rows if key in cards]
        return LinkList(links, more=rows[0][-1] - len(rows) if rows else 0)

    return link_list(rows_out), link_list(rows_in)


def _strongest_links(links: QuerySet[Link], other_film: str) -> list[tuple[Any, ...]]:
    """Each row has the other film, the link's kind, weight and `starter`, and the number of all the links."""
    ordered = links.annotate(total=Window(Count("pk"))).order_by(F("weight").desc(nulls_last=True), "kind", "pk")
    return list(ordered.values_list(other_film, "kind", "weight", "starter", "total")[:LINKS_SHOWN])


def _describe_link(kind: str, weight: float | None, starter: bool) -> str:
    strength = f"weight {weight:g}" if weight else kind
    return f"{strength} · model-labelled" if starter else strength
