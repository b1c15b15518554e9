import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.exceptions import BadRequest
from django.core.management.base import CommandError
from django.utils.datastructures import MultiValueDict
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from profiles.history.management.reading import add_reading_options, read_history
from profiles.history.ranking import history_query
from profiles.models import Profile
from profiles.queries import profile_query
from recex.catalog.attributes import FILTERS
from recex.catalog.attributes.filters import NumberFilter
from recex.catalog.models import Film
from recex.catalog.queries import film_keys
from recex.catalog.search import NoSuchFilm, find_film
from recex.catalog.shelves.viewers import viewing_as
from recex.catalog.text import made_id, tidy
from recex.console import say
from recex.imports.formats.files import decode
from recex.imports.formats.records import Unreadable
from recex.imports.management.base import CatalogueCommand
from recex.imports.planning.recovery import import_is_running, settle
from similarity.asking.chips import chips_to_drop, understood_chips
from similarity.asking.combining import in_taste_of, refined
from similarity.asking.files import read_requests
from similarity.asking.replies import answer_as_json
from similarity.asking.requests import ask
from similarity.engine.signal import MOODS
from similarity.ranking.filtering import with_shelves
from similarity.ranking.parameters import DEFAULT_RESULTS, check_length, read_query
from similarity.ranking.query import DEFAULT_METHOD, Query
from similarity.ranking.rank import methods, rank
from similarity.ranking.recommendations import recommend
from similarity.ranking.trec import trec_lines
from similarity.ranking.wishes import ATTITUDES
from similarity.results import results_as_json
from similarity.signals.registry import aspects, installed
from similarity.space.rebuild import must_build_first
from similarity.space.store import current_space

# The id, in a TREC run, of a query that has neither an id nor a liked film.
UNNAMED = "request"

Queries = dict[str, Query]


