"""What a column means, by its usual names."""

import re
from collections.abc import Mapping

from recex.catalog.attributes import ATTRIBUTES, NAME_LISTS
from recex.imports.formats.records import Subject, Unreadable
from recex.imports.formats.table import column_key

KEEP, IGNORE = "keep", "ignore"
# Starts the heading of a kept column in an export.
KEPT = "detail:"
# What a file of rejected rows adds to them.
REJECTION = ("rejected row", "rejected because")

# Each field's other names, folded. Where two columns mean one single-valued field, the earlier name here wins.
_FILMS = {
    "id": "filmid movieid itemid recordid reelid identifier",
    "title": "filmtitle movietitle primarytitle englishtitle filmname moviename film movie name seriestitle "
    "titre titel titulo titolo originaltitle",
    "year": "releaseyear titleyear yearofrelease yearreleased releasedyear startyear productionyear filmyear movieyear "
    "releasedate released datereleased release annee jahr ano anno date",
    "other_titles": "othertitle originaltitle alternativetitle alternatetitle alttitle aka alsoknownas",
    "directors": "director directorname directedby direction regie realisateur regista",
    "actors": "actor actorname cast castmember starring star mainactor maincast leadactor performer actress",
    "writers": "writer writername writtenby screenwriter screenplay",
    "crew": "",
    **{attribute.name: attribute.headings for attribute in ATTRIBUTES},
    "plot": "synopsis plotsummary plotsynopsis overview summary description storyline extract abstract",
    "poster_url": "poster posterlink image imageurl thumbnail cover coverurl",
    "imdb_id": "imdb tconst const imdbtitleid imdburl imdblink movieimdblink",
    "tmdb_id": "tmdb themoviedbid",
    "movielens_id": "movielens",
    "close": "closerecommendation closematch closematches closemoviematches closelink closerec closeid similar "
    "similarfilm similarmovie recommendation recommended",
    "creative": "creativerecommendation creativematch creativematches creativemoviematches creativelink creativerec "
    "creativeid",
    "type": "titletype mediatype",
    **dict.fromkeys(("director_ids", "actor_ids", "writer_ids", "other_ids", "starter"), ""),
}
_LINKS = {
    "source": "sourceid from fromid sourcefilm",
    "target": "targetid to toid targetfilm",
    "kind": "type linktype",
    "weight": "",
    "reason": "",
    "starter": "",
}
_GRADES = {
    "reader": "readerid user userid username",
    "film": "filmid movie movieid item itemid",
    "grade": "",
    "rating": "score stars",
    "time": "timestamp date ratedat",
    "reader_source": "",
}
LISTS = frozenset(
    {"other_titles", "directors", "actors", "writers", "close", "creative", *(one.name for one in NAME_LISTS)}
)


class Vocabulary:
    """The fields of one kind of table. `names` gives each field's other names, separated by spaces."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.fields = list(names)
        self._names = {field: [column_key(field), *others.split()] for field, others in names.items()}

    def assign(self, headings: list[str], mapping: Mapping[str, str]) -> list[str]:
        """Return the field of each column, or "". `mapping`, by column key, overrides the usual names."""
        fields = [self._fixed_field(heading, mapping) for heading in headings]
        spellings = [_spellings(heading) for heading in headings]
        for field, names in self._names.items():
            # The free columns that could be this field, with the best name first.
            candidates = sorted(
                (names.index(name), position)
                for position, (plain, numbered) in enumerate(spellings)
                if not fields[position]
                for name in (plain | numbered if field in LISTS else plain).intersection(names)
            )
            # A list may be spread over several columns. Any other field has one.
            if field not in LISTS:
                candidates = [] if field in fields else candidates[:1]
            for _, position in candidates:
                fields[position] = field
        return fields

    def _fixed_field(self, heading: str, mapping: Mapping[str, str]) -> str:
        """The field that RecEx's own headings or the mapping give a column, or ""."""
        if heading in REJECTION:
            return IGNORE
        if heading.startswith(KEPT):
            return KEEP
        field = mapping.get(column_key(heading), "")
        return field if field in (*self.fields, KEEP, IGNORE) else ""


VOCABULARIES: dict[Subject, Vocabulary] = {
    "grades": Vocabulary(_GRADES),
    "links": Vocabulary(_LINKS),
    "films": Vocabulary(_FILMS),
}
FIELDS = list(dict.fromkeys([*_FILMS, *_LINKS, *_GRADES]))
_NEEDS: dict[Subject, list[set[str]]] = {
    "grades": [{"reader", "film", "grade"}, {"reader", "film", "rating"}],
    "links": [{"source", "target"}],
    "films": [{"title"}],
}


def classify(headings: list[str], mapping: Mapping[str, str]) -> tuple[Subject | None, list[str]]:
    """What a table with this header holds, and the field of each column."""
    for subject, vocabulary in VOCABULARIES.items():
        fields = vocabulary.assign(headings, mapping)
        if any(needed.issubset(fields) for needed in _NEEDS[subject]):
            return subject, fields
    return None, fields


def parse_mapping(pairs: Mapping[str, str]) -> dict[str, str]:
    """From headings and fields as an admin types them."""
    fields = {column_key(field): field for field in (*FIELDS, KEEP, IGNORE)}
    mapping = {}
    for heading, name in pairs.items():
        if not (field := fields.get(column_key(name)) or fields.get(column_key(name) + "s")):
            raise Unreadable(f'"{heading}" cannot be read as "{name}". Choose from: {", ".join(fields.values())}.')
        mapping[column_key(heading)] = field
    return mapping


def _spellings(heading: str) -> tuple[set[str], set[str]]:
    """Return the names under which to look a heading up, and further names that count only for a list.

    The further names have no digits and no plural, so that `actor_1_name` and "Stars" are both found as actors.
    """
    parent, _, leaf = heading.rpartition(".")
    keys = {column_key(heading), column_key(re.sub(r"\([^()]*\)\Z", "", heading))}
    # In nested JSON, "details.runtime" is the runtime, but "studio.name" is not the name of the film.
    if column_key(parent) in ("movie", "film") or column_key(leaf) not in ("name", "id", "title", "date", "type"):
        keys.add(column_key(leaf))
    bare = {re.sub(r"\d+", "", key) for key in keys}
    return keys, bare | {key.removesuffix("s") for key in bare}
