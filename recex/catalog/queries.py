"""Reading the catalogue."""

from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from django.db.models import Exists, ManyToOneRel, Model, OuterRef, QuerySet

from recex.catalog.cards import film_cards
from recex.catalog.models import Alias, Film, Role

M = TypeVar("M", bound=Model)

LINKS_SHOWN = 30


def film_keys(public_ids: Collection[str]) -> dict[str, int]:
    """Primary keys by public id, other ids included. An unknown id is left out."""
    keys = dict(Film.objects.filter(public_id__in=public_ids).values_list("public_id", "pk")) if public_ids else {}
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


def film_facts(film: Film) -> dict[str, Any]:
    """A film's people by role, genres and countries."""
    credits = list(film.credits.select_related("person").order_by("billing", "pk"))
    facts: dict[str, Any] = {f"{role}s": [one.person for one in credits if one.role == role] for role in Role.values}
    return facts | {"genres": list(film.genres.all()), "countries": list(film.countries.all())}


def film_details(film: Film) -> dict[str, Any]:
    """Its facts and its links."""
    details = film_facts(film)
    for name, links, other in (("links_out", film.links_out, "target"), ("links_in", film.links_in, "source")):
        shown = {getattr(link, f"{other}_id"): link for link in links.order_by("kind", "-weight", "pk")[:LINKS_SHOWN]}
        details[name] = [(card, shown[card.pk]) for card in film_cards(list(shown))]
        details[f"{name}_more"] = links.count() - LINKS_SHOWN if len(shown) == LINKS_SHOWN else 0
    return details