class Command(CatalogueCommand):
    help = 'Print recommendations. FILM is an id, a title or "Title (year)".'

    def add_arguments(self, parser: ArgumentParser) -> None:
        films: dict[str, Any] = {"action": "extend", "nargs": "+", "default": [], "metavar": "FILM"}
        seeds = parser.add_mutually_exclusive_group()
        seeds.add_argument("--like", **films)
        seeds.add_argument("--queries", type=Path, metavar="FILE", help="one query a line: film ids joined by +")
        seeds.add_argument("--history", type=Path, metavar="FILE", help="a person's export; nothing is stored")
        seeds.add_argument("--profile", type=int, metavar="ID", help="a member's profile, by the number in its address")
        requests = parser.add_mutually_exclusive_group()
        requests.add_argument("--ask", metavar="TEXT", help='a request in English, such as "like Fargo but funnier"')
        requests.add_argument("--asks", type=Path, metavar="FILE", help="one request a line: an id, a tab, the text")
        parser.add_argument("--dislike", **films)
        parser.add_argument("--skip", help="films to leave out", **films)
        parser.add_argument("--method", choices=methods(), default=DEFAULT_METHOD)
        many: dict[str, Any] = {"action": "append", "default": []}
        reasons = ", ".join(aspect.name for aspect in aspects())
        parser.add_argument("--why", metavar="FILM:REASON", help=f"why a film is liked: {reasons}", **many)
        parser.add_argument("--weight", metavar="NAME=W", help=f"0 to 10, for {', '.join(installed())}", **many)
        parser.add_argument("--mood", choices=MOODS, help="tilts the list; it can be repeated", **many)
        for attitude in ATTITUDES:
            parser.add_argument(f"--{attitude}", metavar="WISH", help="words, or a wish such as genre:Comedy", **many)
        parser.add_argument("--table", help="the readers' algebra: 4, 5, or four numbers")
        for one in FILTERS:
            option, metavar = one.parameter.replace("_", "-"), "N" if isinstance(one, NumberFilter) else "NAME"
            parser.add_argument(f"--{option}", metavar=metavar, help=one.meaning, **many)
        parser.add_argument("-n", type=int, default=DEFAULT_RESULTS, help="how many films for each query")
        parser.add_argument("--format", choices=["table", "json", "trec"], default="table")
        add_reading_options(parser)

    def handle(self, *args: Any, n: int, **options: Any) -> None:
        profile = None if options["profile"] is None else find_profile(options["profile"])
        # A profile's filters may name its owner's shelves.
        with viewing_as(profile.owner_id if profile else None):
            self.print_recommendations(n, options | {"profile": profile})

    def print_recommendations(self, n: int, options: dict[str, Any]) -> None:
        if n < 1:
            raise CommandError("-n must be at least 1.")
        if not import_is_running():
            settle()
        if not Film.objects.exists():
            raise CommandError("The catalogue is empty. `recex import` fills it; `recex serve` loads a starter.")
        try:
            queries, requests = asked_queries(options), asked_requests(options)
        except (BadRequest, NoSuchFilm, Unreadable) as error:
            raise CommandError(error) from None
        if must_build_first():
            self.update_space()
        is_batch = bool(options["queries"] or options["asks"])
        if requests:
            self.answer_requests(requests, queries, n, options, is_batch)
        elif options["format"] == "trec":
            for text in trec_run(queries, n):
                self.stdout.write(text, ending="")
        elif options["format"] == "json":
            for name, query in queries.items():
                reply = {"results": results_as_json(recommend(query, n))}
                self.stdout.write(json.dumps({"query": name, **reply} if is_batch else reply))
        else:
            self.print_tables(queries, n, titled=is_batch)

    def answer_requests(
        self, requests: dict[str, str], queries: Queries, n: int, options: dict[str, Any], is_batch: bool
    ) -> None:
        """A history or a profile is the taste in which requests are answered. Otherwise they add to the query."""
        space, (given,) = current_space(), queries.values()
        is_taste = options["history"] or options["profile"]
        profile, own = (given, Query(method=given.method, table=given.table)) if is_taste else (None, given)
        for name, text in requests.items():
            if options["format"] == "json":
                reply = answer_as_json(space, text, own, profile, n)
                self.stdout.write(json.dumps({"query": name, **reply} if is_batch else reply))
                continue
            answer = ask(space, text, own, profile)
            ranked = {name: in_taste_of(space, profile, answer.query)}
            if options["format"] == "trec":
                self.stdout.write("".join(trec_run(ranked, n)), ending="")
                continue
            labels = "; ".join(chip.label for chip in understood_chips(answer.understood))
            self.stdout.write("\n".join([f"Understood: {labels or 'nothing'}", *answer.notes]))
            if not self.print_tables(ranked, n, titled=is_batch):
                for loosening in chips_to_drop(space, answer.query, profile):
                    say(f"Films that fit without {loosening.labels}: {loosening.films:,}.")

    def print_tables(self, queries: Queries, n: int, titled: bool) -> bool:
        """Return whether any film was found."""
        has_found = False
        console = Console(file=self.stdout._out, width=None if self.stdout.isatty() else 200)
        for name, query in queries.items():
            columns = Column("#", justify="right"), "Film", Column("Score", justify="right"), "Why", "Id"
            table = Table(*columns, title=Text(name) if titled else None, title_justify="left", box=None)
            for place, found in enumerate(recommend(query, n), 1):
                cells = str(place), found.film.label, f"{found.result.score:.3f}", found.result.reason, found.film.id
                table.add_row(*map(Text, cells))
            if table.rows:
                console.print(table)
                has_found = True
            else:
                say(f"The method {query.method} finds nothing for {name}.")
        return has_found


def find_profile(key: int) -> Profile:
    profile = Profile.objects.filter(pk=key).first()
    if profile is None:
        raise CommandError(f"No profile has the number {key}.")
    return profile


