"""Themed lists, and the links that they make.

Lists may overlap. So every change first takes back all that lists have done for the films concerned, and then lets the
lists link those films afresh, the oldest list first.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import permutations
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from recex.catalog.models import Film, Link, LinkEdit, StarterState
from recex.catalog.revisions import exclude_other_writers
from recex.db import bulk
from similarity.web.curation.links import GONE, Refused
from similarity.web.curation.models import ListedFilm, ListEdit, ThemedList

# A list of this many films makes 2,450 links.
MOST_FILMS = 50

Pair = tuple[int, int]


def films_of(themed_list: ThemedList) -> list[int]:
    return list(ListedFilm.objects.filter(themed_list=themed_list.pk).order_by("pk").values_list("film_id", flat=True))


def version_of(themed_list: ThemedList) -> str:
    return themed_list.saved_at.isoformat() if themed_list.pk else ""


@transaction.atomic
def save_list(editor: Any, themed_list: ThemedList, films: Sequence[int], seen: str = "") -> None:
    """Store a new or changed list with these films. `seen` is the version that its editor saw."""
    exclude_other_writers()
    if themed_list.pk:
        stored = ThemedList.objects.filter(pk=themed_list.pk).first()
        if stored is None or version_of(stored) != seen:
            raise Refused("Somebody has changed this list since the page was loaded. Save again to replace theirs.")
    if Film.objects.filter(pk__in=films).count() < len(films):
        raise Refused(GONE)
    with relinking({*films, *films_of(themed_list)}):
        themed_list.editor = editor
        themed_list.save()
        themed_list.films.all().delete()
        ListedFilm.objects.bulk_create(ListedFilm(themed_list=themed_list, film_id=film) for film in films)


@transaction.atomic
def delete_list(themed_list: ThemedList) -> None:
    exclude_other_writers()
    with relinking(films_of(themed_list)):
        themed_list.delete()


@contextmanager
def relinking(films: Collection[int]) -> Iterator[None]:
    """Inside the block, no list has linked these films. The caller has excluded other writers."""
    _take_back(films)
    yield
    _link(films)


def _touching(films: Collection[int]) -> Q:
    return Q(source__in=films) | Q(target__in=films)


def _take_back(films: Collection[int]) -> None:
    """A link that an editor has changed since stays as it is, and is from now on that editor's."""
    edits = LinkEdit.objects.filter(_touching(films), by_list__isnull=False)
    later = LinkEdit.objects.filter(source=OuterRef("source"), target=OuterRef("target"), pk__gt=OuterRef("pk"))
    ListEdit.objects.filter(edit__in=edits.filter(Exists(later))).delete()

    def links_that_were(before: str) -> Any:
        own_edit = edits.filter(source=OuterRef("source"), target=OuterRef("target"), by_list__before=before)
        return Link.objects.filter(_touching(films), Exists(own_edit))

    links_that_were(ListEdit.Before.NO_LINK).delete()
    links_that_were(ListEdit.Before.LINK).update(reason="")
    if StarterState.objects.filter(removed=True).exists():
        links_that_were(ListEdit.Before.STARTER_LINK).delete()
    else:
        links_that_were(ListEdit.Before.STARTER_LINK).update(reason="", starter=True)
    edits.delete()


def _link(films: Collection[int]) -> None:
    """A link that exists keeps its kind and weight, and any sentence. One that an editor has removed stays removed."""
    wanted = _wanted_links(films)
    if not wanted:
        return
    stored = {(link.source_id, link.target_id): link for link in Link.objects.filter(_touching(films))}
    edited = LinkEdit.objects.filter(_touching(films)).order_by("pk").values_list("source_id", "target_id", "kind")
    last_kinds = {(source, target): kind for source, target, kind in edited}
    new_links, changes, list_edits = [], {}, []
    for (source, target), themed_list in wanted.items():
        link = stored.get((source, target))
        if link is None and last_kinds.get((source, target)) != "":
            link = Link(source_id=source, target_id=target, kind=themed_list.kind, reason=themed_list.reason)
            new_links.append(link)
            before = ListEdit.Before.NO_LINK
        elif link and not link.reason:
            changes[link.pk] = {"reason": themed_list.reason, "starter": False}
            before = ListEdit.Before.STARTER_LINK if link.starter else ListEdit.Before.LINK
        else:
            continue
        edit = LinkEdit(source_id=source, target_id=target, kind=link.kind, editor_id=themed_list.editor_id)
        list_edits.append(ListEdit(edit=edit, before=before))
    Link.objects.bulk_create(new_links)
    bulk.update(Link, changes)
    LinkEdit.objects.bulk_create(one.edit for one in list_edits)
    ListEdit.objects.bulk_create(list_edits)


def _wanted_links(films: Collection[int]) -> dict[Pair, ThemedList]:
    """Each pair that has one of these films and is in some list, with the oldest such list."""
    lists = ThemedList.objects.filter(pk__in=ListedFilm.objects.filter(film__in=films).values("themed_list"))
    members = defaultdict(list)
    for place in ListedFilm.objects.filter(themed_list__in=lists).order_by("pk"):
        members[place.themed_list_id].append(place.film_id)
    wanted: dict[Pair, ThemedList] = {}
    for themed_list in lists.order_by("pk"):
        for source, target in permutations(members[themed_list.pk], 2):
            if source in films or target in films:
                wanted.setdefault((source, target), themed_list)
    return wanted
