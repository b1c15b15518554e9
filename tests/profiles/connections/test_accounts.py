"""A member connects their own account on a media server."""

import json
import logging

import pytest

from profiles.connections import services
from profiles.connections.histories import keep_rows
from profiles.connections.models import ServerAccount
from profiles.history.formats.rows import HistoryRow
from profiles.history.models import HistoryImport
from profiles.models import Mark
from recex.accounts.portability import sections
from recex.catalog.models import Film
from recex.jobs.models import Job
from recex.rates import Tally
from similarity.space.rebuild import rebuild
from tests.helpers import key, run_jobs
from tests.recex.imports.services.servers.fixtures import connect, sync_now
from tests.recex.imports.services.servers.plex import Plex
from tests.recex.imports.services.servers.stand_in import KEY, PASSWORD, Reply


@pytest.fixture
def server(catalogue, admin, remote):
    """All the catalogue's films but Amélie are on it. `remote.number` has their numbers there, by id."""
    films = Film.objects.exclude(title="Amélie").order_by("pk")
    remote.number = {film.public_id: remote.add(film.title, film.year, described=False) for film in films}
    remote.add("Babe", 1995, library=2)
    server = connect(admin, remote, ["Films", "Family films"])
    rebuild()
    return server


@pytest.fixture(autouse=True)
def forget_refusals(monkeypatch):
    """The period is so long that no test runs across its end."""
    monkeypatch.setattr(services, "refusals", Tally(period=10**10))


@pytest.fixture
def profile(member):
    return member.user.profiles.create(name="Mine")


def sign_in(client, profile, server, name="ann", **changes):
    form = {"action": "sign-in", "name": name, "password": PASSWORD} | changes
    return client.post(f"/profiles/{profile.pk}/servers/{server.pk}", form)


@pytest.fixture
def account(member, profile, server, remote):
    remote.people["ann"].ratings[remote.number["fargo"]] = 10
    sign_in(member, profile, server)
    run_jobs()
    return ServerAccount.objects.get()


def grades(profile):
    return {film: Mark(value).verb for film, value in profile.grades.values_list("film__public_id", "value")}


def act(member, account, action):
    member.post(account.get_absolute_url(), {"action": action})
    run_jobs()


def test_what_is_watched_rated_or_favoured_flows_in(account, profile, remote):
    assert profile.grades.get().strength == 2
    ann, number = remote.people["ann"], remote.number
    ann.watched.add(number["blood"])
    ann.ratings[number["alien"]] = 2
    ann.favourites.add(number["aliens"])
    remote.people["bob"].watched.update(number.values())
    sync_now(account)
    # Plex has no favourites.
    favoured = {"aliens": "like"} if remote.kind == "jellyfin" else {}
    assert grades(profile) == {"fargo": "like", "blood": "seen", "alien": "dislike", **favoured}
    assert HistoryImport.objects.get().name == f"ann on {remote.name}"


def test_unwatching_takes_it_back_but_leaving_the_server_does_not(account, profile, remote):
    remote.people["ann"].watched.add(remote.number["blood"])
    sync_now(account)
    remote.people["ann"].watched.clear()
    del remote.movies[remote.number["fargo"]]
    sync_now(account)
    assert grades(profile) == {"fargo": "like"}


def test_any_edition_counts_and_a_saved_film_becomes_watched(account, profile, remote):
    profile.saved.create(film_id=key("blood"))
    first = remote.movies[remote.number["blood"]]
    remote.people["ann"].watched.add(remote.add(first.title, first.year))
    sync_now(account)
    assert profile.saved.get().watched


@pytest.mark.parametrize("says", [{"listed": True}, {"listed": True, "watched": True}])
def test_a_film_from_a_later_watchlist_becomes_watched_too(account, profile, remote, says):
    blood = Film.objects.get(public_id="blood")
    upload = keep_rows(profile, None, "watchlist.csv", [HistoryRow("blood", blood.title, year=blood.year, **says)])
    run_jobs()
    assert upload.pk > account.upload_id
    sync_now(account)
    assert not profile.saved.get().watched
    remote.people["ann"].watched.add(remote.number["blood"])
    sync_now(account)
    assert profile.saved.get().watched
    # The member wants to see it again.
    profile.saved.update(watched=False)
    sync_now(account)
    assert not profile.saved.get().watched


def test_the_members_own_change_stays_and_an_unchanged_sync_queues_nothing(account, profile, remote):
    profile.grades.update(value=Mark.DISLIKE, strength=1)
    remote.people["ann"].watched.add(remote.number["blood"])
    sync_now(account)
    run_jobs()
    jobs = Job.objects.count()
    sync_now(account)
    assert (grades(profile), Job.objects.count()) == ({"fargo": "dislike", "blood": "seen"}, jobs)


def test_a_failure_is_shown_and_takes_nothing_away(member, account, profile, remote):
    remote.tokens.clear()
    sync_now(account)
    assert "no longer accepts this sign-in" in member.get(f"/profiles/{profile.pk}/settings").text
    assert grades(profile) == {"fargo": "like"}
    assert "disconnect first" in sign_in(member, profile, account.server, "bob").text
    sign_in(member, profile, account.server)
    assert sync_now(account).worked


@pytest.mark.parametrize("password", ["a guess", "", KEY])
def test_nobody_attaches_an_account_without_its_password(member, profile, server, password):
    assert "errorlist" in sign_in(member, profile, server, password=password).text
    assert not ServerAccount.objects.exists()


