"""What `rebuilding` runs inside an installation."""

import os
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction
from scipy.sparse import csr_array, csr_matrix, eye_array, vstack

from benchmarks._keys import score
from benchmarks._shared import race
from recex.accounts.models import User
from recex.accounts.tokens import make_token
from recex.catalog.models import Credit, Film, Grade, Link
from similarity.engine.algebra import Opinions
from similarity.engine.snapshot import Snapshot
from similarity.signals.tone.examples import shipped_examples
from similarity.space.rebuild import rebuild
from similarity.space.snapshot import read_snapshot
from similarity.space.store import current_space, ready_spaces
from similarity.space.updating import update
from similarity.web.curation.links import set_link

# RecEx sets OMP_NUM_THREADS to 1 for itself. The peers must not inherit that.
CORES = os.cpu_count() or 1
LINKS_TIMED, LINKS_EDITED = 9, 100


def sizes() -> tuple[int, int]:
    return Film.objects.count(), Grade.objects.count()


def baskets(snapshot: Snapshot) -> csr_matrix:
    """What the peers learn from: each film's links, each reader's likes, and the films of each person and tag."""
    films = len(snapshot)
    rows = [snapshot.links.matrix(films, 2, 1) + eye_array(films), Opinions.of(snapshot.grades, films).likes.T]
    rows += [
        csr_array((np.ones(len(one.film)), (one.person, one.film)), (len(one.keys), films))
        for one in snapshot.credits.values()
    ]
    return csr_matrix(vstack([*rows, snapshot.genres.films.T, snapshot.tags["keywords"].films.T]).astype(np.float32))


def race_with(peer: str, rounds: int) -> dict[str, float]:
    """Median seconds of a cold build and, if one is named, of the peer, in turns."""
    return race({"RecEx": _build_from_nothing} | ({peer: _fitting(peer)} if peer else {}), rounds)


def _build_from_nothing() -> None:
    """A process keeps its fit of tone to the starter's files. `recex rebuild` pays for that, so every round does."""
    shipped_examples.cache_clear()
    rebuild(cold=True)


def time_peer(peer: str) -> dict[str, float]:
    return race({peer: _fitting(peer)}, 1)


def _fitting(peer: str) -> Callable[[], object]:
    """The peer is given its matrix ready, while a build reads the database and writes to it."""
    # Imported here, so that the memory of a build alone does not include it.
    from implicit.cpu.als import AlternatingLeastSquares  # noqa: PLC0415
    from implicit.nearest_neighbours import BM25Recommender  # noqa: PLC0415

    warnings.filterwarnings("ignore", module="implicit")
    matrix = baskets(read_snapshot())
    make = {"ALS": partial(AlternatingLeastSquares, 256, random_state=0), "BM25": partial(BM25Recommender, K=1000)}[
        peer
    ]
    return lambda: make(num_threads=CORES).fit(matrix, show_progress=False)


def plan_edits() -> dict[str, Any]:
    """An editor's token, and films that have links."""
    sources = sorted(set(Link.objects.order_by("pk").values_list("source__public_id", flat=True)[:5000]))
    films = np.random.default_rng(0).choice(sources, LINKS_TIMED, replace=False).tolist()
    return {"token": make_token(User.objects.create_superuser("editor"), "benchmark"), "films": films}


def kilobytes_handed_over() -> tuple[int, int]:
    """The size of the last update, or of the last build if none is left, and that of the whole space."""
    newest = ready_spaces().exclude(base=None).first() or ready_spaces()[0]
    return (newest.size - (newest.base.size if newest.base else 0)) // 1000, newest.size // 1000


def add_film(model_id: str) -> tuple[str, float]:
    """Add a film with the people, genres and plot of another. Return its id and the time."""
    model = Film.objects.get(public_id=model_id)
    with transaction.atomic():
        film = Film.objects.create(public_id="a-new-film", title="A New Film", year=model.year, plot=model.plot)
        film.genres.set(model.genres.all())
        credits = model.credits.values("person_id", "role", "billing")
        Credit.objects.bulk_create(Credit(film=film, **credit) for credit in credits)
    return film.public_id, time.time()


def quality_after_edits(data: str) -> dict[str, dict[str, float]]:
    """Make computed links an editor's own, or remove them, with an update after each."""

    def figures() -> dict[str, float]:
        return {key: score(current_space(), Path(data, "keys", f"{key}.csv")).ap5 for key in ("reddit", "redial")}

    rebuild(cold=True)
    links = list(Link.objects.select_related("source").order_by("pk"))
    for turn, at in enumerate(np.random.default_rng(0).choice(len(links), LINKS_EDITED, replace=False).tolist()):
        other_kind = Link.Kind.CREATIVE if links[at].kind == Link.Kind.CLOSE else Link.Kind.CLOSE
        set_link(
            User.objects.get(username="editor"),
            links[at].source,
            links[at].target_id,
            other_kind if turn % 4 else "",
            None,
        )
        update()
    found = {f"after {LINKS_EDITED} updates": figures()}
    rebuild()
    found["after the rebuild that follows"] = figures()
    rebuild(cold=True)
    return found | {"of a cold build": figures()}
