import re

import pytest

from profiles.company import Company
from profiles.models import Offer
from similarity.ranking.recommendations import recommend
from similarity.signals.registry import installed
from tests.helpers import key
from tests.profiles.conftest import act, listed, make, scores
from tests.recex.catalog.shelves.helpers import make_shelf


@pytest.fixture
def theirs(profile, member, stranger):
    """A profile that the stranger has offered to the member."""
    offered = make(stranger, "Space", "like=alien")
    stranger.post(f"/profiles/{offered.pk}/settings", {"offer": "", "member": "member"})
    return offered


def blend(*profiles, **parameters):
    pairs = [f"profile={one.pk}" for one in profiles] + [f"{name}={value}" for name, value in parameters.items()]
    return f"/together?{'&'.join(pairs)}"


def in_common(page):
    return {found.film.id for found in page.context["in_common"]}


def clash(page):
    return {limit.label: address for limit, address in page.context["clash"]}


def test_the_pages_filters_come_on_top_of_each_profiles(profile, theirs, member, stranger):
    act(stranger, theirs, "steer:", year_from=1990)
    page = member.get(blend(profile, theirs, with_genre="Science Fiction", year_from=1970))
    assert set(listed(page)) == {"matrix", "solaris02"}


def test_a_request_is_read_into_the_address_and_moves_the_list(profile, theirs, member):
    page = member.get(blend(profile, theirs, ask="under 110 minutes"), follow=True)
    assert "runtime_to=" in page.redirect_chain[-1][0]
    assert set(listed(page)) == {"blood", "suspects", "terminator", "solaris02"}
    assert listed(member.get(blend(profile, theirs)))[0] != "amelie"
    assert listed(member.get(blend(profile, theirs, want="genre:Romance")))[0] == "amelie"


def test_only_the_filters_that_clash_are_named_and_each_can_be_set_aside(profile, theirs, member, stranger):
    act(member, profile, "steer:", year_to=1985, runtime_from=60)
    act(stranger, theirs, "steer:", year_from=1990)
    page = member.get(blend(profile, theirs, runtime_to=130))
    assert set(clash(page)) == {"Up to 1985", "From 1990"}
    loosened = member.get(clash(page)["From 1990"])
    assert set(listed(loosened)) == {"blood", "terminator"}
    assert clash(member.get(loosened.context["set_aside"][0][1])) == clash(page)
    theirs.refresh_from_db()
    assert theirs.filters == {"year_from": 1990}


def test_an_offer_that_does_not_show_filters_neither_names_them_nor_lets_them_go(profile, theirs, member, stranger):
    act(stranger, theirs, "steer:", year_from=1990, runtime_from=61)
    Offer.objects.all().delete()
    Offer.objects.create(profile=theirs, recipient=member.user)
    page = member.get(blend(profile, theirs, year_to=1985))
    assert {label: bool(address) for label, address in clash(page).items()} == {
        "Up to 1985": True,
        "Private filters": False,
    }
    for parameter in ("year_from", "private_filters"):
        page = member.get(blend(profile, theirs, year_to=1985, set_aside=f"{theirs.pk}:{parameter}"))
        assert listed(page) == []
        assert "From 1990" not in page.text


def test_switching_ones_sliders_off_does_not_leave_the_offered_taste_alone(profile, theirs, member):
    profile.weights = dict.fromkeys(installed(), 0)
    profile.save()
    with_fargo = listed(member.get(blend(profile, theirs, skip="amelie")))
    profile.grades.update(film_id=key("amelie"))
    assert listed(member.get(blend(profile, theirs, skip="fargo"))) != with_fargo


def test_a_dislike_in_the_request_does_not_tell_how_the_offered_profile_graded_the_film(profile, theirs, member):
    act(member, profile, "like:seven")
    assert scores(member.get(blend(profile, theirs, dislike="seven"))) == scores(member.get(blend(profile, theirs)))


def test_a_shelf_on_the_page_can_clash_with_a_profile(profile, theirs, member):
    make_shelf("DVDs", "matrix")
    act(member, profile, "steer:", year_to=1985)
    page = member.get(blend(profile, theirs, shelf="dvds"))
    assert set(clash(page)) == {"On DVDs", "Up to 1985"}
    assert listed(member.get(clash(page)["Up to 1985"])) == ["matrix"]
    assert "blood" in listed(member.get(clash(page)["On DVDs"]))