def test_guessing_is_cut_short(member, profile, server, remote):
    for _ in range(5):
        sign_in(member, profile, server, password="a guess")
    remote.asked.clear()
    assert "too many" in sign_in(member, profile, server).text
    assert not remote.asked


def test_a_stranger_cannot_see_or_change_it(stranger, account):
    assert stranger.get(account.get_absolute_url()).status_code == 404
    assert stranger.post(account.get_absolute_url(), {"action": "disconnect"}).status_code == 404


def test_an_account_without_access_is_told_so(member, profile, server, remote):
    remote.people["ann"].libraries = ()
    page = sign_in(member, profile, server).text
    run_jobs()
    if remote.kind == "plex":
        assert "no access to this server" in page
    else:
        assert "can see none of the libraries" in ServerAccount.objects.get().error


@pytest.mark.parametrize("remote", [Plex], indirect=True)
def test_plex_takes_a_verification_code(member, profile, server, remote):
    remote.codes["ann"] = "123456"
    page = sign_in(member, profile, server).text
    assert "did not accept that name, password and code" in page
    assert "Verification code" in page
    assert sign_in(member, profile, server, code="123456").status_code == 302


def test_no_token_or_password_is_shown_logged_stored_or_exported(member, profile, server, remote, caplog):
    caplog.set_level(logging.DEBUG)
    sign_in(member, profile, server)
    run_jobs()
    account = ServerAccount.objects.get()
    pages = [member.get(path).text for path in (account.get_absolute_url(), f"/profiles/{profile.pk}/settings")]
    data_file = json.dumps([section.dump(member.user) for section in sections.values()], default=str)
    everything = str([pages, data_file, caplog.text, [*ServerAccount.objects.values()], [*Job.objects.values()]])
    assert len(remote.tokens) == 2
    assert not [secret for secret in (PASSWORD, *remote.tokens) if secret in everything]
    assert account.sealed_token not in str([pages, data_file])


def test_the_list_can_keep_to_the_server(member, profile, server):
    sign_in(member, profile, server, keep_to_shelf="on")
    profile.refresh_from_db()
    assert profile.filters == {"shelf": [server.shelf().public_id]}


def test_nothing_is_written_to_the_server_unless_the_member_asks(account, remote):
    changes = [one.path for one in remote.asked if one.method != "GET"]
    assert changes in (["/Users/AuthenticateByName"], ["/api/v2/users/signin"])


def test_one_playlist_is_kept_and_no_other_is_touched(member, account, remote):
    ann = remote.people["ann"]
    own = remote.new_playlist(ann, "Recommended by RecEx", [1])
    act(member, account, "playlist-on")
    [kept] = remote.playlists.keys() - {own}
    first = remote.playlists[kept].numbers[0]
    assert remote.number["fargo"] not in remote.playlists[kept].numbers

    ann.watched.add(first)
    sync_now(account)
    assert remote.playlists.keys() == {own, kept}
    assert remote.playlists[kept].numbers
    assert first not in remote.playlists[kept].numbers

    remote.asked.clear()
    sync_now(account)
    assert {one.method for one in remote.asked} == {"GET"}

    del remote.playlists[kept]
    sync_now(account)
    assert len(remote.playlists) == 2
    act(member, account, "playlist-off")
    assert {number: playlist.numbers for number, playlist in remote.playlists.items()} == {own: [1]}


def test_the_playlist_holds_only_what_the_member_may_play(member, account, remote):
    act(member, account, "playlist-on")
    [playlist] = remote.playlists.values()
    first = playlist.numbers[0]
    remote.movies[first].library = 2
    remote.people["ann"].libraries = (1,)
    assert sync_now(account).worked
    assert playlist.numbers
    assert first not in playlist.numbers


def test_a_childs_playlist_keeps_to_the_age_limit(member, account, profile, remote):
    Film.objects.filter(public_id="plan").update(certificate="PG")
    Film.objects.filter(public_id="blood").update(certificate="R")
    rebuild()
    member.post(f"/profiles/{profile.pk}/settings", {"limit": "", "age_limit": "10"})
    act(member, account, "playlist-on")
    [playlist] = remote.playlists.values()
    assert playlist.numbers == [remote.number["plan"]]


def test_disconnecting_removes_the_playlist_and_keeps_the_history(member, account, profile, remote):
    act(member, account, "playlist-on")
    act(member, account, "disconnect")
    assert not (ServerAccount.objects.exists() or remote.playlists)
    assert grades(profile) == {"fargo": "like"}
    if remote.kind == "jellyfin":
        assert list(remote.tokens) == [KEY]


def test_a_dead_server_does_not_stop_a_member_from_disconnecting(member, account, remote):
    act(member, account, "playlist-on")
    remote.trouble = lambda asked, reply: Reply(500)
    assert "could not be told" in member.post(account.get_absolute_url(), {"action": "disconnect"}, follow=True).text
    assert not ServerAccount.objects.exists()


def test_a_dead_server_is_tried_once_for_each_member(account, remote):
    remote.asked.clear()
    remote.trouble = lambda asked, reply: Reply(503)
    assert "status 503" in sync_now(account).message
    assert len(remote.asked) == 1


def test_a_member_who_only_watches_gets_a_playlist_too(member, profile, server, remote):
    remote.people["ann"].watched.add(remote.number["fargo"])
    sign_in(member, profile, server, wants_playlist="on")
    run_jobs()
    [playlist] = remote.playlists.values()
    assert playlist.numbers
    assert remote.number["fargo"] not in playlist.numbers
