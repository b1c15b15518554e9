"""Drawn covers. How they look in a browser is in tests/browser/test_covers.py."""

import re
from collections import Counter
from statistics import fmean
from xml.etree import ElementTree

import pytest

from recex.catalog.cards import film_cards
from recex.catalog.covers import Subject, draw_cover
from recex.catalog.covers.canvas import FRAMES
from recex.catalog.covers.genres import DRAMA, STYLES, style_of
from recex.catalog.covers.lettering import title_size
from recex.catalog.models import Credit, Film, Genre, Person

TITLES = [f"Film {number}" for number in range(120)]


def mean_colour(**facts):
    """The mean lightness and chroma of the covers of many films with these facts."""
    drawings = "".join(draw_cover(Subject(title, **facts)).drawing for title in TITLES)
    colours = re.findall(r"oklch\(([\d.]+) ([\d.]+)", drawings)
    return [fmean(map(float, values)) for values in zip(*colours, strict=True)]


def test_a_film_keeps_its_cover_and_a_remake_gets_another():
    draw = draw_cover.__wrapped__
    first = draw(Subject("Solaris", 1972, ("Drama", "Science Fiction")))
    assert first == draw(Subject("Solaris", 1972, ("Science Fiction", "Drama")))
    assert first != draw(Subject("Solaris", 2002, ("Drama", "Science Fiction")))


def test_tone_sets_the_colours_and_genre_stands_in_for_it():
    assert mean_colour(darkness=1)[0] > mean_colour(darkness=3)[0] > mean_colour(darkness=5)[0]
    assert mean_colour(intensity=5)[1] > mean_colour(intensity=1)[1]
    assert mean_colour(genres=("Comedy",))[0] > mean_colour(genres=("Horror",))[0] + 0.2


def test_genres_are_known_by_their_usual_names():
    assert style_of("Sci-Fi") is style_of("Science Fiction") is not DRAMA
    assert style_of("Film-Noir") is STYLES["film noir"]
    assert style_of("Krimi") is DRAMA


@pytest.mark.parametrize("genre", ["drama", *STYLES])
def test_every_drawing_is_distinct_svg_without_the_title(genre):
    drawings = {draw_cover(Subject(f"<script>{title}", genres=(genre,))).drawing for title in TITLES}
    assert len(drawings) == len(TITLES)
    tags = {element.tag for drawing in drawings for element in ElementTree.fromstring(drawing).iter()}
    assert tags <= {"svg", "g", "path", "circle"}


def test_films_of_one_genre_seldom_share_both_frame_and_lettering():
    """These two tell covers apart when their motif and hues happen to agree."""
    covers = [draw_cover(Subject(title, genres=("Horror",))) for title in TITLES]
    layouts = Counter(
        (next((name for name, opening in FRAMES.items() if opening in drawing), ""), classes.split()[1])
        for drawing, classes in covers
    )
    assert max(layouts.values()) < len(covers) / 8


def test_a_title_shrinks_for_its_widest_word_and_for_its_length():
    assert title_size("Up") > title_size("Fundamentals") > title_size("WWWWWWWWWWWW")
    assert title_size("The Good") > title_size("The Good, the Bad and the Ugly")


@pytest.mark.django_db
def test_a_card_has_each_director_and_genre_once_and_its_runtime(django_assert_num_queries):
    film = Film.objects.create(public_id="fargo", title="Fargo", year=1996, runtime=98, darkness=4)
    film.genres.set([Genre.objects.create(name=name) for name in ("Crime", "Comedy")])
    for billing, name in enumerate(("Joel", "Ethan"), 1):
        person = Person.objects.create(public_id=name, name=name)
        Credit.objects.create(film=film, person=person, role="director", billing=billing)
    with django_assert_num_queries(1):
        (card,) = film_cards([film.pk])
    assert card.caption_with_runtime == "1996 · 98\N{NO-BREAK SPACE}min · Joel, Ethan"
    assert card.cover == draw_cover(Subject("Fargo", 1996, ("Comedy", "Crime"), darkness=4))