def test_films_that_both_saved_come_first_only_if_the_offer_says_so(profile, theirs, member, stranger):
    for film in ("amelie", "seven", "matrix"):
        act(member, profile, f"save:{film}")
    before = listed(member.get(blend(profile, theirs)))
    for film in ("amelie", "seven", "blood"):
        act(stranger, theirs, f"save:{film}")
    theirs.saved.update(note="A secret", reason="A secret")
    closed = member.get(blend(profile, theirs))
    assert (in_common(closed), listed(closed)) == (set(), before)

    stranger.post(f"/profiles/{theirs.pk}/settings", {"offer": "", "member": "member", "shows_saved": "on"})
    opened = member.get(blend(profile, theirs))
    assert in_common(opened) == {"amelie", "seven"}
    assert not in_common(opened) & set(listed(opened))
    assert "A secret" not in opened.text + member.get(blend(profile, theirs, preview="amelie")).text
    assert in_common(member.get(blend(profile, theirs, skip="seven"))) == {"amelie"}
    assert in_common(member.get(blend(profile, theirs, with_genre="Crime"))) == {"seven"}
    act(stranger, theirs, "dislike:seven")
    assert in_common(member.get(blend(profile, theirs))) == {"amelie"}


def test_what_two_others_have_both_saved_stays_between_them(profile, theirs, member, stranger):
    third = make(stranger, "Third", "like=matrix")
    Offer.objects.create(profile=third, recipient=member.user)
    Offer.objects.update(shows_saved=True)
    for one in (theirs, third):
        act(stranger, one, "save:amelie")
    assert in_common(member.get(blend(profile, theirs, third))) == set()


def test_a_film_is_saved_in_the_members_own_profile_without_leaving(profile, theirs, member):
    address = blend(profile, theirs, runtime_to=130)
    assert member.post(address, {"do": "save:blood"}).url == address
    assert "Alien" not in profile.saved.get().reason
    assert not theirs.saved.exists()
    assert 'value="unsave:blood"' in member.get(address).text
    profile.saved.update(note="Keep me")
    member.post(address, {"do": "unsave:blood"})
    assert profile.saved.update(note="") == 1
    member.post(address, {"do": "unsave:blood"})
    assert not profile.saved.exists()
    assert member.post(address, {"do": "like:blood"}).status_code == 400


def test_a_preview_shows_no_figures_of_a_blend_with_another_member(profile, theirs, member):
    other = make(member, "Other", "like=alien")
    figure = re.compile(r">\s*-?\d\.\d\d\s*<")
    assert figure.search(member.get(blend(profile, other, preview="blood")).text)
    preview = member.get(blend(profile, theirs, preview="blood")).text
    assert "Blood Simple" in preview
    assert not figure.search(preview)


def test_profiles_without_likes_still_get_an_answer_to_a_request(space, member):
    page = member.get(blend(make(member, "One"), make(member, "Two"), ask="science fiction"), follow=True)
    assert {"alien", "matrix"} <= set(listed(page))


def test_an_offered_taste_never_stands_alone(profile, theirs, member):
    empty = make(member, "Empty")
    assert listed(member.get(blend(empty, theirs, like="seven"))) == []
    assert recommend(Company(member.user, [theirs]).query, 10) == []
    both = listed(member.get(blend(profile, theirs)))
    assert listed(member.get(blend(profile, theirs, skip="fargo"))) == both
    against_own_like = member.get(blend(profile, theirs, dislike="fargo")).context["company"].query
    assert [len(one.likes) for one in against_own_like.companions] == [1, 1]


def test_a_profile_is_offered_from_the_page_and_only_ones_own(profile, theirs, member, stranger):
    assert "No other member" in member.post("/together", {"offer": "", "offered": profile.pk, "member": "x"}).text
    assert member.post("/together", {"offer": "", "offered": theirs.pk, "member": "stranger"}).status_code == 404
    member.post("/together", {"offer": "", "offered": profile.pk, "member": "stranger"})
    assert list(profile.offers.values_list("recipient", "shows_saved")) == [(stranger.user.pk, False)]
