"""`shelf` and `not_shelf` on every page and endpoint, the site's default and limit, and the privacy of members."""

import pytest
from django.core.management import CommandError

from profiles.models import Offer
from profiles.views import packs as pack_views
from recex.accounts.tokens import make_token
from recex.catalog import queries
from recex.catalog.cards import film_cards
from recex.catalog.models import Film
from recex.catalog.shelves.models import Shelf
from recex.catalog.shelves.services import replace_films
from recex.catalog.shelves.viewers import viewing_as
from similarity.packs.queries import Pack
from similarity.ranking.filters import Filters
from similarity.ranking.query import Query
from similarity.ranking.rank import rank
from similarity.ranking.recommendations import recommend
from similarity.space.store import current_space
from tests.helpers import command, key
from tests.recex.catalog.shelves.helpers import make_shelf, shown

pytestmark = pytest.mark.usefixtures("space")

DVDS = {"blood", "seven", "alien", "amelie"}
PLAY = "https://tv.example/web/#/details?id=1"
LISTS = [
    "/explore?like=fargo",
    "/explore?like=fargo&method=raw",
    "/explore?ask=crime films",
    "/api/v1/recommendations?ask=like Fargo",
    "/films/fargo?",
    "/films?",
    "/people/joel-coen?",
    "/api/v1/recommendations?like=fargo",
    "/api/v1/films/fargo/similar?",
    "/api/v1/browse?",
    "/api/v1/people/joel-coen/films?",
]


def profile_liking(member, film, **filters):
    profile = member.user.profiles.create(name=film, filters=filters)
    profile.grades.create(film_id=key(film), value=1)
    return profile


@pytest.mark.parametrize("address", LISTS)
def test_every_list_takes_both_parameters(client, address):
    make_shelf("Our DVDs", *DVDS)
    everything = shown(client.get(address))
    assert "blood" in everything
    assert everything - DVDS
    assert shown(client.get(f"{address}&shelf=our-dvds")) == everything & DVDS
    assert shown(client.get(f"{address}&shelf=OUR DVDS")) == everything & DVDS
    assert shown(client.get(f"{address}&not_shelf=our-dvds")) == everything - DVDS


@pytest.mark.parametrize("address", LISTS)
def test_the_default_can_be_set_aside_and_the_limit_cannot(client, address):
    everything = shown(client.get(address))
    make_shelf("Tapes", "blood", "fargo", "matrix")
    make_shelf("DVDs", *DVDS, use=Shelf.Use.DEFAULT)
    assert shown(client.get(address)) == everything & DVDS
    assert shown(client.get(f"{address}&shelf=any")) == everything
    assert shown(client.get(f"{address}&shelf=tapes")) == everything & {"blood", "fargo", "matrix"}
    assert shown(client.get(f"{address}&not_shelf=dvds")) == everything - DVDS
    Shelf.objects.filter(public_id="dvds").update(use=Shelf.Use.LIMIT)
    assert shown(client.get(f"{address}&shelf=any")) == everything & DVDS
    assert shown(client.get(f"{address}&shelf=tapes")) == {"blood"}


def test_angles_keep_to_the_shelves(client):
    crime = {"blood", "plan", "suspects", "seven"}
    make_shelf("Crime", *crime)
    assert shown(client.get("/explore?like=fargo&view=angles&shelf=crime")) == crime
    assert shown(client.get("/explore?like=fargo&view=angles&not_shelf=crime")).isdisjoint(crime)


def test_several_shelves_add_up_and_a_change_shows_without_a_rebuild(client):
    tapes, space = make_shelf("Tapes", "matrix"), current_space()
    make_shelf("DVDs", "blood")
    address = "/api/v1/recommendations?like=fargo&shelf=tapes&shelf=dvds"
    assert shown(client.get(address)) == {"matrix", "blood"}
    replace_films(tapes, {key("alien"): ""})
    assert shown(client.get(address)) == {"alien", "blood"}
    assert current_space() is space


