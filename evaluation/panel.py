"""The paper's two phases: reviewers propose candidates for each seed, then pick the best of the pool."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from evaluation.following import follow_catalogue, lock_pool
from evaluation.keys import Pick
from evaluation.models import Candidate, Judgement, Phase, Reviewer, Seed, Study
from evaluation.options import Refused
from recex.catalog.cards import Card, film_cards
from recex.catalog.queries import film_keys
from recex.catalog.search import NoSuchFilm, SeveralFilms, find_film
from recex.catalog.text import made_id, split_year, tidy
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space.store import NoSpace, current_space

MAX_SEEDS = 100
MAX_REVIEWERS = 2000
MAX_PROPOSALS = 60
MAX_TITLE = 200
FEWEST_PICKS, MOST_PICKS = 10, 15
# Candidates that no method, reviewer or member of staff stands behind.
UNCLAIMED = Q(pooled=False, added=False, judgements=None)
POOL_COUNTS = {
    "size": Count("candidates", distinct=True),
    "lacking": Count("candidates", Q(candidates__missing=True), distinct=True),
    "from_methods": Count("candidates", Q(candidates__pooled=True), distinct=True),
    "proposers": Count("candidates__judgements__reviewer", Q(candidates__judgements__proposed=True), distinct=True),
    "pickers": Count("candidates__judgements__reviewer", Q(candidates__judgements__picked=True), distinct=True),
    "seen": Count("candidates__judgements", Q(candidates__judgements__seen=True)),
    "picked": Count("candidates__judgements", Q(candidates__judgements__picked=True)),
}


class Ballot(NamedTuple):
    """The ticked boxes of one reviewer's form for one seed, by the codes of `shuffled_pool`."""

    seen: set[str]
    picked: set[str]


def add_seeds(study: Study, films: Iterable[Card]) -> None:
    """A film that is a seed already, under whichever of its ids, is passed over."""
    present = seed_keys(study.seeds.all())
    new = {one.pk: Seed(study=study, film=one.id, label=one.label) for one in films if one.pk not in present}
    if study.seeds.count() + len(new) > MAX_SEEDS:
        raise Refused(f"A study has at most {MAX_SEEDS} seeds.")
    Seed.objects.bulk_create(new.values(), ignore_conflicts=True)


def seed_keys(seeds: Iterable[Seed]) -> set[int]:
    return set(film_keys([seed.film for seed in seeds]).values())


def pools(study: Study) -> QuerySet[Seed]:
    return study.seeds.annotate(**POOL_COUNTS).order_by("pk")


def pool_results(study: Study, methods: Iterable[str], n: int) -> None:
    """Add each method's top n to every pool, so that a good film is not lost because no reviewer thought of it."""
    try:
        space = current_space()
    except NoSpace:
        raise Refused("The similarity space has not been built yet.") from None
    seeds = list(study.seeds.all())
    follow_catalogue(seeds, look_for_typed=True)
    keys = film_keys([seed.film for seed in seeds])
    rows = []
    for seed in (seed for seed in seeds if seed.film in keys):
        lists = (
            rank(space, Query((keys[seed.film],), method=method), n, explain=False, exact=True) for method in methods
        )
        cards = film_cards(list({result.key for results in lists for result in results}))
        rows += [Candidate(seed=seed, film=card.id, label=card.label, pooled=True) for card in cards]
    Candidate.objects.bulk_create(rows, update_conflicts=True, update_fields=["pooled"], unique_fields=["seed", "film"])


def set_phase(study: Study, phase: str) -> None:
    if phase == Phase.PICK and not Candidate.objects.filter(seed__study=study).exists():
        raise Refused("Every pool is empty. Wait for proposals, or add the methods' top results.")
    follow_catalogue(study.seeds.all(), look_for_typed=True)
    Study.objects.filter(pk=study.pk).update(phase=phase)


def join(study: Study) -> Reviewer:
    if study.reviewers.count() >= MAX_REVIEWERS:
        raise Refused(f"This study has its {MAX_REVIEWERS:,} reviewers.")
    return study.reviewers.create()


@transaction.atomic
def dismiss(study: Study, reviewer_id: int) -> None:
    """Remove a reviewer with their judgements, and the films that only they had judged."""
    for seed in Seed.objects.filter(study=study).order_by("pk"):
        lock_pool(seed)
    study.reviewers.filter(pk=reviewer_id).delete()
    Candidate.objects.filter(UNCLAIMED, seed__study=study).delete()


