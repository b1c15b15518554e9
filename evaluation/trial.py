"""A study's own space and cases. Nothing here is published, so the site's space never changes."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np
from django.db.models import Count, F, Max, Min, Q

from evaluation.cases import (
    Case,
    Histories,
    cases_from_picks,
    cases_from_requests,
    film_label,
    find_dependent_pairs,
    hold_out_grades,
    hold_out_links,
)
from evaluation.inference import DependentPairs, Figures
from evaluation.keys import Pick, Rankings, seeds_of
from evaluation.metrics import DEPTH, FAMOUS, ap5, find_hits
from evaluation.models import Source
from evaluation.options import Options, Refused
from recex.catalog.models import Alias, Film, Grade, Link
from recex.catalog.revisions import current_revision
from recex.console import OnProgress, no_progress
from recex.db.reading import consistent_read
from recex.imports.planning.recovery import import_is_unfinished, settle
from similarity.engine.arrays import Strings
from similarity.engine.linear import entries
from similarity.engine.snapshot import Grades, Snapshot
from similarity.ranking.query import DEFAULT_METHOD
from similarity.ranking.rank import rank
from similarity.sentences.store import with_sentences
from similarity.space.building import build_arrays
from similarity.space.rebuild import site_settings
from similarity.space.snapshot import read_snapshot
from similarity.space.space import Space
from similarity.space.store import adopted_weights


@dataclass
class Trial:
    snapshot: Snapshot
    space: Space
    cases: list[Case]
    options: Options = field(default_factory=Options)
    source: str = Source.KEY
    revision: int = 0
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Whether the catalogue holds the starter's links.
    model_labelled: bool = False
    # How many of the key's queries have no film with enough picks.
    dropped: int = 0
    # The titles of films that reviewers proposed and the catalogue lacks.
    missing: Mapping[str, str] = field(default_factory=dict)
    # A two-phase study's counts for each seed.
    pools: Sequence[Figures] = ()
    # The ids of the most graded films.
    famous: frozenset[str] = frozenset()
    # Whether the cases are requests in words, and not seeds.
    in_words: bool = False

    def __post_init__(self) -> None:
        # A report looks up millions of ids, and a list has them decoded already.
        self.space = copy(self.space)
        self.space.ids = cast(Strings, list(self.snapshot.public_ids))

    @cached_property
    def places(self) -> dict[str, int]:
        return {public_id: at for at, public_id in enumerate(self.snapshot.public_ids)}

    @cached_property
    def skipped(self) -> dict[str, set[str]]:
        """By case, the films that are dropped from every list: its own and, if so asked, those linked to a seed."""
        space, found = self.space, {}
        graph = self.snapshot.links.undirected(len(space))
        for case in self.cases:
            films = space.positions((*case.query.likes, *case.query.dislikes, *case.query.leave_out))
            if self.options.skip_linked:
                films = np.concatenate([films, entries(graph, space.positions(case.query.likes))[1]])
            found[case.name] = {space.ids[film] for film in films.tolist()}
        return found

    def dependent_pairs(self, cases: Iterable[Case] | None = None) -> DependentPairs:
        return find_dependent_pairs(self.source, {case.name: case.relevant for case in cases or self.cases})

    def title(self, film: str) -> str:
        if film in self.places:
            return film_label(self.snapshot, self.places[film])
        return f"{self.missing.get(film, film)}, not in the catalogue"

    def ask(
        self,
        method: str = DEFAULT_METHOD,
        weights: Mapping[str, float] | None = None,
        *,
        space: Space | None = None,
        cases: Iterable[Case] | None = None,
    ) -> Iterable[tuple[str, list[str]]]:
        """Each case's name and list, from the `rank` that serves members."""
        for case in self.cases if cases is None else cases:
            query = replace(case.query, method=method, weights={**case.query.weights, **(weights or {})})
            skipped = self.skipped[case.name]
            # Only the explorer can answer a request that names no film.
            can_answer = query.likes or (method == DEFAULT_METHOD and not case.query.is_blank)
            results = rank(space or self.space, query, DEPTH, explain=False, exact=True) if can_answer else []
            yield case.name, [result.public_id for result in results if result.public_id not in skipped]

    def adopt(self, run: Rankings) -> Rankings:
        """Another system's lists, on the same terms as ours. A case that it does not answer gets an empty one."""
        by_seeds = {seeds_of(query): films for query, films in run.items()}
        run = {name: by_seeds[seeds_of(name)] for name in self.skipped if seeds_of(name) in by_seeds}
        if not run:
            raise Refused(f'The TREC run answers none of this study\'s queries, such as "{self.cases[0].name}".')
        lists = {name: [self.aliases.get(film, film) for film in run.get(name, ())] for name in self.skipped}
        if not any(film in self.places or film in case.relevant for case in self.cases for film in lists[case.name]):
            example = next(films[0] for films in lists.values() if films)
            raise Refused(
                f'The TREC run\'s films, such as "{example[:50]}", are not film ids of this catalogue or key.'
            )
        return {name: [one for one in dict.fromkeys(lists[name]) if one not in self.skipped[name]] for name in lists}

    def precisions(self, rankings: Rankings) -> list[float]:
        """AP5, in the order of the cases."""
        return [ap5(find_hits(rankings[case.name], case.relevant), len(case.relevant)) for case in self.cases]


