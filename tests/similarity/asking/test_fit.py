"""Whether films that match weakly stand behind those that plainly fit. Films with real titles are in the starter."""

import pytest

from similarity.asking.chips import chips, chips_to_drop
from similarity.asking.requests import ask
from similarity.ranking.wishes import SAME_THEMES, WORDS
from similarity.signals.tone.examples import shipped_rows
from tests.similarity.asking.helpers import answer, labels, space_of

pytestmark = pytest.mark.django_db


def test_the_very_word_comes_before_the_subject_that_it_stands_for():
    own = "".join(f"own{number},Family {number},2001,100,mafia\n" for number in range(5))
    space = space_of(f"id,title,year,votes,keywords\n{own}a,Gang One,2001,120,gangster\nb,Gang Two,2001,120,gangster\n")
    assert labels(space, "a mafia film") == ["About mafia"]
    assert set(answer(space, "a mafia film")[-2:]) == {"a", "b"}
    assert labels(space, "a mobster film") == ["About gangster"]


def test_a_label_that_contains_the_word_counts():
    space = space_of("""id,title,year,votes,keywords
terms,Terms of Endearment,1983,100,
a,Plain One,2001,900,flood
b,Plain Two,2001,10,mother
c,Plain Three,2001,10,mother
""")
    assert answer(space, "about mothers")[-1] == "a"


def test_two_labels_make_a_phrase():
    space = space_of("""id,title,year,votes,keywords
serpico,Serpico,1973,100,
fargo,Hot Fuzz,2007,900,
a,Plain One,2001,10,corrupt cop|corruption|police
b,Plain Two,2001,10,corrupt cop|corruption|police
""")
    found = answer(space, "corrupt cops")
    assert found.index("serpico") < found.index("fargo")


def test_a_family_drama_is_a_drama(films):
    assert ask(films, "a family drama").query.filters.stored() == {"genres": ["Drama"]}


def test_fame_does_not_lift_a_film_whose_genre_is_a_minor_one():
    space = space_of("""id,title,year,genres,votes,rating
minor,Forrest Gump,1994,Romance,300,7
main,The Notebook,2004,Romance,200,7
""")
    assert answer(space, "a romance") == ["main", "minor"]


def test_wholesome_counts_against_the_raunchy():
    space = space_of("""id,title,year,votes,keywords,darkness,intensity,demand
ted,Ted,2012,900,friendship,1,2,1
pals,Two Pals,2012,100,friendship,1,2,1
night,Late Night,2012,100,sex,3,2,1
other,Other Night,2012,100,sex,3,2,1
""")
    assert answer(space, "a film about friendship")[0] == "ted"
    assert answer(space, "a wholesome film about friendship")[0] == "pals"


def test_idioms_are_not_sought_in_plots(films):
    for request in ("a thriller that keeps you guessing", "something that stays with you", "drama with great acting"):
        assert all(wish.subject != WORDS for wish in ask(films, request).query.wishes), request
    assert labels(films, "a thriller to keep me on the edge of my seat") == ["Thriller", "More intense"]


def test_a_refused_studio_is_a_limit_that_can_be_dropped():
    space = space_of("""id,title,year,genres,series
toys,Toy Story,1995,Animation,Toys
more,Toys Again,2030,Animation,Toys
short,Toys Abroad,2014,Animation,Toys
lion,The Lion King,1994,Animation,
own,Small Drawing,1980,Animation,
""")
    assert answer(space, "a cartoon, not disney") == ["own"]
    query = ask(space, "from the 90s, not disney").query
    assert ("Not Disney", True) in [(chip.label, chip.is_limit) for chip in chips(query)]
    assert ("Not Disney", 2) in [(one.chip.label, one.films) for one in chips_to_drop(space, query)]


def test_a_name_means_the_role_that_is_asked_for_or_else_the_usual_one():
    space = space_of("""id,title,year,directors,actors,votes
one,First Dream,1990,Dana Lind,Al Moss,100
two,Second Dream,1992,Dana Lind,Al Moss,100
three,Third Dream,1994,Dana Lind,Al Moss,100
talk,Talking Heads,2010,Al Moss,Bo Berg|Cy Cole|Di Dunn|Ed East|Al Moss|Dana Lind,110
made,Made Only,2012,Al Moss,Bo Berg,900
""")
    assert set(answer(space, "dana lind")) == {"one", "two", "three"}
    assert answer(space, "with dana lind") == ["talk"]
    with_him = answer(space, "with al moss")
    assert (set(with_him[:3]), with_him[3:]) == ({"one", "two", "three"}, ["talk"])


def test_the_starters_labels_help_although_its_links_are_few():
    rows = [row for row in shipped_rows() if "whimsical" in row["keywords"] and int(row["year"]) < 2000]
    others = "".join(f'{row["id"]},"{row["title"]}",{row["year"]}\n' for row in rows)
    space = space_of(f"id,title,year\nhotel,The Grand Budapest Hotel,2014\n{others}")
    assert SAME_THEMES in ask(space, "like The Grand Budapest Hotel").query.wishes