def propose(reviewer: Reviewer, seed: Seed, name: str) -> Candidate:
    """`name` is an id or a title. One that fits no film of the catalogue is kept as typed."""
    name = tidy(name)
    if not 0 < len(name) <= MAX_TITLE:
        raise Refused(f"Give a title of up to {MAX_TITLE} characters.")
    card = _find(name)
    # The made-up id cannot be a real film's, since none of those holds a slash.
    film, label = (card.id, card.label) if card else (f"missing/{made_id(*split_year(name))}", name)
    if card and card.pk in film_keys([seed.film]).values():
        raise Refused("That is the seed itself.")
    follow_catalogue([seed], look_for_typed=True)
    with transaction.atomic():
        lock_pool(seed)
        if reviewer.judgements.filter(candidate__seed=seed, proposed=True).count() >= MAX_PROPOSALS:
            raise Refused(f"A list holds at most {MAX_PROPOSALS} films. Remove one first.")
        candidate, _ = seed.candidates.get_or_create(film=film, defaults={"label": label, "missing": not card})
        reviewer.judgements.update_or_create(candidate=candidate, defaults={"proposed": True})
    return candidate


@transaction.atomic
def withdraw(reviewer: Reviewer, seed: Seed, film: str) -> None:
    lock_pool(seed)
    own = reviewer.judgements.filter(candidate__seed=seed, candidate__film=film)
    own.update(proposed=False)
    own.filter(seen=False, picked=False).delete()
    seed.candidates.filter(UNCLAIMED, film=film).delete()


def shuffled_pool(reviewer: Reviewer, seed: Seed) -> dict[str, Candidate]:
    """The pool in an order of this reviewer's own, under codes that do not tell where a film came from."""
    pool = {sha256(f"{reviewer.token} {one.pk}".encode()).hexdigest()[:16]: one for one in seed.candidates.all()}
    return dict(sorted(pool.items()))


def saved_ballot(reviewer: Reviewer, seed: Seed, pool: Mapping[str, Candidate]) -> Ballot:
    codes = {candidate.pk: code for code, candidate in pool.items()}
    judgements = [one for one in reviewer.judgements.filter(candidate__seed=seed) if one.candidate_id in codes]
    return Ballot(
        seen={codes[one.candidate_id] for one in judgements if one.seen},
        picked={codes[one.candidate_id] for one in judgements if one.picked},
    )


@transaction.atomic
def judge(reviewer: Reviewer, seed: Seed, before: Ballot, after: Ballot) -> None:
    """Save the boxes that the reviewer has changed on one page.

    The other boxes stay as they are stored, so a page left open cannot undo what was done on another device.
    """
    lock_pool(seed)
    pool = shuffled_pool(reviewer, seed)
    for column, was_ticked, is_ticked in zip(Ballot._fields, before, after, strict=True):
        for code in sorted(was_ticked ^ is_ticked):
            if code not in pool:
                raise Refused("Not saved: this list has changed since you opened it. Reload the page.")
            reviewer.judgements.update_or_create(candidate=pool[code], defaults={column: code in is_ticked})
    reviewer.judgements.filter(candidate__seed=seed, proposed=False, seen=False, picked=False).delete()
    count = pick_count(reviewer, seed)
    if count > MOST_PICKS:
        raise Refused(f"Not saved: you have picked {count} films. Pick at most {MOST_PICKS}.")


def pick_count(reviewer: Reviewer, seed: Seed) -> int:
    return reviewer.judgements.filter(candidate__seed=seed, picked=True).count()


def read_picks(study: Study) -> tuple[list[Pick], dict[str, str]]:
    """The key's rows, and the titles of its films by id."""
    picked = Judgement.objects.filter(reviewer__study=study, picked=True).select_related("candidate__seed")
    rows = list(picked.order_by("candidate__seed", "pk"))
    picks = [Pick(row.candidate.seed.film, str(row.reviewer_id), row.candidate.film) for row in rows]
    return picks, {row.candidate.film: row.candidate.label for row in rows}


def _find(name: str) -> Card | None:
    try:
        return next(iter(film_cards([find_film(name)])), None)
    except SeveralFilms as error:
        raise Refused(str(error)) from None
    except NoSuchFilm:
        return None
