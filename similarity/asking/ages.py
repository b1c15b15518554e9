"""The viewers' ages, and the certificates that a request allows. Where in doubt, the lower age is taken."""

import re

from recex.catalog.attributes.certificates import certificate_age
from similarity.asking.numbers import DECIMAL, HOURS, MINUTES, NOT, NUMBERS, number_in
from similarity.asking.text import Kind, RequestText, Stance, phrase

ADULT_AGE = 18
# A child in the first grade of an American school is at least this old.
FIRST_GRADE_AGE = 6
NO_AGE_READ = "No age limit is set. If a child is watching, add their age, as in “for a 7-year-old”."

_CHILD = (
    r"(?:kids?|kiddos?|child|children|sons?|daughters?|nieces?|nephews?|boys?|girls?|twins|grand\w+|teens|teenagers?"
    r"|youngest|little ones?)"
)
_AGE = rf"{DECIMAL}(?: and a half| 1 / 2)?"
_AGES = rf"(?P<ages>{_AGE}(?: (?:,|, and|and|to|or|-|/|and an?) {_AGE}){{0,3}})"
_NO_UNIT = rf"(?! (?:{HOURS}|{MINUTES}|of|stars?|films?|movies?|{_CHILD})\b)"
_ROUGHLY = r"(?:(?:just|only|almost|nearly|about|around|now|both|all|under|over|up to|turned|turning|turns) )*"
_SOMEBODY_IS = r"(?:(?:he|she|they)(?: is| are)|hes|shes|theyre|im|i am)"
_YEARS_OLD = r"(?:(?:years?|yrs?|y)(?: \.)? ?olds?|yos?|y o|years of age)"
_MONTHS = phrase(rf"(?P<months>{DECIMAL}) (?:months?|mo) olds?")
_AGED = phrase(
    rf"(?:{_CHILD} )?(?:\( )?(?:max |maximum )?(?:aged?|ages)(?: limit| rating| range| group)?(?: of| is| :)? "
    rf"{_ROUGHLY}{_AGES}(?: \+| and (?:up|over|under))?"
)
_AGE_PATTERNS = (
    phrase(rf"{_AGES} {_YEARS_OLD}(?: {_CHILD})?"),
    _AGED,
    phrase(rf"{_CHILD} (?:\( |, |: |- )?(?:(?:who )?(?:is|are) |whos |of )?{_ROUGHLY}(?!one is){_AGES}{_NO_UNIT}"),
    phrase(rf"(?:for|suits?) (?:the )?under (?P<ages>\d\d?)s?{_NO_UNIT}|under (?P<single>[3-9]|1[0-8])s"),
    phrase(rf"(?:for|suits?) {_AGES} (?:\+|and up)|for (?:an?|my|our) (?P<single>{_AGE}) (?:years?|yrs?|y)"),
    phrase(r"(?P<ages>[3-9]|1[0-7]) (?:and|or) (?:under|younger)"),
    phrase(rf"{_SOMEBODY_IS} {_ROUGHLY}(?!one\b){_AGES}{_NO_UNIT}(?! (?:friends|people|guys|adults|tired|lazy)\b)"),
)
# These are ages only in a request that speaks of somebody's children: "my kids, one is 4 and the other 12".
_OWN_CHILD = phrase(rf"(?:my|our|for|with)(?: \w+){{0,2}} {_CHILD}")
_OWN_COMPANION = phrase(r"(?:my|our)(?: \w+){1,2} (?:, )?(?:who|whos)")
_AGE_OF_A_CHILD = phrase(rf"(?:is|are|whos|other|turned|turning|turns|be) {_ROUGHLY}(?!one\b){_AGES}{_NO_UNIT}")
_GRADES = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_GRADE = phrase(rf"(?:(?P<spelt>{'|'.join(_GRADES)})|(?P<figure>[1-9])(?:st|nd|rd|th)) (?:graders?|grade class)")
# "About a 12 year old" describes a character, but "where a 6 year old won't be scared" a viewer.
_CHARACTER = re.compile(r"\b(?:about|where|following|follows|starring|featuring)(?: an?| two| some)?$")
_SAID_OF_VIEWERS = frozenset({"wont", "wouldnt", "will", "would", "can", "could"})

