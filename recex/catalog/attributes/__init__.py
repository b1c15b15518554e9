"""Every attribute of a film, and every filter, is declared here and nowhere else.

To add an attribute, give `Film` a field, make the migration and add an entry to `ATTRIBUTES`. Import, export, the
snapshot, the API, the admin and the film page read that list. To add a filter, add an entry to `FILTERS`. Addresses,
profiles, the API, the command line, browsing and the controls read that one.
"""

from recex.catalog.attributes.certificates import certificate_age
from recex.catalog.attributes.filters import (
    AllOf,
    AnyOf,
    AtLeast,
    AtMost,
    Crediting,
    CreditingAll,
    CreditingNone,
    Filter,
    MeasuresAtMost,
    NoneOf,
)
from recex.catalog.attributes.kinds import Attribute, Label, NameList, Number
from recex.catalog.attributes.languages import language_code, language_name
from recex.catalog.attributes.shelves import ShelfFilter

# The year is part of a film's name, as in "Fargo (1996)". It is read, matched and shown together with the title, so it
# is not among `ATTRIBUTES`. Snapshots and filters treat it like any other number.
YEAR = Number("year", unit="Years")

# After its name, each entry lists the other headings that its column may have in a file. They are in lower case and
# without spaces or punctuation, so "listedin" matches a column called "Listed in" or "listed_in".
GENRES = NameList("genres", "genre genrename category categories listedin")
COUNTRIES = NameList("countries", "country productioncountries productioncountry countryoforigin origincountry origin")
RUNTIME = Number(
    "runtime",
    "runtimeminutes runtimemin runningtime runningtimeminutes duration durationminutes length minutes",
    pattern="{} min",
    unit="Minutes",
    is_listed=False,  # It stands beside the year, under the title.
)
KEYWORDS = NameList("keywords", "keyword plotkeywords plotkeyword tags tag themes subjects", ordered=True)
LANGUAGE = Label(
    "language",
    "originallanguage languagecode lang languages spokenlanguages langue sprache idioma lingua",
    standardise=language_code,
    spell_out=language_name,
)
CERTIFICATE = Label(
    "certificate",
    "certification contentrating agerating mpaarating mpaa rated agecertification ratingcertificate bbfc fsk",
)
VOTES = Number(
    "votes", "votecount numvotes imdbvotes noofvotes numberofvotes numvotedusers ratingcount", pattern="{:,}"
)
RATING = Number(
    "rating",
    "voteaverage averagerating imdbrating imdbscore avgvote avgrating meanrating tmdbrating",
    pattern="{:.1f} out of 10",
)
SERIES = Label("series", "seriesname filmseries franchise belongstocollection belongstocollectionname collectionname")
# How well known a film is, from 1 to 5. The model uses it for a film that has no votes. Pages do not show it, since it
# would be taken for a rating.
RENOWN = Number("renown", is_listed=False)
# The three scales of tone. A film's page shows them together, with estimates for those that it lacks.
TONE = tuple(Number(name, is_listed=False) for name in ("darkness", "intensity", "demand"))

# In the order in which pages and exports list them.
ATTRIBUTES: tuple[Attribute, ...] = (
    GENRES,
    COUNTRIES,
    RUNTIME,
    KEYWORDS,
    LANGUAGE,
    CERTIFICATE,
    VOTES,
    RATING,
    SERIES,
    RENOWN,
    *TONE,
)

SHELF = ShelfFilter(
    "shelf",
    takes_any=True,
    label="Only on these shelves",
    meaning="Only films on any of these shelves, by id or name. `any` sets the site's default shelf aside.",
    wording="On {}",
)
NOT_SHELF = ShelfFilter(
    "not_shelf",
    label="Not on these shelves",
    meaning="No film on any of these shelves, by id or name.",
    wording="Not on {}",
)
MAX_AGE = MeasuresAtMost(
    "max_age",
    CERTIFICATE,
    measure=certificate_age,
    highest=99,
    label="Suitable at age",
    meaning="Only films whose certificate suits this age, in years. A film without a certificate is left out.",
    wording="Suitable at age {}",
)

