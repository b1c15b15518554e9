"""Merging and deleting films. Both follow Django's relations, so they cover any table that refers to a film."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib.admin.models import CHANGE, DELETION, LogEntry
from django.db import transaction
from django.db.models import CASCADE, Exists, ManyToOneRel, Model, OuterRef, Q, UniqueConstraint

from recex.catalog import editing
from recex.catalog.models import Alias, Film, Grade, GradeValue, Link, LinkEdit
from recex.catalog.queries import PARTS_OF_A_FILM, unreferenced
from recex.catalog.revisions import exclude_other_writers
from recex.catalog.shelves.models import ShelvedFilm
from recex.catalog.text import fold_title
from recex.imports.planning.changes import FILM_VALUES
from recex.imports.planning.film_lists import LIST_TABLES, ListKey, ListTable
from recex.imports.planning.recovery import import_is_unfinished
from recex.imports.planning.sources import record_merge
from recex.imports.planning.undoing import needed_by_an_undo
from similarity.web.curation.links import GONE, Refused
from similarity.web.curation.models import Distinct
from similarity.web.curation.themed_lists import relinking


def _combine_links(own: Link, other: Link) -> None:
    """A link that an editor or an import made counts before the starter's, with which it would be removed."""
    own.reason = own.reason or other.reason
    if own.starter and not other.starter:
        own.kind, own.weight, own.starter = other.kind, other.weight, False


def _combine_grades(own: Grade, other: Grade) -> None:
    """A like or dislike says more than "seen"."""
    if own.value == other.value:
        own.rating = other.rating if own.rating is None else own.rating
        own.time = own.time or other.time
    elif own.value == GradeValue.SEEN:
        own.value, own.rating, own.time = other.value, other.rating, other.time


def _combine_places(own: ShelvedFilm, other: ShelvedFilm) -> None:
    own.play_url = own.play_url or other.play_url
    own.arrived_at = min(own.arrived_at, other.arrived_at)


# A table may allow only one row where both films have one, such as one grade for each reader. The table's function then
# gets the kept film's row and the duplicate's, and changes the first to say all that both said. Without a function,
# the kept film's row stays as it is. Other apps add their own tables.
combiners: dict[type[Model], Callable[[Any, Any], None]] = {
    Link: _combine_links,
    Grade: _combine_grades,
    ShelvedFilm: _combine_places,
}


def losses(film: Film) -> list[tuple[str, int]]:
    """What would be deleted with the film, by name and number."""
    counts: dict[str, int] = {}
    for relation in _relations():
        model = relation.field.model
        if relation.on_delete is CASCADE and model not in (*PARTS_OF_A_FILM, LinkEdit):
            name = str(model._meta.verbose_name_plural)
            counts[name] = counts.get(name, 0) + model._base_manager.filter(**{relation.field.name: film}).count()
    return [(name, count) for name, count in counts.items() if count]


@transaction.atomic
def delete(editor: Any, film: Film, seen: str) -> None:
    """`seen` is the text of the losses that the editor was shown."""
    (film,) = _locked(film)
    if seen != str(losses(film)):
        raise Refused("What would be lost has changed since this page was loaded. Here it is again.")
    LogEntry.objects.log_actions(editor.pk, [film], DELETION)
    editing.delete_films(Film.objects.filter(pk=film.pk))


@transaction.atomic
def merge(editor: Any, duplicate: Film, film: Film) -> None:
    """`film` keeps its own facts, takes those that it lacks from `duplicate`, and takes over all that refers to it."""
    if duplicate == film:
        raise Refused("A film cannot be merged into itself.")
    duplicate, film = _locked(duplicate, film)
    with relinking([film.pk, duplicate.pk]):
        _absorb(duplicate, film)
    message = f"Merged {duplicate} [{duplicate.public_id}] into it."
    LogEntry.objects.log_actions(editor.pk, [film], CHANGE, message)


