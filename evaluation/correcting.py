"""The staff's corrections to a two-phase study: its seeds, and the films in their pools."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from evaluation import panel
from evaluation.following import follow_catalogue, lock_pool, point_at
from evaluation.models import Candidate, Seed
from evaluation.options import Refused
from recex.catalog.cards import Card, film_cards
from recex.catalog.queries import film_keys
from recex.catalog.search import NoSuchFilm, find_film


def pool_with_counts(seed: Seed) -> QuerySet[Candidate]:
    """Each film of the pool with how many reviewers proposed, saw and picked it. Typed titles come first."""
    follow_catalogue([seed], look_for_typed=True)
    counted = seed.candidates.annotate(
        proposed=Count("judgements", Q(judgements__proposed=True)),
        seen=Count("judgements", Q(judgements__seen=True)),
        picked=Count("judgements", Q(judgements__picked=True)),
    )
    return counted.order_by("-missing", "-picked", "-proposed", "label")


def add_candidate(seed: Seed, name: str) -> str:
    """Each of these functions returns a sentence that says what it did."""
    film = _candidate_named(seed, name)
    follow_catalogue([seed], look_for_typed=True)
    with transaction.atomic():
        lock_pool(seed)
        seed.candidates.update_or_create(film=film.id, defaults={"label": film.label, "added": True})
    return f"{film.label} is in the pool."


def correct_candidate(seed: Seed, candidate_id: int, name: str) -> str:
    """Its judgements pass to the named film. If the pool has that film already, the two become one."""
    film = _candidate_named(seed, name)
    follow_catalogue([seed])
    with transaction.atomic():
        lock_pool(seed)
        candidate = _in_pool(seed, candidate_id)
        if candidate.film != film.id:
            point_at(candidate, film)
    return f"{candidate.label} now counts as {film.label}."


@transaction.atomic
def remove_candidate(seed: Seed, candidate_id: int) -> str:
    lock_pool(seed)
    candidate = _in_pool(seed, candidate_id)
    candidate.delete()
    return f"{candidate.label} has left the pool, with its judgements."


def correct_seed(seed: Seed, name: str) -> str:
    """The pool and its judgements stay."""
    film = _film_named(name)
    follow_catalogue([seed])
    with transaction.atomic():
        lock_pool(seed)
        if film.pk in panel.seed_keys(seed.study.seeds.exclude(pk=seed.pk)):
            raise Refused(f"{film.label} is a seed of this study already.")
        if seed.candidates.filter(film=film.id).exists():
            raise Refused(f"{film.label} is in this seed's pool. Remove it from there first.")
        Seed.objects.filter(pk=seed.pk).update(film=film.id, label=film.label)
    return f"The seed is now {film.label}."


@transaction.atomic
def remove_seed(seed: Seed) -> str:
    lock_pool(seed)
    if not seed.study.seeds.exclude(pk=seed.pk).exists():
        raise Refused("A study needs a seed. Add another first, or delete the study.")
    seed.delete()
    return f"The seed {seed.label} is removed, with its pool."


def _in_pool(seed: Seed, candidate_id: int) -> Candidate:
    candidate = seed.candidates.filter(pk=candidate_id).first()
    if candidate is None:
        raise Refused("That film is no longer in the pool.")
    return candidate


def _candidate_named(seed: Seed, name: str) -> Card:
    film = _film_named(name)
    if film.pk in film_keys([seed.film]).values():
        raise Refused("That is the seed itself.")
    return film


def _film_named(name: str) -> Card:
    if not name.strip():
        raise Refused('Give a title, "Title (year)" or an id.')
    try:
        return film_cards([find_film(name[: panel.MAX_TITLE])])[0]
    except NoSuchFilm as error:
        raise Refused(str(error)) from None