def asked_requests(options: dict[str, Any]) -> dict[str, str]:
    if options["queries"] and (options["ask"] or options["asks"]):
        raise BadRequest("--queries cannot be combined with --ask or --asks.")
    if options["asks"]:
        return read_requests(options["asks"])
    check_length(options["ask"] or "")
    return {UNNAMED: options["ask"]} if options["ask"] else {}


def asked_queries(options: dict[str, Any]) -> Queries:
    if options["history"]:
        return {made_id(options["history"].stem): read_history_query(options)}
    base = read_options(options)
    if profile := options["profile"]:
        query = replace(refined(profile_query(profile), base), method=base.method, table=base.table)
        return {f"profile-{profile.pk}": query}
    if options["queries"]:
        return {name: replace(base, likes=likes) for name, likes in read_queries(options["queries"]).items()}
    if base.is_blank and not (options["asks"] or (options["ask"] or "").strip()):
        raise BadRequest("Say what to look for, with --like, --ask, --asks, --queries, --history, --mood or a filter.")
    return {query_name(base): base}


def read_history_query(options: dict[str, Any]) -> Query:
    """The history's query with the other options added. A film named by `--dislike` is no longer liked."""
    reading = read_history(options["history"], options)
    history, unmatched = history_query(reading.rows.values())
    if unmatched:
        say(f"Titles that match no single film: {len(unmatched):,}. `recex history FILE` lists them.")
    disliked = set(map(find_film, options["dislike"]))
    likes = tuple(film for film in history.likes if film not in disliked)
    if not likes:
        raise BadRequest(
            f"{options['history'].name} likes no film of the catalogue. To count its films, pass --as liked."
        )
    # `--why` is only accepted for a film that is also given as liked.
    explained = [value.rpartition(":")[0] for value in options["why"]]
    given = read_options(options | {"like": [name for name in explained if name and find_film(name) in likes]})
    return replace(
        given,
        likes=likes,
        dislikes=tuple(dict.fromkeys(given.dislikes + history.dislikes)),
        leave_out=given.leave_out + history.leave_out,
        strengths={film: strength for film, strength in history.strengths.items() if film not in disliked},
    )


def read_options(options: dict[str, Any]) -> Query:
    lists = ("like", "dislike", "skip", "why", "mood", *ATTITUDES, *(one.parameter for one in FILTERS))
    parameters = MultiValueDict({name: options[name] for name in lists})
    parameters.update({name: options[name] for name in ("method", "table") if options[name]})
    for weight in options["weight"]:
        name, _, value = weight.partition("=")
        if name not in installed() or not value:
            raise BadRequest(f"--weight takes NAME=W, where NAME is one of: {', '.join(installed())}.")
        parameters[name] = value
    return read_query(parameters, lambda names: {name: find_film(name) for name in names}, most=sys.maxsize)[0]


def query_name(query: Query) -> str:
    ids = dict(Film.objects.filter(pk__in=query.likes).values_list("pk", "public_id"))
    return "+".join(ids[key] for key in query.likes) or UNNAMED


def read_queries(path: Path) -> dict[str, tuple[int, ...]]:
    queries = {}
    for number, line in enumerate(decode(path.name, path.read_bytes()).splitlines(), 1):
        if ids := [one for one in map(tidy, line.split("+")) if one]:
            keys = film_keys(ids)
            if unknown := [one for one in ids if one not in keys]:
                raise NoSuchFilm(f'{path.name}, line {number}: no film has the id "{unknown[0][:100]}".')
            queries["+".join(ids)] = tuple(keys[one] for one in ids)
    if not queries:
        raise Unreadable(f"{path.name} holds no query.")
    return queries


def trec_run(queries: Queries, n: int) -> Iterator[str]:
    space = current_space()
    for name, query in queries.items():
        yield trec_lines(
            name, [result.public_id for result in rank(space, with_shelves(query), n, explain=False)], query.method
        )
