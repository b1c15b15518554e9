"""The sentences that curators write on links. They are stored with each space, and replace the computed reasons."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from similarity.engine.arrays import Strings
from similarity.ranking.query import Query
from similarity.space.space import Space

# The keys of the films at which the links start and end, and the links' sentences.
SOURCES, TARGETS, SENTENCES = "written.sources", "written.targets", "written.sentences"


class WrittenReasons:
    """The sentences on the links that start at the films which some people like. A private person's do not count."""

    def __init__(self, space: Space, people: Iterable[Query]) -> None:
        self._space, self._people = space, list(people)

    def reason(self, film: int) -> str:
        """Empty if there is none. Where several films are liked, it begins by naming the one that it speaks of."""
        space = self._space
        link = self._links_by_target.get(space.keys.item(film))
        if link is None:
            return ""
        sentence = Strings(SENTENCES, space.arrays)[link]
        if sum(len(person.likes) for person in self._people) == 1:
            return sentence
        (source,) = space.positions([space.arrays[SOURCES].item(link)])
        return f"Like {space.titles[source]} – {sentence}"

    @cached_property
    def _links_by_target(self) -> dict[int, int]:
        """Where several liked films link to one film, the best liked of them speaks."""
        space = self._space
        if SOURCES not in space.arrays:
            return {}
        named = [person for person in self._people if not person.private]
        strengths = {film: person.strengths.get(film, 1) for person in named for film in person.likes}
        sources, targets = space.arrays[SOURCES], space.arrays[TARGETS]
        links = np.flatnonzero(np.isin(sources, list(strengths))).tolist()
        links.sort(key=lambda link: strengths[sources.item(link)])
        return {targets.item(link): link for link in links}
