from django.core.files.uploadedfile import SimpleUploadedFile

from profiles.models import Mark, Profile
from recex.accounts.services import invite
from recex.catalog.models import Film
from recex.imports.services.servers.models import Server
from tests.helpers import run_jobs
from tests.profiles.tonight.conftest import liking, picks

RATINGS = "Name,Year,Rating\nFargo,1996,5\nAlien,1979,4.5\nNo Such Film,2001,4\n"


def upload(client, text):
    return client.post("/tonight/history", {"files": SimpleUploadedFile("ratings.csv", text.encode())}).url


def test_a_history_leads_straight_to_three_picks(space, member, stranger):
    assert "Drop your export here" in member.get("/").text
    waiting = upload(member, RATINGS)
    assert upload(member, RATINGS) == waiting
    assert "Reading your history" in member.get(waiting).text
    assert waiting in member.get("/").text
    run_jobs()
    page = member.get(waiting, follow=True)
    assert len(picks(page)) == 3
    assert "From your history: 2 liked" in page.text
    assert "1 title not found" in page.text
    assert Profile.objects.get().name == "member"

    liking(stranger, "Theirs", "fargo")
    assert "From your history" not in stranger.get(page.redirect_chain[-1][0]).text


def test_a_file_that_gives_no_likes_leads_to_the_page_that_says_why(space, member):
    waiting = upload(member, "Title,Year,Arvosana\nFargo,1996,5\nAlien,1979,4\n")
    run_jobs()
    assert "Nothing has changed yet" in member.get(waiting, follow=True).text
    assert "brought no liked film" in member.get("/").text


def test_a_history_without_ratings_asks_which_films_were_loved(space, member, stranger):
    viewed = SimpleUploadedFile("NetflixViewingHistory.csv", b"Title,Date\nFargo,1/2/24\nAlien,1/3/24\n")
    waiting = member.post("/tonight/history", {"files": viewed}).url
    run_jobs()
    page, profile = member.get(waiting, follow=True), Profile.objects.get()
    assert "Which of these did you love?" in page.text
    assert {film.id for film in page.context["seen_films"]} == {"fargo", "alien"}

    def tick(client, *films):
        return client.post("/tonight/likes", {"profile": profile.pk, "film": films}, follow=True)

    assert tick(stranger, "fargo").status_code == 404
    assert "Tick at least one" in tick(member, "no-such-film").text
    tick(member, "fargo")
    page = tick(member, "fargo")
    assert len(picks(page)) == 3
    assert "Tick at least one" not in page.text
    assert dict(profile.grades.values_list("film__public_id", "value")) == {"fargo": Mark.LIKE, "alien": Mark.SEEN}


def test_no_file_makes_no_profile(space, member):
    assert "Choose a file first" in member.post("/tonight/history", follow=True).text
    assert not Profile.objects.exists()


def test_the_checklist_ticks_itself_off(space, admin):
    def still_to_do():
        return [step.label for step in admin.get("/").context["steps"] if not step.is_done]

    assert still_to_do() == ["Bring your history", "Connect your server", "Get posters", "Invite someone"]
    upload(admin, RATINGS)
    run_jobs()
    assert still_to_do() == ["Connect your server", "Get posters", "Invite someone"]
    assert {admin.get(step.address).status_code for step in admin.get("/").context["steps"]} == {200}
    Server.objects.create(kind="plex", name="Plex", identity="attic", chosen=["1"])
    assert still_to_do() == ["Get posters", "Invite someone"]
    Film.objects.filter(public_id="fargo").update(poster_url="https://posters.example/fargo.jpg")
    assert still_to_do() == ["Invite someone"]
    invite(admin.user, "member", 1)
    assert admin.get("/").context["steps"] == []


def test_only_an_admin_has_the_checklist_and_can_dismiss_it(space, admin, member):
    assert "Invite someone" not in member.get("/").text
    assert "Invite someone" in admin.get("/").text
    assert "Invite someone" not in admin.post("/tonight/checklist", follow=True).text
    liking(admin, "Mine", "fargo")
    assert "Invite someone" not in admin.post("/tonight/choices", {"minutes": 90}, follow=True).text
