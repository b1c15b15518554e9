"""What goes with an editor's change."""

from collections.abc import Iterable
from typing import Any

from recex.catalog.models import Alias, Film, Person
from recex.catalog.queries import film_keys
from recex.catalog.text import made_ids


def save_film(film: Film) -> None:
    """Save an edited film. It stops being the starter's, and an id that it gives up goes on redirecting."""
    film.starter = False
    old_id = Film.objects.filter(pk=film.pk).values_list("public_id", flat=True).first()
    if not film.public_id:
        ids = made_ids(film.title, film.year)
        film.public_id = next(one for one in ids if film_keys([one]).get(one, film.pk) == film.pk)
    film.save()
    if old_id and old_id != film.public_id:
        Alias.objects.filter(public_id=film.public_id).delete()
        Alias.objects.update_or_create(public_id=old_id, defaults={"film": film})


def save_person(person: Person) -> None:
    if not person.public_id:
        others = Person.objects.exclude(pk=person.pk)
        person.public_id = next(one for one in made_ids(person.name) if not others.filter(public_id=one))
    person.save()


def touch_films(pks: Iterable[Any]) -> None:
    """Record that an editor has worked on these films, so that they outlive the starter catalogue."""
    Film.objects.filter(pk__in=pks, starter=True).update(starter=False)