def prepare(
    source: str,
    options: Options,
    picks: Sequence[Pick] = (),
    progress: OnProgress = no_progress,
    requests: Mapping[str, str] | None = None,
) -> Trial:
    """With `requests`, which are texts by id, those ids are the picks' queries."""
    progress("Building the study's space", 0, 1)
    while True:
        with consistent_read():
            if not import_is_unfinished():
                snapshot = with_sentences(read_snapshot())
                revision, weights = current_revision().number, adopted_weights()
                aliases = dict(Alias.objects.values_list("public_id", "film__public_id"))
                starter = Link.objects.filter(starter=True).exists()
                famous = _most_graded_films()
                histories = _read_histories(snapshot) if source == Source.GRADES else None
                break
        settle()
    if not len(snapshot):
        raise Refused("The catalogue is empty.")

    def current_id(film: str) -> str:
        return str(aliases.get(film, film))

    if histories:
        snapshot, cases = hold_out_grades(snapshot, histories, options)
    elif source == Source.LINKS:
        # The links that remain are known, and would crowd out the ones to be found.
        options = replace(options, skip_linked=True)
        snapshot, cases = hold_out_links(snapshot, options)
    elif not requests:
        cases = cases_from_picks(snapshot, picks, options.min_reviewers, current_id)
    space = Space(build_arrays(snapshot, options.config, site_settings())).tuned(weights)
    if requests:
        cases = cases_from_requests(space, requests, picks, options.min_reviewers, current_id)
    progress("Building the study's space", 1, 1)
    dropped = len({pick.seeds for pick in picks} - {case.name for case in cases})
    return Trial(
        snapshot,
        space,
        cases,
        options,
        source,
        revision,
        aliases,
        starter,
        dropped,
        famous=famous,
        in_words=bool(requests),
    )


def _most_graded_films() -> frozenset[str]:
    """By all imported grades, held out or not. Of two films with as many grades, the one graded first comes first."""
    counts = Grade.objects.values("film").annotate(count=Count("pk"), first=Min("pk")).order_by("-count", "first")
    keys = [row["film"] for row in counts[:FAMOUS]]
    return frozenset(Film.objects.filter(pk__in=keys).values_list("public_id", flat=True))


def _read_histories(snapshot: Snapshot) -> Histories:
    """Of the catalogue's own readers. Members' shared grades take no part."""
    rows = Grade.objects.order_by("reader_id", "time", "pk").annotate(timed=Q(time__isnull=False))
    spans = Grade.objects.values("reader_id").annotate(first=Min("time"), last=Max("time"))
    spread = list(spans.filter(first__lt=F("last")).values_list("reader_id", flat=True))
    columns = rows.values_list("reader_id", "film_id", "value", "rating", "timed").iterator(100_000)
    types = [("reader", "i8"), ("film", "i8"), ("value", "i8"), ("rating", "f8"), ("timed", "bool")]
    table = np.fromiter(columns, types)
    reader, film, value, rating, timed = (table[name] for name, _ in types)
    grades = Grades(np.unique(reader, return_inverse=True)[1], np.searchsorted(snapshot.keys, film), value)
    return Histories(grades, rating, timed & np.isin(reader, spread))