# A film must pass every filter that is set. They stand in the order of their controls. `label` is shown on the control,
# `meaning` in the API's reference, and `wording` wherever a chosen value is described. `stored_as` is given only where
# stored profiles know the filter by another name.
FILTERS: tuple[Filter, ...] = (
    SHELF,
    NOT_SHELF,
    AtLeast("year_from", YEAR, label="From the year", meaning="The earliest year.", wording="From {}"),
    AtMost("year_to", YEAR, label="To the year", meaning="The latest year.", wording="Up to {}"),
    AtLeast(
        "runtime_from",
        RUNTIME,
        label="At least this many minutes",
        meaning="The shortest runtime, in minutes.",
        wording="At least {} min",
    ),
    AtMost(
        "runtime_to",
        RUNTIME,
        label="At most this many minutes",
        meaning="The longest runtime, in minutes.",
        wording="At most {} min",
    ),
    AnyOf(
        "with_genre",
        GENRES,
        label="Only these genres",
        meaning="Only films with any of these genres.",
        wording="{}",
        stored_as="genres",
    ),
    AllOf(
        "all_genres",
        GENRES,
        label="All of these genres",
        meaning="Only films with every one of these genres.",
        wording="{}",
    ),
    NoneOf(
        "without_genre",
        GENRES,
        label="None of these genres",
        meaning="No film with any of these genres.",
        wording="Not {}",
        stored_as="without_genres",
    ),
    AnyOf(
        "country",
        COUNTRIES,
        label="Only from",
        meaning="Only films from any of these countries.",
        wording="Made in {}",
        stored_as="countries",
    ),
    NoneOf(
        "without_country",
        COUNTRIES,
        label="Not from",
        meaning="No film from any of these countries.",
        wording="Not made in {}",
    ),
    AnyOf(
        "language",
        LANGUAGE,
        label="Only in these languages",
        meaning="Only films whose original language is one of these, by code or name.",
        wording="In {}",
    ),
    NoneOf(
        "without_language",
        LANGUAGE,
        label="Not in these languages",
        meaning="No film whose original language is one of these, by code or name.",
        wording="Not in {}",
    ),
    AnyOf("keyword", KEYWORDS, label="Keywords", meaning="Only films with any of these keywords.", wording="About {}"),
    NoneOf(
        "without_keyword",
        KEYWORDS,
        label="None of these keywords",
        meaning="No film with any of these keywords.",
        wording="Not about {}",
        has_control=False,
    ),
    MAX_AGE,
    AtLeast(
        "min_rating",
        RATING,
        label="Rated at least",
        meaning="The lowest mean rating, out of 10.",
        wording="Rated {} or higher",
    ),
    AnyOf(
        "series",
        SERIES,
        label="Series",
        meaning="Only films of any of these series.",
        wording="Part of {}",
        has_control=False,
    ),
    Crediting(
        "person",
        label="People",
        meaning="Only films with any of these people, by id.",
        wording="With {}",
        stored_as="people",
        has_control=False,
    ),
    Crediting(
        "directed_by",
        role="director",
        label="Directors",
        meaning="Only films that any of these people directed, by id.",
        wording="Directed by {}",
        has_control=False,
    ),
    Crediting(
        "with_actor",
        role="actor",
        label="Actors",
        meaning="Only films in which any of these people act, by id.",
        wording="With {} in the cast",
        has_control=False,
    ),
    CreditingAll(
        "all_people",
        label="All of these people",
        meaning="Only films with every one of these people, by id.",
        wording="With {}",
        has_control=False,
    ),
    CreditingNone(
        "without_person",
        label="None of these people",
        meaning="No film with any of these people, by id.",
        wording="Without {}",
        has_control=False,
    ),
)

# The attributes that are columns of the film table, and those that have tables of their own.
SINGLE_VALUED = tuple(one for one in ATTRIBUTES if isinstance(one, Number | Label))
NAME_LISTS = tuple(one for one in ATTRIBUTES if isinstance(one, NameList))

# The pairs of filters that bound one number from below and from above.
RANGES = tuple(
    (lower, upper)
    for lower in FILTERS
    for upper in FILTERS
    if isinstance(lower, AtLeast) and isinstance(upper, AtMost) and lower.attribute is upper.attribute
)
