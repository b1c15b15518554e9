"""Runs inside an installation for `benchmarks.shortlist`, and prints its figures as JSON."""

import json
import os
import re
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from django.conf import settings
from django.test import Client
from django.utils.http import urlencode
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from evaluation.keys import read_key
from evaluation.metrics import DEPTH, ap5, find_hits
from profiles.models import Profile
from profiles.services import create_profile
from recex.accounts.models import User
from recex.accounts.tokens import make_token
from recex.catalog.models import Film
from recex.catalog.shelves.choices import ShelfMask
from similarity.asking.requests import ask
from similarity.engine.arrays import Array
from similarity.engine.linear import row_counts
from similarity.engine.signal import MOODS
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.space.rebuild import rebuild
from similarity.space.space import Space
from similarity.space.store import current_space

PAGE, REQUESTS, PROFILES, WARM_UP = 24, 60, 8, 5
FACTORS, ROUNDS = 256, 3
# A key is thinned so that its exact lists score no more than this many films between them.
MOST_SCORED = 100_000_000
WORDED = (
    *("a heist with a twist", "romantic comedy", "slow-burn Korean thriller", "no horror", "something from the 70s"),
    *("I enjoy westerns", "time travel", "under 100 minutes and funny", "a hidden gem", "with Tom Hanks"),
    *("a lonely man finds a friend", "French, nothing sad"),
)
# How `benchmarks._enlarged` ends the id of a copy.
COPY = re.compile(r"-c\d+$")


def main(data: str, parts: Sequence[str]) -> None:
    # This does nothing unless the data folder was made by an older version.
    rebuild()
    space = current_space()
    figures: dict[str, Any] = {"films": len(space)}
    if "costs" in parts:
        figures["requests"] = dict(requests_to_time(space))
    if "peer" in parts and space.settings.shortlist.is_for(len(space)):
        figures["peer"] = dict(against_implicit(space))
    if "losses" in parts and space.settings.shortlist.is_for(len(space)):
        figures["losses"] = dict(losses(space, Path(data)))
    print(json.dumps(figures))


def draw_likes(space: Space, likes: int, count: int) -> list[Array]:
    """Films are drawn as people like them: by their numbers of imported likes, with a small chance for every film."""
    assert space.grades
    chances = row_counts(space.grades.imported.likes) + 0.01
    rng, chances = np.random.default_rng(likes), chances / chances.sum()
    return [np.sort(rng.choice(len(space), likes, replace=False, p=chances)) for _ in range(count)]


def draw_queries(space: Space, likes: int, count: int) -> list[Query]:
    return [Query(tuple(space.keys[films].tolist())) for films in draw_likes(space, likes, count)]


def draw_shelf(space: Space, films: int) -> Array:
    """A mask by the films' keys."""
    mask = np.zeros(space.keys[-1] + 2, bool)
    mask[space.keys[draw_likes(space, films, 1)[0]]] = True
    return mask


def milliseconds(calls: Sequence[Callable[[], object]]) -> float:
    """The median. The first few calls are not counted, since they make indexes."""
    times = []
    for call in calls:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return 1000 * median(times[WARM_UP:])