_LEVEL = r"g|u|r|pg(?: ?13)?|12a?|15|18"
_CERTIFICATE = phrase(
    rf"{NOT}(?:(?P<above>above|over|beyond|(?:higher|stronger|more|worse) than) |(?P<below>below|under) )?"
    rf"(?:[gu] (?:or|/|and|,) )?(?:rated (?P<rated>{_LEVEL})"
    r"|(?P<letter>g|u|r|12|15|18) (?:rated|rating|cert|certificate)"
    r"|(?P<plain>pg(?: ?13)?|12a|nc ?17|fsk ?\d\d?|tv (?:y7?|g|pg|14|ma))(?: rated| rating)?)"
    r"(?: (?:or|/) (?:(?P<other>pg(?: ?13)?)|[gu]))?(?: (?:at most|max|or (?:under|lower|below|less|milder)))?"
)
# After "no" or "nothing over a", a bare letter or number is a certificate.
_REFUSED_CERTIFICATE = phrase(
    r"(?:no|not|nothing) (?:(?P<above>above|over|(?:higher|stronger) than) )?(?:an? )?"
    rf"(?P<level>r|12|15|18)s?(?: \+)?(?! (?:{HOURS}|{MINUTES}|years?|yrs?|yo|months?)\b)"
)
_MAY_BE_AN_AGE = phrase(
    rf"(?:my|our)(?: \w+)? (?!grand[mpf]){_CHILD}|(?:years?|yrs?) ?olds?|{DECIMAL} {_YEARS_OLD}"
    r"|age (?:limit|rating|appropriate)|\d\d? \+"
    r"|\d\d? (?:anos|ans|anni|jahr\w*|jaar|ar|lat)|ninos?|enfants?"
    r"|fue?r kinder|kinder(?:n|film\w*)|bambin[io]|criancas?"
)


def find_certificates(text: RequestText) -> None:
    for match, start, end in text.matches(_CERTIFICATE):
        age = _certificate_limit(match)
        text.take(Kind.IGNORED if age is None else Kind.AGE, age, start, end, Stance.REQUIRED)
    for match, start, end in text.matches(_REFUSED_CERTIFICATE):
        if age := certificate_age(match["level"]):
            text.take(Kind.AGE, age if match["above"] else age - 1, start, end, Stance.REQUIRED)
    # An "age rating" is no score out of ten.
    for match, start, end in text.matches(_AGED):
        if "rating" in match[0]:
            _take_age(text, _youngest(match), start, end)


def _certificate_limit(match: re.Match[str]) -> int | None:
    """A "PG" allows up to its own age, and "not R" up to a year less. An "R" limits nothing."""
    age = certificate_age(match["other"] or match["rated"] or match["letter"] or match["plain"])
    if age is None:
        return None
    if match["negated"]:
        return age if match["above"] else max(age - 1, 0)
    if match["below"]:
        return max(age - 1, 0)
    return None if match["above"] or age >= 17 else age


def find_ages(text: RequestText) -> None:
    has_own_child = any(text.matches(_OWN_CHILD)) or any(text.matches(_OWN_COMPANION))
    for match, start, end in text.matches(_MONTHS):
        _take_age(text, int(number_in(match["months"]) // 12), start, end)
    for match, start, end in text.matches(_GRADE):
        years_at_school = _GRADES.index(match["spelt"]) if match["spelt"] else int(match["figure"]) - 1
        _take_age(text, FIRST_GRADE_AGE + years_at_school, start, end)
    for pattern in (*_AGE_PATTERNS, _AGE_OF_A_CHILD) if has_own_child else _AGE_PATTERNS:
        for match, start, end in text.matches(pattern):
            if has_own_child or not _is_in_story_or_title(text, start, end):
                _take_age(text, _youngest(match), start, end)


def _is_in_story_or_title(text: RequestText, start: int, end: int) -> bool:
    """The numbers in "a boy who is 12" and "mean girls 2" are no viewer's age, unlike those in "two boys, 6 and 8"."""
    previous, words = text.word(start - 1), text.words[start:end]
    is_described = previous.isalpha() and previous not in NUMBERS
    return words[0] in ("boy", "boys", "girl", "girls") and is_described and (len(words) == 2 or "who" in words)


def _youngest(match: re.Match[str]) -> int:
    ages = re.sub(r" and a half| 1 / 2", "", match["ages"] or match["single"])
    return int(min(number_in(age) for age in re.split(r" (?:, and|,|and|to|or|-|/) ", ages)))


def _take_age(text: RequestText, age: int, start: int, end: int) -> None:
    if _CHARACTER.search(text.before(start, 2)) and text.word(end) not in _SAID_OF_VIEWERS:
        text.take(Kind.WORDS, " ".join(text.words[start:end]), start, end)
    else:
        text.take(Kind.AGE if age < ADULT_AGE else Kind.IGNORED, age, start, end, Stance.REQUIRED)


def may_name_a_child(text: RequestText) -> bool:
    """Whether somebody may believe that these words have set an age limit."""
    about_films = {
        at for one in text.findings if one.kind in (Kind.YEARS, Kind.FILM) for at in range(one.start, one.end)
    }
    words = (token.word for at, token in enumerate(text.tokens) if at not in about_films)
    return bool(_MAY_BE_AN_AGE.search(" ".join(words)))
