"""A request in English becomes an ordinary query."""

from recex.catalog.shelves.viewers import current_viewer
from recex.catalog.text import fold, tidy_lines
from similarity.asking.descriptions import read_description
from similarity.asking.effects import find_effects
from similarity.asking.films import FilmFinder
from similarity.asking.implied import add_implied_styles
from similarity.asking.lexicon import lexicon
from similarity.asking.listed import find_listed_subjects
from similarity.asking.names import NameFinder, find_shelves
from similarity.asking.phrases import Phrases
from similarity.asking.quantities import find_quantities
from similarity.asking.query_builder import QueryBuilder, Understanding
from similarity.asking.spelling import correct_spelling
from similarity.asking.stances import decide_stances
from similarity.asking.text import RequestText
from similarity.ranking.parameters import check_length
from similarity.ranking.query import Query
from similarity.space.space import Space


def understand(space: Space, request: str) -> Understanding:
    """Raises `BadRequest` if the request is too long."""
    check_length(request)
    text, this_year = RequestText(tidy_lines(request)), Query().this_year
    phrases = Phrases(lexicon(space), this_year)
    find_shelves(
        text,
        lambda: {fold(shelf.name): shelf.public_id for shelf in current_viewer().shelves.values() if fold(shelf.name)},
    )
    FilmFinder(text, space, phrases).find()
    correct_spelling(text, phrases)
    find_listed_subjects(text, phrases)
    find_effects(text)
    find_quantities(text, this_year)
    NameFinder(text, phrases).find()
    decide_stances(text)
    read_description(text, phrases.lexicon)
    add_implied_styles(text, phrases.lexicon)
    return QueryBuilder(space, text).build()
