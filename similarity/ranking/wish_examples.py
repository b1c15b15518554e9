"""Some hundreds of subjects that people ask for, each with films that are plain examples of it. All model-labelled.

Keywords and plots cannot tell that a film has a great soundtrack, or that it is about chess and does not only show a
game. In the files of `wish_example_lists`, a subject's name stands in square brackets. Lines that start with "=" give
other ways to ask for it, and lines with "~" narrower subjects, as "monks" is beside "religion". A line with "+" names
subjects that a refusal of this one takes in. The other lines give titles and years, the plainest examples first.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from recex.catalog.text import fold
from similarity.engine.english import singular

FOLDER = Path(__file__).with_name("wish_example_lists")
# "Clear his name" and "clear their name" are one phrasing.
SMALL_WORDS = frozenset({"a", "an", "the", "his", "her", "their"})
# A film is one of the subjects of these files, and is not about it.
_FILES_OF_STYLES = ("kinds-of-film", "styles-and-moods", "adaptations", "occasions")
_FILE_OF_OCCASIONS = "occasions"


class Subject(NamedTuple):
    name: str
    is_style: bool
    # An occasion, such as a first date, only tilts a list.
    is_occasion: bool
    # Each is a title and a year, as in "Heat 1995".
    films: tuple[str, ...]
    # Whoever refuses this subject refuses those of these names too.
    takes_in: tuple[str, ...]


class Phrasing(NamedTuple):
    text: str
    subject: Subject
    # If true, only some of the subject's films are examples of it.
    is_narrower: bool

    @property
    def keyword(self) -> str:
        """What a wish calls it."""
        return fold(self.text if self.is_narrower else self.subject.name)


def phrasing_of(words: str) -> Phrasing | None:
    return phrasings().get(phrasing_key(words))


def subject_named(keyword: str) -> Subject | None:
    """Only by its own name, folded."""
    phrasing = phrasing_of(keyword)
    return phrasing.subject if phrasing and fold(phrasing.subject.name) == keyword else None


def phrasing_key(words: str) -> str:
    return " ".join(singular(word) for word in fold(words).split() if word not in SMALL_WORDS)


@cache
def phrasings() -> dict[str, Phrasing]:
    """By their keys. Each subject's name is one of them."""
    return {phrasing_key(one.text): one for one in read_phrasings()}


def read_phrasings() -> Iterator[Phrasing]:
    for path in sorted(FOLDER.glob("*.txt")):
        _comment, *entries = path.read_text(encoding="utf-8").split("\n\n")
        for heading, *lines in map(str.splitlines, entries):
            subject = Subject(
                name=heading.strip("[]"),
                is_style=path.stem in _FILES_OF_STYLES,
                is_occasion=path.stem == _FILE_OF_OCCASIONS,
                films=tuple(film for line in lines if line[0] not in "=~+" for film in line.split(" | ")),
                takes_in=tuple(_marked(lines, "+")),
            )
            yield from (Phrasing(text, subject, is_narrower=False) for text in (subject.name, *_marked(lines, "=")))
            yield from (Phrasing(text, subject, is_narrower=True) for text in _marked(lines, "~"))


def _marked(lines: list[str], mark: str) -> list[str]:
    return [item for line in lines if line[0] == mark for item in line[2:].split(", ")]
