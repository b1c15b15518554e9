import csv
import io

from recex.accounts.portability import dump_account, load_account
from recex.catalog.models import Film
from tests.helpers import load, wipe
from tests.profiles.conftest import act, make


def titles(page):
    return [card.title for _, card, *_ in page.context["rows"]]


def test_sorting_notes_and_watching(profile, member):
    other = make(member, "Other")
    for where, film in ((profile, "matrix"), (profile, "blood"), (other, "amelie")):
        act(member, where, f"save:{film}")
    assert titles(member.get("/saved")) == ["Amélie", "Blood Simple", "The Matrix"]
    assert titles(member.get(f"/profiles/{profile.pk}/saved?sort=newest")) == ["The Matrix", "Blood Simple"]
    row = profile.saved.get(film__public_id="blood")
    member.post(f"/saved/{row.pk}", {"note": "Two\r\nlines", "watched": "yes"})
    member.post(f"/saved/{row.pk}", {"note": "", "was": "", "watched": "yes"})  # from a tab that is behind
    assert member.post(f"/saved/{row.pk}", {"note": "x" * 2001}).status_code == 400
    assert titles(member.get("/saved?show=watched")) == ["Blood Simple"]
    before = list(profile.saved.order_by("film").values("film", "reason", "note", "watched", "created_at"))
    assert before[0]["note"] == "Two\nlines"
    assert "Undo" in member.post(f"/saved/{row.pk}", {"remove": ""}, follow=True).text
    member.post("/saved/restore", {"removed": row.pk})
    assert list(profile.saved.order_by("film").values(*before[0])) == before


def test_the_export_is_letterboxds_and_runs_no_formula(profile, member):
    load(films='id,title\nsum,"=1+1, ""so"""\n')
    for where in (profile, make(member, "Other")):
        act(member, where, "save:amelie")
    act(member, profile, "save:sum")
    Film.objects.filter(public_id="amelie").update(tmdb_id=194)
    profile.saved.filter(film__public_id="sum").update(watched=True, note="@SUM(A1)")
    profile.saved.filter(film__public_id="amelie").update(note="With Ann")
    rows = list(csv.reader(io.StringIO(member.get("/saved?csv=1").text)))
    assert rows == [
        ["Title", "Year", "imdbID", "tmdbID", "Watched", "Notes"],
        ['\'=1+1, "so"', "", "", "", "yes", "'@SUM(A1)"],
        ["Amélie", "2001", "tt0211915", "194", "no", "With Ann"],
    ]


def test_a_download_loads_into_another_site_where_ids_differ(profile, member, stranger):
    Film.objects.filter(public_id__startswith="solaris").update(imdb_id=None)
    for action in ("why.stars:fargo", "hide:solaris72", "dislike:matrix", "save:blood"):
        act(member, profile, action)
    act(member, profile, "steer:", date=0, country="France")
    profile.saved.update(note="Mine", watched=True)
    data, reason = dump_account(member.user), profile.saved.get().reason
    wipe()
    load(
        films="id,title,year,imdb_id\nmatrix,Heat,1995,\na,Fargo!,1996,tt0116282\n"
        "b,Solaris,1972,\nc,Solaris,2002,\nd,Blood Simple,1984,\n"
    )
    report = load_account(stranger.user, io.BytesIO(data))
    load_account(stranger.user, io.BytesIO(data))
    copy = stranger.user.profiles.get()
    assert (copy.name, copy.weights, copy.filters) == ("Snow", {"date": 0}, {"countries": ["France"]})
    assert list(copy.grades.order_by("pk").values_list("film__public_id", "value", "why")) == [
        ("a", 1, "stars"),
        ("b", 2, ""),
    ]
    assert list(copy.saved.values_list("film__public_id", "reason", "note", "watched")) == [("d", reason, "Mine", True)]
    assert "Not in this catalogue: The Matrix (1999)" in " ".join(report)


def test_each_tabs_undo_restores_its_own_film(profile, member):
    for film in ("matrix", "blood"):
        act(member, profile, f"save:{film}")
    tabs = [member.post(f"/saved/{row.pk}", {"remove": ""}, follow=True) for row in profile.saved.order_by("pk")]
    member.post("/saved/restore", {"removed": tabs[0].context["removed"]["key"]})
    assert titles(member.get("/saved")) == ["The Matrix"]


def test_undo_brings_back_a_note_that_was_typed_just_before_the_removal(profile, member):
    act(member, profile, "save:blood")
    row = profile.saved.get()
    member.post(f"/saved/{row.pk}", {"note": "After dark", "was": "", "remove": ""})
    member.post("/saved/restore", {"removed": row.pk})
    assert profile.saved.get().note == "After dark"


def test_a_note_that_a_merge_made_too_long_does_not_block_watched(profile, member):
    act(member, profile, "save:blood")
    note = "x" * 3000
    profile.saved.update(note=note)
    member.post(f"/saved/{profile.saved.get().pk}", {"note": note, "was": note, "watched": "yes"})
    assert list(profile.saved.values_list("note", "watched")) == [(note, True)]
