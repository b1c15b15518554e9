import pytest

from profiles.deck.dealing import Deck
from profiles.models import Mark
from recex.catalog.models import Film
from similarity.space.rebuild import rebuild
from similarity.space.store import current_space
from tests.helpers import key, load


def card_after(client, *cards):
    return client.get("/deck", {"card": cards}).context.get("film")


def deal_all(client, verdict="unseen"):
    cards = []
    while film := card_after(client, *cards):
        cards.append(f"{verdict}:{film.id}")
    return [card.partition(":")[2] for card in cards]


def test_each_film_is_dealt_once_but_no_sequel_and_none_that_was_seen(space, client, member):
    first_parts = Film.objects.exclude(public_id="aliens").values_list("public_id", flat=True)
    assert sorted(deal_all(client, "like")) == sorted(first_parts)
    member.user.profiles.create(name="Snow").grades.create(film_id=key("fargo"), value=Mark.SEEN)
    Film.objects.filter(public_id="alien").delete()
    dealt = deal_all(member)
    assert len(dealt) == 9
    assert not {"fargo", "alien"} & set(dealt)


def test_the_deck_follows_the_answers(db):
    camps = {"west": range(4), "space": range(4)}
    films = "".join(f"{camp}{at},{camp} {at},{1950 + at}\n" for camp, numbers in camps.items() for at in numbers)
    grades = "".join(
        f"{camp} fan {fan},{camp}{at},like\n" for camp, numbers in camps.items() for fan in range(200) for at in numbers
    )
    load(films="id,title,year\n" + films, grades="reader,film,grade\n" + grades)
    rebuild()
    deck = Deck.of(current_space())
    westerns = {key(f"west{at}") for at in camps["west"]}
    assert deck.next_card({key("west0"): True, key("space0"): False}) in westerns
    assert deck.next_card({key("west0"): False, key("space0"): True}) not in westerns


def test_the_deck_ends_and_can_go_on(space, client):
    page = client.get("/deck", {"of": 2, "card": ["like:fargo", "unseen:alien"]})
    assert "film" not in page.context
    assert page.context["explore"] == "/explore?like=fargo"
    assert "Card 3 of 12" in client.get(page.context["more"]).text
    assert "Card 2 of 2" in client.get(page.context["undo"]).text


def test_a_members_answers_become_a_profile(space, member):
    cards = ["like:fargo", "dislike:alien", "seen:seven", "unseen:plan", "like:gone"]
    assert member.post("/deck/keep", {"card": cards}).url == "/"
    profile = member.user.profiles.get()
    marks = {"fargo": Mark.LIKE, "alien": Mark.DISLIKE, "seven": Mark.SEEN}
    assert dict(profile.grades.values_list("film__public_id", "value")) == marks
    member.post("/deck/keep", {"card": ["like:blood"], "profile": profile.pk})
    assert dict(profile.grades.values_list("film__public_id", "value")) == marks | {"blood": Mark.LIKE}


def test_the_picks_are_for_the_profile_that_got_the_answers(space, member):
    member.post("/deck/keep", {"card": ["like:fargo", "like:seven"]})
    page = member.post("/deck/keep", {"card": ["like:alien"]}, follow=True)
    assert [profile.name for profile in page.context["evening"].profiles] == ["My taste (2)"]


def test_an_answer_takes_the_place_of_not_interested(space, member):
    profile = member.user.profiles.create(name="Snow")
    for film in ("fargo", "alien"):
        profile.grades.create(film_id=key(film), value=Mark.HIDE)
    member.post("/deck/keep", {"card": ["like:fargo", "unseen:alien"], "profile": profile.pk})
    assert dict(profile.grades.values_list("film__public_id", "value")) == {"fargo": Mark.LIKE, "alien": Mark.HIDE}


def test_a_childs_deck_keeps_to_the_age_limit_and_no_other_deck_fills_that_profile(db, member, stranger, client):
    load(films="id,title,year,certificate\nbambi,Bambi,1942,G\nup,Up,2009,G\nsaw,Saw,2004,R\nrare,Rare,1970,\n")
    rebuild()
    child = member.user.profiles.create(name="Child", age_limit=6)
    adult = member.user.profiles.create(name="Adult")
    cards = []
    while (page := member.get("/deck", {"profile": child.pk, "card": cards})).context.get("film"):
        assert f'name="profile" value="{child.pk}"' in page.text
        cards.append(f"like:{page.context['film'].id}")
    assert sorted(cards) == ["like:bambi", "like:up"]
    assert page.context["profiles"] == [child]
    assert "A new profile" not in page.text
    assert member.get(page.context["undo"]).context["profile"] == child
    assert member.get("/deck", {"card": "like:saw"}).context["profiles"] == [adult]
    assert f"/deck?profile={child.pk}" in member.get("/deck").text
    assert stranger.get("/deck", {"profile": child.pk}).status_code == 404
    assert client.get("/deck", {"profile": child.pk}).status_code == 302


def test_nothing_is_kept_without_a_like_or_in_anothers_profile(space, member, stranger):
    assert member.post("/deck/keep", {"card": ["dislike:alien"]}).url == "/deck?of=20&card=dislike%3Aalien"
    theirs = stranger.user.profiles.create(name="Theirs")
    assert member.post("/deck/keep", {"card": ["like:alien"], "profile": theirs.pk}).status_code == 404
    assert not member.user.profiles.exists()
    assert not theirs.grades.exists()


@pytest.mark.parametrize("cards", [["adore:fargo"], ["like:fargo"] * 201])
def test_bad_answers_are_refused(space, client, cards):
    assert client.get("/deck", {"card": cards}).status_code == 400


def test_without_a_space_the_page_says_so(catalogue, client):
    assert "not ready yet" in client.get("/deck").text