def _absorb(duplicate: Film, film: Film) -> None:
    both = (film, duplicate)
    Link.objects.filter(source__in=both, target__in=both).delete()
    Distinct.objects.filter(Q(one=film, other=duplicate) | Q(one=duplicate, other=film)).delete()
    record_merge(duplicate, film)
    for table in LIST_TABLES.values():
        _take_missing_lists(table, duplicate, film)
    for relation in _relations():
        _move(relation.field.model, relation.field.name, duplicate, film)
    Film.objects.filter(pk=duplicate.pk).delete()
    Alias.objects.update_or_create(public_id=duplicate.public_id, defaults={"film": film})
    _take_missing_values(duplicate, film)
    editing.save_film(film)


def _locked(*films: Film) -> list[Film]:
    """The films as they are now. Until the transaction ends, no member can add anything to them."""
    exclude_other_writers()
    if import_is_unfinished():
        raise Refused("An import is being written. Try again when it has finished.")
    found = Film.objects.select_for_update().in_bulk([film.pk for film in films])
    if len(found) < len(films):
        raise Refused(GONE)
    return [found[film.pk] for film in films]


def _relations() -> list[ManyToOneRel]:
    return [one for one in Film._meta.get_fields(include_hidden=True) if isinstance(one, ManyToOneRel)]


def _take_missing_values(duplicate: Film, film: Film) -> None:
    for column in FILM_VALUES:
        if not getattr(film, column):
            setattr(film, column, getattr(duplicate, column))
    titles = [*film.other_titles.splitlines(), duplicate.title.replace("|", "/"), *duplicate.other_titles.splitlines()]
    film.other_titles = "\n".join(dict.fromkeys(one for one in titles if fold_title(one) != fold_title(film.title)))
    film.popularity += duplicate.popularity


def _take_missing_lists(table: ListTable, duplicate: Film, film: Film) -> None:
    """A film that has directors gets none from its duplicate, and the same goes for each of its other lists."""
    # This may rewrite an older version's journal, which it must do before any of the rows change.
    needed = needed_by_an_undo(table.target) if table.target else set()
    own, theirs = table.read([film.pk]), table.read([duplicate.pk])
    offered = {ListKey(film.pk, key.group): list(items) for key, items in theirs.items()}
    table.replace({key: items for key, items in offered.items() if key not in own})
    table.of_films([duplicate.pk]).delete()
    if table.target:
        # A misspelt director or genre goes with the only film that had it.
        released = {item[0] for items in theirs.values() for item in items} - needed
        unreferenced(table.target._default_manager.filter(pk__in=released)).delete()


def _move(model: type[Model], field: str, duplicate: Film, film: Film) -> None:
    """Make the rows that refer to the duplicate by this field refer to the film."""
    moving, staying = (model._base_manager.filter(**{field: one}) for one in (duplicate, film))
    for names in _unique_sets(model):
        if field in names:
            others = [model._meta.get_field(name).attname for name in names if name != field]  # type: ignore[union-attr]
            clashing = moving.filter(Exists(staying.filter(**{name: OuterRef(name) for name in others})))
            # The lock makes a member who is changing one of these rows this instant come first or wait.
            for row in clashing.select_for_update():
                _combine(staying.select_for_update().get(**{name: getattr(row, name) for name in others}), row)
    moving.update(**{field: film})


def _combine(own: Model, other: Model) -> None:
    """Leave one row, under the older of the two primary keys. Undoing the import of the newer row then leaves it."""
    rows = type(own)._base_manager
    if type(own) in combiners:
        combiners[type(own)](own, other)
    values = {
        field.attname: getattr(own, field.attname) for field in own._meta.concrete_fields if not field.primary_key
    }
    rows.filter(pk=max(own.pk, other.pk)).delete()
    rows.filter(pk=min(own.pk, other.pk)).update(**values)


def _unique_sets(model: type[Model]) -> Iterator[tuple[str, ...]]:
    yield from map(tuple, model._meta.unique_together)
    yield from (tuple(one.fields) for one in model._meta.constraints if isinstance(one, UniqueConstraint))
    yield from ((one.name,) for one in model._meta.concrete_fields if one.unique)
