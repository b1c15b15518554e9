"""What a request expects without saying so. The films with real titles are in the starter."""

import pytest

from similarity.asking.chips import chips
from similarity.asking.requests import FEW_CERTIFICATES, ask
from similarity.ranking.rank import rank
from similarity.ranking.wish_labels import labels
from tests.similarity.asking.helpers import space_of

pytestmark = pytest.mark.django_db


def results(space, request):
    return rank(space, ask(space, request).query, 20)


def answer(space, request):
    return [one.public_id for one in results(space, request)]


def full_matches(space, request):
    return {one.public_id for one in results(space, request) if not one.fits_in_part}


def test_a_film_that_a_country_only_helped_to_pay_for_fits_in_part():
    space = space_of("""id,title,year,countries,language,votes
own,Grey Harbour,2001,Germany,de,10
spoken,Two Banks,2002,Germany|United States,de,10
funded,Night Agent,2003,Germany|United States,,90000
grease,Grease,1978,United Kingdom,en,90000
full,The Full Monty,1997,United Kingdom|United States,en,10
a,Plain One,2004,United States,en,10
b,Plain Two,2005,United States,en,10
""")
    assert full_matches(space, "a german film") == {"own", "spoken"}
    assert full_matches(space, "a british film") == {"full"}
    assert "funded" in full_matches(space, "an american film")


def test_a_harmless_certificate_does_not_make_a_film_for_children():
    space = space_of("""id,title,year,genres,certificate,votes,keywords,darkness,intensity,demand
hard,Silent Orbit,1968,Science Fiction,G,90000,space,3,2,5
easy,Rocket Pals,1999,Science Fiction,G,10,space,1,2,1
sad,Lost Robot,2005,Family,G,10,space,4,2,2
""")
    assert full_matches(space, "about space, for a 7 year old") == {"easy", "sad"}
    assert answer(space, "about space, rated G")[0] == "hard"


def test_a_catalogue_with_few_certificates_says_so():
    space = space_of("id,title,year,certificate\na,One,2001,G\nb,Two,2002,\nc,Three,2003,\n")
    assert ask(space, "for a 7 year old").notes == (FEW_CERTIFICATES,)
    assert ask(space, "from the 2000s").notes == ()


def test_a_catalogue_with_certificates_has_no_such_note(films):
    assert ask(films, "for a 7 year old").notes == ()


def test_a_mood_counts_beside_a_subject():
    space = space_of("""id,title,year,votes,keywords,darkness,intensity,demand
light,Merry Wolf,2001,100,wolf,1,2,2
dark,Grim Wolf,2002,100,wolf,5,2,2
""")
    mood, with_subject = (
        {one.public_id: one.parts["tone"] for one in results(space, request)}
        for request in ("dark", "dark, about a wolf")
    )
    assert with_subject["dark"] - with_subject["light"] > mood["dark"] - mood["light"] + 1


def test_features_come_before_shorts_unless_there_is_no_time_for_them():
    space = space_of("""id,title,year,genres,runtime,votes,rating
short,Quick Laugh,2001,Comedy,8,120,7.1
feature,Long Laugh,2001,Comedy,95,100,7
special,Some Laughs,2001,Comedy,65,100,7
""")
    assert answer(space, "a comedy")[-1] == "short"
    assert answer(space, "a comedy under 65 minutes") == ["short", "special"]


def test_a_hidden_gem_is_one_that_the_starter_vouches_for():
    space = space_of("""id,title,year,genres,votes,rating
gem,Timecrimes,2007,Science Fiction,100,7
stray,Fan Reel,2007,Science Fiction,100,7.2
famous,Star Wars,1977,Science Fiction,100,7.4
""")
    assert answer(space, "underrated sci-fi") == ["gem", "stray", "famous"]


def test_a_film_is_recognised_although_its_title_ends_differently():
    space = space_of("""id,title,year,runtime
same,Hachiko: A Dog's Story,2009,93
other,Birdman of the Hills,2014,80
sign,"Planes, Trains & Automobiles",1987,
""")
    assert {space.ids[film] for film in labels(space).is_described.nonzero()[0]} == {"same", "sign"}


def test_a_style_is_the_labels_that_recur():
    space = space_of("id,title,year\nwindow,Rear Window,1954\nrope,Rope,1948\nburied,Buried,2010\nup,Up,2009\n")
    at = {public_id: film for film, public_id in enumerate(space.ids)}
    shares = labels(space).recurring_in([at["window"], at["rope"]])
    assert shares[at["buried"]] > shares[at["up"]] == 0
    assert not labels(space).recurring_in([at["window"]]).any()


@pytest.mark.parametrize(
    ("words", "label"), [("awful bosses", "About workplace"), ("an abusive husband", "About domestic abuse")]
)
def test_everyday_words_lead_to_the_starters_labels(words, label):
    space = space_of(
        "id,title,year,keywords\na,One,2001,workplace|domestic abuse\nb,Two,2002,workplace|domestic abuse\n"
    )
    assert [chip.label for chip in chips(ask(space, f"a film about {words}").query)] == [label]