def requests_to_time(space: Space) -> Iterator[tuple[str, tuple[dict[str, str], list[str]]]]:
    """By name, the headers and the addresses, each with other films."""
    member, browser = User.objects.create_user("bench"), Client()
    as_program = {"Authorization": f"Bearer {make_token(member, 'Benchmark')}"}
    browser.force_login(member)
    kinds: list[tuple[str, int, dict[str, Any]]] = [
        ("1 like", 1, {}),
        ("10 likes", 10, {}),
        ("1 like, before 1980", 1, {"year_to": 1979}),
        ("1 like, a slider and a mood", 1, {"director": 8, "mood": "lighter"}),
        ("1 like, and words", 1, {"want": "a heist with a twist"}),
        ("1 like, 1,000 results", 1, {"n": 1000}),
    ]
    for name, likes, more in kinds:
        drawn = draw_likes(space, likes, REQUESTS // 4 if "n" in more else REQUESTS)
        parameters = [urlencode({"like": [space.ids[film] for film in films]} | more, doseq=True) for films in drawn]
        yield f"API recommendations, {name}", (as_program, [f"/api/v1/recommendations?{one}" for one in parameters])
    profiles = [Profile(owner=member, name=f"Profile {number}") for number in range(PROFILES)]
    for profile, query in zip(profiles, draw_queries(space, 1000, PROFILES), strict=True):
        create_profile(profile, query)
    signed_in = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={browser.session.session_key}"}
    yield "The page of a profile of 1,000 films", (signed_in, [f"/profiles/{one.pk}" for one in profiles] * 3)


def against_implicit(space: Space) -> Iterator[tuple[str, tuple[float, float]]]:
    """By the clock, in turns. The peer is timed with BLAS on one core, as it advises, and on all, and its best counts.

    Its factors are random, since what it has learnt does not change how long `recommend` takes.
    """
    warnings.filterwarnings("ignore", module="implicit")
    cores = os.cpu_count() or 1
    model = AlternatingLeastSquares(FACTORS, num_threads=cores)
    model.item_factors = np.random.default_rng(0).standard_normal((len(space), FACTORS), np.float32)
    for likes in (1, 10):
        drawn = draw_likes(space, likes, REQUESTS // 2)
        users = [csr_matrix((np.ones(likes, np.float32), films, [0, likes]), (1, len(space))) for films in drawn]
        own = [partial(rank, space, query, PAGE) for query in draw_queries(space, likes, len(drawn))]
        peer = [partial(model.recommend, 0, user, N=PAGE, recalculate_user=True) for user in users]
        own_times, peer_times = [], []
        for _ in range(ROUNDS):
            own_times.append(milliseconds(own))
            for threads in (cores, 1):
                with threadpool_limits(threads, "blas"):
                    peer_times.append(milliseconds(peer))
        yield f"Ranking with reasons, {likes} liked", (min(own_times), min(peer_times))


def losses(space: Space, data: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    # The keys mean something only for the real films and their copies. Made-up films may have the same ids.
    is_enlarged = any(map(COPY.search, space.ids))
    for name in ("reddit", "redial") if is_enlarged else ():
        if cases := key_cases(space, data / "keys" / f"{name}.csv"):
            pairs = [both_lists(space, query, DEPTH) for query, _ in cases]
            precisions = [
                fmean(precision(space, films, *case) for films, case in zip(lists, cases, strict=True))
                for lists in zip(*pairs, strict=True)
            ]
            yield f"{len(cases)} queries of the key {name}", {"kept": share_kept(pairs), "ap5": precisions}
    kinds = {f"{likes:,} liked": draw_queries(space, likes, count) for likes, count in ((1, 40), (10, 20), (1000, 8))}
    few, others = draw_queries(space, 1, 6) + draw_queries(space, 2, 6), draw_queries(space, 3, 12)
    sliders = {f"{name}={at}": {"weights": {name: at}} for name in space.signals for at in (0, 7, 10)}
    steering: dict[str, dict[str, Any]] = sliders | {f"mood={mood}": {"moods": (mood,)} for mood in MOODS}
    steering["before 1980"] = {"filters": Filters(year_to=1979)}
    kinds |= {f"1 or 2 liked, {name}": [replace(one, **more) for one in few] for name, more in steering.items()}
    for aspect in sorted({signal.aspect.name for signal in space.signals.values() if signal.aspect}):
        kinds[f"Liked for: {aspect}"] = [replace(one, why={one.likes[0]: (aspect,)}) for one in few]
    kinds["A mood alone"] = [Query(moods=(mood,)) for mood in MOODS]
    kinds["Two people"] = [replace(one, companions=(other,)) for one, other in zip(few, others, strict=True)]
    kinds["Two people and a mood"] = [replace(one, moods=("lighter",)) for one in kinds["Two people"]]
    if is_enlarged:
        kinds["A request alone"] = [ask(space, text).query for text in WORDED]
        kinds["A request, 1 or 2 liked"] = [ask(space, text, one).query for text, one in zip(WORDED, few, strict=True)]
        for films in (2_900, 20_000):
            shelf = ShelfMask(required=((draw_shelf(space, films),),))
            kinds[f"A request, a shelf of {films:,}"] = [
                replace(one, shelf_mask=shelf) for one in kinds["A request alone"]
            ]
    for name, queries in kinds.items():
        yield name, {"kept": share_kept([both_lists(space, query, PAGE) for query in queries])}


def key_cases(space: Space, path: Path) -> list[tuple[Query, frozenset[str]]]:
    """Each query whose films the catalogue has, with its answers."""
    answers = defaultdict(set)
    for pick in read_key(path.name, path.read_bytes()):
        answers[pick.seeds].add(pick.film)
    seeds = {seed for name in answers for seed in name.split("+")}
    keys = dict(Film.objects.filter(public_id__in=seeds).values_list("public_id", "pk"))
    cases = [
        (Query(tuple(keys[seed] for seed in name.split("+"))), frozenset(films))
        for name, films in answers.items()
        if keys.keys() >= set(name.split("+"))
    ]
    return cases[:: 1 + len(cases) * len(space) // MOST_SCORED]


def precision(space: Space, films: Sequence[str], query: Query, answers: frozenset[str]) -> float:
    """AP5, where a film's copies count as the film itself. Otherwise they would crowd out the answers in any list."""
    seeds = {space.ids[film] for film in space.positions(query.likes)}
    originals = dict.fromkeys(COPY.sub("", film) for film in films)
    return ap5(find_hits([film for film in originals if film not in seeds], answers), len(answers))


def both_lists(space: Space, query: Query, n: int) -> tuple[list[str], ...]:
    """The ids from the shortlist, and from the exact ranking."""
    lists = (rank(space, query, n, explain=False, exact=exact) for exact in (False, True))
    return tuple([result.public_id for result in results] for results in lists)


def share_kept(pairs: Sequence[tuple[list[str], ...]]) -> float:
    return fmean(len(set(own[:PAGE]) & set(exact[:PAGE])) / len(exact[:PAGE]) for own, exact in pairs if exact)
