from itertools import product

from similarity.space.rebuild import rebuild
from tests.helpers import load

HEROES = ["".join(letters) for letters in product("bdfgk", "aeiou", "lmnrs")]


def status_of(admin, row, count=250):
    load(films="id,title,year,genres,directors,keywords,plot\n" + "".join(map(row, range(count))))
    rebuild()
    page = admin.get("/staff/status")
    return " ".join(page.text.split()), [one.evidence.label for one in page.context["coverage"].most_helpful]


def described(at):
    # A word that many plots share says nothing, so each film shares its hero with one other.
    plot = f"Captain {HEROES[at // 2]} comes home."
    return f"f{at},Film {at},1990,Drama,Director {at % 9},topic{at % 7}|theme{at % 5},{plot}\n"


def test_a_handful_of_films_is_too_thin(admin):
    assert "too thin to recommend from: it has only 30 films" in status_of(admin, described, 30)[0]


def test_bare_titles_are_too_thin_and_need_keywords_most(admin):
    text, advice = status_of(admin, lambda at: described(at) if at < 50 else f"f{at},Film {at},1990,Drama,,,\n")
    assert "200 of its 250 films have no keyword, plot, link or grade" in text
    assert advice == ["Keywords", "Plots", "Links"]


def test_described_films_are_enough_and_would_gain_from_links(admin):
    text, advice = status_of(admin, described)
    assert "too thin" not in text
    assert advice == ["Links", "People's grades"]
