"""The reasons that a request gives: the wished-for words that a film has, and its plain facts."""

from scipy.sparse import csr_array

from recex.catalog.attributes import RATING
from similarity.engine.arrays import unpack_sparse
from similarity.engine.english import with_capitals
from similarity.engine.linear import row
from similarity.engine.signal import listed
from similarity.ranking.derived import derived
from similarity.ranking.query import Query
from similarity.ranking.wish_scoring import WishScores
from similarity.space.space import KEPT, Space

MOST_WORDS = MOST_GENRES = 3


def words_found(wishes: WishScores, film: int) -> str:
    """Return "Matches “heist” and “twist”", with the words that weigh most first, or nothing."""
    place = wishes.words.scope.place(film)
    if place is None:
        return ""
    presences = ((term.presence.item(place), term) for term in wishes.words.terms)
    found = [(presence * term.weight, term.label) for presence, term in presences if presence]
    labels = dict.fromkeys(with_capitals(label) for _, label in sorted(found, reverse=True))
    return f"Matches {listed([f'“{label}”' for label in labels][:MOST_WORDS])}" if labels else ""


def facts_asked_for(space: Space, query: Query, film: int) -> str:
    """Return "Crime and thriller from South Korea, 132 min, rated 8.1". Countries and length are told if asked for."""
    filters = query.filters.stored()
    genres = [name.lower() for name in _names(space, "genres", film)[:MOST_GENRES]]
    kind = listed(genres) if genres else "a film"
    if countries := [name for name in _names(space, "countries", film) if name in filters.get("countries", ())]:
        kind += f" from {listed(countries)}"
    facts = [kind[0].upper() + kind[1:]]
    runtime, rating = space.numbers["runtime"].item(film), space.numbers[RATING.name].item(film)
    if runtime and filters.keys() & {"runtime_from", "runtime_to"}:
        facts.append(f"{runtime:.0f} min")
    if "max_age" in filters:
        facts += [f"certificate {name}" for name in _names(space, "certificate", film)]
    if rating:
        facts.append(f"rated {rating:.1f}")
    return ", ".join(facts)


def _names(space: Space, attribute: str, film: int) -> list[str]:
    """One film's genres, countries or certificate."""
    names = space.tags[attribute].names
    return [names[at] for at in row(derived(space, _names_by_film)[attribute], film)[0].tolist()]


def _names_by_film(space: Space) -> dict[str, csr_array]:
    attributes = ("genres", "countries", "certificate")
    return {name: unpack_sparse(f"{KEPT}tags.{name}", space.arrays).T.tocsr() for name in attributes}