def test_the_limit_covers_search_suggestions_links_and_the_home_page(client, admin):
    make_shelf("DVDs", "aliens", "blood", use=Shelf.Use.LIMIT)
    assert shown(client.get("/search?q=alien")) == shown(client.get("/api/v1/films?q=alien&n=1")) == {"aliens"}
    suggestions = client.get("/suggestions?q=alien").text
    assert "1986" in suggestions
    assert "1979" not in suggestions
    assert shown(client.get("/")) == {"aliens", "blood"}
    page = client.get("/films/fargo").text
    assert "This film is not on this site" in page
    assert "/films/plan" not in page
    # The editors' tools still reach every film.
    assert "A Simple Plan" in admin.get("/admin/catalog/film/?q=simple").text


def test_the_limit_covers_people_and_the_lists_of_names(client):
    def listed(path):
        return client.get(f"/api/v1/{path}").json()["results"]

    assert listed("people/joel-coen/similar")
    shelf = make_shelf("DVDs", "fargo", use=Shelf.Use.LIMIT)
    fargo = Film.objects.get(public_id="fargo")
    genres = {genre.name for genre in fargo.genres.all()}
    people = {credit.person.public_id for credit in fargo.credits.all()}
    assert set(listed("genres")) == genres
    assert {one["id"] for one in listed("people")} == people
    assert {one["id"] for one in listed("people/joel-coen/similar")} <= people
    other_genre = Film.objects.get(public_id="alien").genres.exclude(name__in=genres).first().name
    for address in ("/films", "/explore?like=fargo"):
        assert f'value="{other_genre}"' not in client.get(address).text
    assert "1970s" not in client.get("/films").text
    replace_films(shelf, {fargo.pk: "", key("alien"): ""})
    for address in ("/films", "/explore?like=fargo"):
        assert f'value="{other_genre}"' in client.get(address).text


def test_links_beyond_the_limit_do_not_crowd_out_those_within_it(monkeypatch):
    monkeypatch.setattr(queries, "LINKS_SHOWN", 1)
    fargo = Film.objects.get(public_id="fargo")
    weakest = fargo.links_out.order_by("kind", "pk").last().target.public_id
    assert queries.film_links(fargo)[0].links[0][0].id != weakest
    make_shelf("DVDs", weakest, use=Shelf.Use.LIMIT)
    assert [card.id for card, _ in queries.film_links(fargo)[0].links] == [weakest]


@pytest.mark.parametrize("name", ["Großer Schrank", "Ταινίες"])
def test_a_shelf_with_a_name_in_any_language_can_be_chosen(member, name):
    shelf = make_shelf(name, "blood", owner=member)
    assert shown(member.get("/films", {"shelf": shelf.public_id})) == {"blood"}


def test_the_limit_covers_packs(client, monkeypatch):
    def packs():
        keys = {"Crime": ["fargo", "blood", "seven"], "Space": ["alien", "aliens"]}
        return [Pack(name, [*map(key, ids)], films=film_cards([*map(key, ids)])) for name, ids in keys.items()]

    monkeypatch.setattr(pack_views, "current_packs", packs)
    make_shelf("DVDs", *DVDS, use=Shelf.Use.LIMIT)
    page = client.get("/").text
    assert 'value="blood+seven"' in page
    assert "Space" not in page


def test_a_profile_remembers_its_shelf_and_outlives_it(member):
    shelf, profile = make_shelf("Mine", "seven", "alien", owner=member), profile_liking(member, "fargo")
    member.post(profile.get_absolute_url(), {"do": "steer:", "shelf": "my:mine"})
    Shelf.objects.filter(pk=shelf.pk).update(name="Renamed")
    assert shown(member.get(profile.get_absolute_url())) == {"seven", "alien"}
    token = {"Authorization": f"Bearer {make_token(member.user, 'TV')}"}
    address = f"/api/v1/profiles/{profile.pk}/recommendations"
    assert shown(member.get(address, headers=token)) == {"seven", "alien"}
    assert "blood" in shown(member.get(f"{address}?shelf=any", headers=token))
    shelf.delete()
    assert "blood" in shown(member.get(profile.get_absolute_url()))


