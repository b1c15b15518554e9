"""Runs inside the installation: makes members with profiles, and prints the requests to time as JSON.

Wherever a request takes a parameter, each of a kind has another value, so no cache of replies could answer it.
"""

import json
from collections.abc import Callable
from random import Random
from urllib.parse import quote

from django.conf import settings
from django.test import Client
from django.utils.http import urlencode

from evaluation import panel
from evaluation.models import Source, Study
from profiles.models import Profile, SavedFilm
from profiles.services import create_profile
from recex.accounts.models import User
from recex.accounts.tokens import make_token
from recex.catalog.cards import film_cards
from recex.catalog.models import Film, Genre, Person
from recex.catalog.shelves.services import create_shelf, replace_films
from similarity.ranking.query import Query
from similarity.web.embeds.models import Embed

REQUESTS = 400
PROFILES = 20
CSRF = "a" * 32
ASKS = ["a slow-burn Korean thriller", "a heist with a twist", "something funny under 90 minutes", "a lonely robot"]

# Each makes one request: a path and, for a POST, a tab and a form.
Kinds = dict[str, Callable[[], str]]


class Site:
    """Fills the installation as a household would, and picks its things at random."""

    def __init__(self) -> None:
        self.random = Random(0)
        films = Film.objects.order_by("-popularity", "pk").values_list("pk", "public_id", "title")
        self.films = list(films[: max(films.count() // 4, 2500)])
        credited = Person.objects.filter(credits__film__in=[pk for pk, _, _ in self.films[:500]])
        self.people = list(credited.values_list("public_id", flat=True))
        self.genres = list(Genre.objects.values_list("name", flat=True))
        self.admin, self.collector = User.objects.create_superuser("bench"), User.objects.create_user("collector")
        self.profiles = [self._profile(self.admin, f"Profile {number}", 10, 5) for number in range(PROFILES)]
        self.large_profile = self._profile(self.collector, "Large", 1000, 200)
        shelf = create_shelf("Discs")
        replace_films(shelf, dict.fromkeys(self._keys(2000), ""))
        self.embed = Embed.objects.create(name="Shop", shelf=shelf)
        self.study = Study.objects.create(name="Panel", source=Source.PANEL)
        panel.add_seeds(self.study, film_cards(self._keys(10)))
        panel.pool_results(self.study, ["explorer", "raw"], 15)
        self.pools = [seed.get_absolute_url() for seed in self.study.seeds.all()]

    def _keys(self, count: int) -> list[int]:
        return [pk for pk, _, _ in self.random.sample(self.films, count)]

    def _profile(self, owner: User, name: str, likes: int, saves: int) -> int:
        chosen = self._keys(likes + saves)
        create_profile(profile := Profile(owner=owner, name=name), Query(tuple(chosen[saves:])))
        SavedFilm.objects.bulk_create(
            SavedFilm(profile=profile, film_id=pk, reason="A reason") for pk in chosen[:saves]
        )
        return profile.pk

    def film(self) -> str:
        return quote(self.random.choice(self.films)[1])

    def person(self) -> str:
        return quote(self.random.choice(self.people))

    def genre(self) -> str:
        return quote(self.random.choice(self.genres))

    def page(self) -> int:
        return self.random.randint(1, 5)

    def likes(self, count: int) -> str:
        return "&".join(f"like={self.film()}" for _ in range(count))

    def typed(self) -> str:
        return quote(self.random.choice(self.films)[2][: self.random.randint(2, 14)])

    def ask(self) -> str:
        return quote(f"{self.random.choice(ASKS)}, since {self.random.randint(1930, 1999)}")

    def profile(self) -> str:
        return f"/profiles/{self.random.choice(self.profiles)}"

    def pair(self) -> str:
        return "&".join(f"profile={pk}" for pk in self.random.sample(self.profiles, 2))

    def sliders(self) -> str:
        weights = {name: str(self.random.randint(1, 9)) for name in ("director", "actors", "genre", "fame")}
        return urlencode({"do": "steer:", "csrfmiddlewaretoken": CSRF, **weights})


def member_pages(site: Site) -> Kinds:
    return {
        "floor": lambda: "/floor",
        "Tonight": lambda: "/",
        "deck": lambda: "/deck?" + "&".join(f"card=like:{site.film()}" for _ in range(10)),
        "profile of 10": site.profile,
        "slider": lambda: f"{site.profile()}\t{site.sliders()}",
        "angles": lambda: f"{site.profile()}?view=angles",
        "preview": lambda: f"{site.profile()}?preview={site.film()}",
        "explore": lambda: f"/explore?{site.likes(3)}",
        "explore a shelf": lambda: f"/explore?{site.likes(3)}&shelf=discs",
        "ask": lambda: f"/explore?ask={site.ask()}",
        "together": lambda: f"/together?{site.pair()}",
        "type-ahead": lambda: f"/suggestions?q={site.typed()}",
        "search": lambda: f"/search?q={site.typed()}",
        "film": lambda: f"/films/{site.film()}",
        "person": lambda: f"/people/{site.person()}",
        "browse": lambda: f"/films?genre={site.genre()}&page={site.page()}",
        "profiles": lambda: "/profiles",
        "a profile's films": lambda: f"{site.profile()}/films",
        "a profile's settings": lambda: f"{site.profile()}/settings",
        "a profile's history": lambda: f"{site.profile()}/history",
        "saved": lambda: f"/saved?page={site.page()}",
        "shelves": lambda: "/shelves",
        "shelf": lambda: "/shelves/discs",
        "account": lambda: "/account",
        "embed": lambda: f"/embed/{site.embed.code}?film={site.film()}",
        "health": lambda: "/healthz",
    }


def staff_pages(site: Site) -> Kinds:
    return {
        "status": lambda: "/staff/status",
        "review queue": lambda: "/staff/review",
        "review a film": lambda: f"/staff/review?film={site.film()}",
        "a film's links": lambda: f"/films/{site.film()}?edit",
        "themed lists": lambda: "/staff/lists",
        "unlinked films": lambda: f"/staff/unlinked?page={site.page()}",
        "duplicates": lambda: "/staff/duplicates",
        "packs": lambda: "/staff/packs",
        "imports": lambda: "/staff/imports",
        "TMDB": lambda: "/staff/tmdb",
        "members": lambda: "/staff/members",
        "lab": lambda: "/staff/lab",
        "lab: a study": site.study.get_absolute_url,
        "lab: a pool": lambda: site.random.choice(site.pools),
        "admin: films": lambda: f"/admin/catalog/film/?p={site.page()}",
        "admin: a film": lambda: f"/admin/catalog/film/{site.random.choice(site.films)[0]}/change/",
        "admin: links": lambda: f"/admin/catalog/link/?p={site.page()}",
        "admin: grades": lambda: "/admin/catalog/grade/",
        "admin: people": lambda: f"/admin/catalog/person/?p={site.page()}",
    }


def endpoints(site: Site) -> Kinds:
    return {
        "API recommendations, 1 film": lambda: f"/api/v1/recommendations?{site.likes(1)}",
        "API recommendations, 10 films": lambda: f"/api/v1/recommendations?{site.likes(10)}",
        "API ask": lambda: f"/api/v1/recommendations?ask={site.ask()}",
        "API search": lambda: f"/api/v1/films?q={site.typed()}",
        "API film": lambda: f"/api/v1/films/{site.film()}",
        "API similar films": lambda: f"/api/v1/films/{site.film()}/similar",
        "API a film's shelves": lambda: f"/api/v1/films/{site.film()}/shelves",
        "API browse": lambda: f"/api/v1/browse?genre={site.genre()}",
        "API genres": lambda: "/api/v1/genres",
        "API keywords": lambda: "/api/v1/keywords",
        "API people": lambda: f"/api/v1/people?q={site.typed()}",
        "API a person's films": lambda: f"/api/v1/people/{site.person()}/films",
        "API similar people": lambda: f"/api/v1/people/{site.person()}/similar",
        "API links": lambda: "/api/v1/links",
        "API profiles": lambda: "/api/v1/profiles",
        "API a profile's recommendations": lambda: f"/api/v1{site.profile()}/recommendations",
        "API a profile's grades": lambda: f"/api/v1{site.profile()}/grades",
        "API saved": lambda: "/api/v1/saved",
    }


def collectors_pages(site: Site) -> Kinds:
    profile = f"/profiles/{site.large_profile}"
    return {
        "Tonight, 1,000 likes": lambda: "/",
        "profile of 1,000": lambda: profile,
        "slider, 1,000 likes": lambda: f"{profile}\t{site.sliders()}",
        "200 saved films by taste": lambda: f"{profile}/saved?sort=taste",
    }


def main() -> None:
    site = Site()
    as_admin = {"Cookie": _cookie(site.admin)}
    groups = [
        (as_admin, member_pages(site)),
        ({"Cookie": _cookie(site.collector)}, collectors_pages(site)),
        ({"Authorization": f"Bearer {make_token(site.admin, 'Benchmark')}"}, endpoints(site)),
        (as_admin, staff_pages(site)),
    ]
    pages = {
        name: (headers, [make() for _ in range(REQUESTS)]) for headers, kinds in groups for name, make in kinds.items()
    }
    print(json.dumps({"pages": pages, "film": site.films[0][1]}))


def _cookie(user: User) -> str:
    (client := Client()).force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}; {settings.CSRF_COOKIE_NAME}={CSRF}"
