"""The answers so far. They travel in the page's address, so Back takes the last one back and nothing is stored yet."""

from dataclasses import dataclass

from django.core.exceptions import BadRequest
from django.http import QueryDict

from recex.catalog.queries import film_keys
from similarity.ranking.query import Query

# The names of the parameters. All but the last mean the same on the explore page.
LIKE, SEEN, DISLIKE, UNSEEN = VERDICTS = ("like", "seen", "dislike", "unseen")
MOST_ANSWERS = 200


@dataclass(frozen=True)
class Answer:
    verdict: str
    film_id: str
    film_key: int


@dataclass(frozen=True)
class Answers:
    """In the order in which they were given."""

    given: tuple[Answer, ...]

    @classmethod
    def read(cls, parameters: QueryDict) -> "Answers":
        """Each `card` is a verdict, a colon and a film's id. A film that has left the catalogue is passed over."""
        cards = [card.partition(":") for card in parameters.getlist("card")]
        if len(cards) > MOST_ANSWERS:
            raise BadRequest(f"The deck takes at most {MOST_ANSWERS} answers.")
        if any(verdict not in VERDICTS for verdict, _, _ in cards):
            raise BadRequest(f"card must be one of {', '.join(VERDICTS)}, a colon and a film.")
        keys = film_keys([film for _, _, film in cards])
        by_film = {keys[film]: Answer(verdict, film, keys[film]) for verdict, _, film in cards if film in keys}
        return cls(tuple(by_film.values()))

    def __len__(self) -> int:
        return len(self.given)

    @property
    def cards(self) -> list[str]:
        """The reverse of `read`."""
        return [f"{one.verdict}:{one.film_id}" for one in self.given]

    @property
    def is_liked(self) -> dict[int, bool]:
        return {one.film_key: one.verdict == LIKE for one in self.given}

    @property
    def grades(self) -> list[tuple[str, str]]:
        """As parameters of the explore page."""
        return [(one.verdict, one.film_id) for one in self.given if one.verdict != UNSEEN]

    @property
    def graded_films(self) -> list[int]:
        return [one.film_key for one in self.given if one.verdict != UNSEEN]

    @property
    def query(self) -> Query:
        return Query(likes=self._films(LIKE), dislikes=self._films(DISLIKE), seen=self._films(SEEN))

    def _films(self, verdict: str) -> tuple[int, ...]:
        return tuple(one.film_key for one in self.given if one.verdict == verdict)