def test_nobody_else_can_name_or_see_a_members_shelf(member, stranger, admin, client):
    addresses = [f"{address}&{query}" for address in LISTS for query in ("shelf=my:secret", "not_shelf=Secret")]
    addresses += ["/api/v1/shelves", "/api/v1/films/blood/shelves"]

    def answers():
        return [
            (reply.status_code, reply.text.count("ecret"))
            for other in (stranger, admin, client)
            for reply in map(other.get, addresses)
        ]

    before = answers()
    make_shelf("Secret", "blood", owner=member)
    for address in ("/explore?like=fargo", "/films/blood", "/films"):
        assert "Secret" in member.get(address).text
        assert not any("Secret" in other.get(address).text for other in (stranger, admin, client))
    assert answers() == before
    assert stranger.get("/api/v1/browse?shelf=my:secret").json() == {"error": 'There is no shelf called "my:secret".'}


def test_a_blend_takes_shelves_but_not_another_members_own(member, stranger):
    make_shelf("Films", "seven", owner=stranger)
    make_shelf("Films", "matrix", "amelie", owner=member)
    make_shelf("DVDs", *DVDS)
    mine, theirs = profile_liking(member, "fargo"), profile_liking(stranger, "alien")
    Offer.objects.create(profile=theirs, recipient=member.user)
    address = f"/together?profile={mine.pk}&profile={theirs.pk}"
    everything = shown(member.get(address))
    for filters in ({"shelf": ["my:films"]}, {"not_shelf": ["my:films"]}):
        stranger.user.profiles.update(filters=filters)
        assert shown(member.get(address)) == everything
    stranger.user.profiles.update(filters={"shelf": ["dvds"]})
    assert shown(member.get(address)) == DVDS - {"alien"}
    assert shown(member.get(f"{address}&shelf=my:films")) == {"matrix", "amelie"}


def test_cards_and_the_film_page_say_where_a_film_is(client, django_assert_num_queries):
    replace_films(make_shelf("Jellyfin"), {key("blood"): PLAY})
    make_shelf("<DVDs>", "blood", "seven")
    for address in ("/explore?like=fargo", "/films", "/films/blood", "/explore?like=fargo&preview=blood"):
        page = client.get(address).text
        assert f'href="{PLAY}"' in page
        assert "&lt;DVDs&gt;" in page
    assert client.get("/api/v1/films/blood/shelves").json()["results"] == [
        {"id": "jellyfin", "name": "Jellyfin", "private": False, "play_url": PLAY},
        {"id": "dvds", "name": "<DVDs>", "private": False, "play_url": ""},
    ]
    cards = film_cards([key("blood"), key("seven"), key("fargo")])
    with django_assert_num_queries(2):
        assert [len(card.places) for card in cards] == [2, 1, 0]


def test_a_shelf_for_followers_is_offered_only_to_them(member, stranger):
    make_shelf("Streamy", "blood", for_followers=True).followers.add(member.user)
    assert "Streamy" in member.get("/explore?like=fargo").text
    assert "Streamy" not in stranger.get("/explore?like=fargo").text
    assert shown(stranger.get("/explore?like=fargo&shelf=streamy")) == {"blood"}


def test_the_command_takes_the_sites_shelves(member):
    make_shelf("Our DVDs", "seven")
    make_shelf("Secret", "blood", owner=member)
    lines = command("recommend", "--like", "fargo", "--shelf", "Our DVDs", "--format", "trec").splitlines()
    assert [line.split()[2] for line in lines] == ["seven"]
    assert "Seven" not in command("recommend", "--like", "fargo", "--not-shelf", "our-dvds", "--format", "json")
    with pytest.raises(CommandError, match="There is no shelf"):
        command("recommend", "--like", "fargo", "--shelf", "Secret")


def test_a_worker_can_rank_for_a_member_and_cannot_forget_the_mask(member):
    make_shelf("Mine", "seven", owner=member)
    query = Query((key("fargo"),), filters=Filters(shelf=["my:mine"]))
    with viewing_as(member.user.pk):
        assert [found.film.id for found in recommend(query, 5)] == ["seven"]
    with pytest.raises(ValueError, match="with_shelves"):
        rank(current_space(), query, 5)
