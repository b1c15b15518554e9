import pytest

from recex.catalog.models import Film, Import, Person
from similarity.ranking.filters import Filters
from similarity.web import listing
from similarity.web.browsing import SORTS
from tests.helpers import film, key

pytestmark = pytest.mark.django_db

FILTERS = [
    Filters(),
    Filters(genres=["Crime"]),
    Filters(genres=["Crime"], year_from=1990),
    Filters(max_age=0),
    Filters(people=["joel-coen"]),
]


@pytest.fixture(autouse=True)
def forgotten(catalogue):
    listing.forget()


def listed(filters, sort="popular"):
    return list(listing.Listing(filters, Filters()).keys(SORTS[sort][1]))


@pytest.mark.parametrize("is_importing", [False, True])
def test_a_list_is_what_the_database_would_give(is_importing):
    if is_importing:
        Import.objects.create(name="a large one")
    sizes = set()
    for filters in FILTERS:
        for sort, (_, order) in SORTS.items():
            expected = list(listing.keys_in_order(Film.objects.filter(filters.condition()), order))
            assert listed(filters, sort) == expected
            sizes.add(len(expected))
    assert len(sizes) >= 3


def test_an_edit_shows_at_once():
    nineties, by_joel = Filters(year_from=1990, year_to=1999), Filters(people=["joel-coen"])
    assert key("fargo") in set(listed(nineties)) & set(listed(by_joel))
    film("fargo").credits.filter(person=Person.objects.get(public_id="joel-coen")).delete()
    assert key("fargo") not in listed(by_joel)
    Film.objects.filter(public_id="fargo").update(year=2030)
    assert key("fargo") not in listed(nineties)
    assert listed(Filters(), "newest")[0] == key("fargo")


def test_known_filters_combine_without_reading_any_film(django_assert_max_num_queries):
    for filters in (Filters(genres=["Crime"]), Filters(year_from=1990)):
        listed(filters)
    with django_assert_max_num_queries(3) as queries:
        assert listed(Filters(genres=["Crime"], year_from=1990))
    assert not any('"catalog_film"' in query["sql"] for query in queries)
