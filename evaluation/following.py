"""Keeping a study's pools true while the catalogue changes.

A pool names films by id. An import may give a film another id, an editor may merge two films, and the catalogue may
gain a film that a reviewer had to type. In each case the pool must still hold that film once, with all its judgements.
"""

from collections.abc import Iterable

from django.db import transaction

from evaluation.models import Candidate, Judgement, Seed
from recex.catalog.cards import Card, cards_by_key, film_cards
from recex.catalog.queries import film_keys
from recex.catalog.search import NoSuchFilm, find_film


def lock_pool(seed: Seed) -> None:
    """Allow one change to a pool at a time, so that a withdrawal cannot take a film from under another's proposal."""
    Seed.objects.select_for_update().filter(pk=seed.pk).first()


def follow_catalogue(seeds: Iterable[Seed], *, look_for_typed: bool = False) -> None:
    """Give each candidate its film's present id. Looking for the titles that reviewers typed is slower."""
    for seed in seeds:
        if _outdated(seed, look_for_typed):
            with transaction.atomic():
                lock_pool(seed)
                for candidate, film in _outdated(seed, look_for_typed):
                    point_at(candidate, film)


def _outdated(seed: Seed, look_for_typed: bool) -> list[tuple[Candidate, Card]]:
    candidates = [one for one in seed.candidates.order_by("pk") if look_for_typed or not one.missing]
    keys = film_keys([one.film for one in candidates if not one.missing])
    cards = cards_by_key(list(keys.values()))
    # An id that an import gave is unknown again once that import is undone. The title still finds the film.
    films = [cards.get(keys[one.film]) if one.film in keys else _film_titled(one.label) for one in candidates]
    return [(one, film) for one, film in zip(candidates, films, strict=True) if film and film.id != one.film]


def _film_titled(label: str) -> Card | None:
    try:
        return next(iter(film_cards([find_film(label)])), None)
    except NoSuchFilm:
        return None


def point_at(candidate: Candidate, film: Card) -> None:
    """Make the candidate stand for this film. If the pool has the film already, the two become one."""
    same_film = Candidate.objects.filter(seed=candidate.seed_id, film=film.id).first()
    if same_film is None:
        Candidate.objects.filter(pk=candidate.pk).update(film=film.id, label=film.label, missing=False)
        return
    for judgement in candidate.judgements.all():
        given = {name: True for name in ("proposed", "seen", "picked") if getattr(judgement, name)}
        Judgement.objects.update_or_create(reviewer_id=judgement.reviewer_id, candidate=same_film, defaults=given)
    same_film.pooled |= candidate.pooled
    same_film.added |= candidate.added
    same_film.save(update_fields=["pooled", "added"])
    candidate.delete()
