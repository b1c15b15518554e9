"""Running times, years and ratings in a request. `ages` reads the ages."""

import re

from recex.catalog.attributes import RUNTIME, YEAR
from similarity.asking.ages import find_ages, find_certificates
from similarity.asking.numbers import DECIMAL, HOURS, MINUTES, NOT, NUMBERS, TENS, WHOLE, number_in
from similarity.asking.text import Kind, Range, RequestText, Stance, phrase

# "About two hours" reaches this many minutes to either side, and "around 1995" this many years.
ROUGH_MINUTES, ROUGH_YEARS = 15, 3
# A bare length, as in "90 minutes", is the time that somebody has. From this length on it is a wish for a long film.
EPIC_MINUTES = 170

_DECADES = {f"{word[:-1]}ies": 1900 + NUMBERS[word] for word in TENS.split()} | {"noughties": 2000, "aughts": 2000}

# Lengths.
_DURATION = (
    rf"(?:half an hour|(?:{DECIMAL}|an?|a couple of|a couple)(?: and a half| 1 / 2)? {HOURS}"
    rf"(?: and a (?:half|quarter)|(?: and)? {WHOLE} {MINUTES}"
    r"| [0-5]\d(?! (?:years?|yo|yrs?))| (?:twenty|thirty|forty))?"
    rf"|hour and a half|{WHOLE}(?: ish)? {MINUTES}|[0-3]:[0-5]\d(?: {HOURS})?)"
)
_LESS = r"under|below|less than|shorter than|fewer than|within|inside|up to|at most|max|maximum(?: of)?|sub|<=?"
_MORE = r"over|above|more than|longer than|beyond|past|exceeding|at least|min|minimum(?: of)?|>=?"
_ROUGHLY = r"about|around|roughly|approx|approximately|close to|circa"
_OR_LESS = r"or (?:less|under|shorter|fewer|below)|max|maximum|tops|at (?:the )?most|and under"
_OR_MORE = r"or (?:more|over|longer|above)|\+|plus|minimum|at least|and (?:up|over)"
_LENGTH_BETWEEN = phrase(
    rf"(?:between |from )?(?P<low>{_DURATION}|{DECIMAL}) (?:and|to|-) (?P<high>{_DURATION})(?: long)?"
)
_LENGTH = phrase(
    rf"{NOT}(?:(?P<less>{_LESS}) |(?P<more>{_MORE}) )?(?P<roughly>(?:{_ROUGHLY}) )?(?P<length>{_DURATION})(?: long)?"
    rf"(?: (?P<or_less>{_OR_LESS})| (?P<or_more>{_OR_MORE})| (?P<or_so>or so|ish))?"
)
# Without a unit, only these numbers are likely to be minutes.
_BARE_LENGTH = phrase(rf"(?:{_LESS}) (?P<length>[6-9][05]|1\d[05])(?! (?:years?|%|percent|dollars))")

# Years.
_YEAR = r"(?:18[89]\d|19\d\d|20[0-4]\d)"
_PART = r"(?:early|mid|late)"
_DECADE = rf"(?:the )?(?:{_PART} (?:(?:to|or|and) {_PART} )?)?(?:(?:18|19|20)?\d0s|{'|'.join(_DECADES)}|2 thousands)"
_TIME = rf"(?:{_DECADE}|(?:the year )?{_YEAR})"
_MADE = r"(?:(?:made|released|filmed|shot|came out|produced) )?"
_SETTING = phrase(
    rf"(?:set|takes? place|taking place|happens|about(?= the))(?: \w+){{0,3}}? (?:in |during )?(?P<time>{_TIME})"
    r"|(?:\d\d?(?:st|nd|rd|th)(?<!20th)(?<!21st)) century"
)
_YEARS_BETWEEN = phrase(
    rf"{_MADE}(?:between |from |in )?(?P<low>{_TIME}) (?:and|to|-|/|or|through|thru|until|till|,)?"
    rf" ?(?P<high>{_TIME}|(?<=- )\d\d)(?: (?:,|or|and|/) (?:or |and )?(?P<last>{_TIME}))?"
)
_YEARS = phrase(
    rf"{NOT}{_MADE}(?:from )?(?:(?P<before>before|pre|prior to|older than|earlier than|<)"
    r" |(?P<until>until|till|up to|up until|<=) |(?P<after>after|post|newer than|later than|more recent than|past|>)"
    rf" |(?P<since>since|>=) |(?P<roughly>around|circa) |in )?(?P<time>{_TIME})"
    r"(?: (?P<onwards>onwards?|on(?= [.,]|$)|\+|forwards?|(?:or|and) (?:later|newer|after|up|beyond|more recent)"
    r"|(?:to|until|till) (?:now|today|the present|present))| (?P<backwards>(?:or|and) (?:earlier|older|before)))?"
)
_LAST_YEARS = phrase(
    r"(?:(?:in|from|within|of) )?(?:the )?(?:last|past) "
    rf"(?:(?P<count>{WHOLE}|few|couple(?: of)?) years|(?P<one>decade|year))"
    rf"|(?:less than|under|no more than|at most) (?P<old>{WHOLE}) years old"
    rf"|(?:no|not|nothing) older than (?P<older>{WHOLE}) years"
)
_THIS_PERIOD = phrase(
    r"(?:from )?(?:this (?P<this>year|decade|century|millennium)|(?:the )?(?P<century>20th|21st|last) century)"
)

_SCORE = r"(?P<score>[1-9](?:\.\d)?)"
_AT_LEAST = r"(?:(?:of|is|above|over|at least|higher than|better than|more than|>=?) ){0,2}"
_OR_HIGHER = r"(?: (?:\+|plus|(?:or|and) (?:higher|more|above|better|up)))"
_RATING_PATTERNS = (
    phrase(
        rf"(?:rated|rating|ratings|score|scored|scoring|imdb) {_AT_LEAST}{_SCORE}(?: / 10| out of 10)?{_OR_HIGHER}?"
    ),
    phrase(rf"{_AT_LEAST}{_SCORE}{_OR_HIGHER}? (?:/ 10|out of 10|on imdb|imdb|rating|rated){_OR_HIGHER}?"),
)


def find_quantities(text: RequestText, this_year: int) -> None:
    """The order matters: "less than 5 years old" is a film's age, and "9 years old" a viewer's."""
    for match, start, end in text.matches(_SETTING):
        time = match["time"]
        keyword = f"{_years_of(time, this_year)[0] // 10}0s" if time else match[0]
        text.take(Kind.KEYWORD, keyword, end - len(time.split()) if time else start, end)
    for match, start, end in text.matches(_LAST_YEARS):
        text.take(Kind.YEARS, Range(this_year - _years_back(match), None), start, end)
    for match, start, end in text.matches(_THIS_PERIOD):
        text.take(Kind.YEARS, _period(match, this_year), start, end)
    find_certificates(text)
    for pattern in _RATING_PATTERNS:
        for match, start, end in text.matches(pattern):
            text.take(Kind.ACCLAIM, float(match["score"]), start, end, Stance.REQUIRED)
    _find_lengths(text)
    find_ages(text)
    _find_years(text, this_year)


def _find_lengths(text: RequestText) -> None:
    for match, start, end in text.matches(_LENGTH_BETWEEN):
        high = _minutes(match["high"])
        if re.search(rf"\b(?:{HOURS}|{MINUTES})\b|:", match["low"]):
            low = _minutes(match["low"])
        else:
            low = round(number_in(match["low"]) * (60 if number_in(match["low"]) < 5 else 1))
        # "An hour and 40 minutes" is one length.
        if low < high:
            text.take(Kind.RUNTIME, _within(Range(low, high), RUNTIME.limits), start, end)
    for match, start, end in text.matches(_LENGTH):
        text.take(Kind.RUNTIME, _within(_length_range(match), RUNTIME.limits), start, end, _own_stance(match))
    for match, start, end in text.matches(_BARE_LENGTH):
        text.take(Kind.RUNTIME, Range(None, int(match["length"])), start, end)


def _length_range(match: re.Match[str]) -> Range:
    minutes = _minutes(match["length"])
    is_most, is_least = match["less"] or match["or_less"], match["more"] or match["or_more"]
    if match["negated"] and (match["less"] or match["more"]):
        is_most, is_least = is_least, is_most
    if not (is_most or is_least) and (match["roughly"] or match["or_so"]):
        return Range(minutes - ROUGH_MINUTES, minutes + ROUGH_MINUTES)
    if not (is_most or is_least) and minutes >= EPIC_MINUTES:
        return Range(None, minutes - ROUGH_MINUTES) if match["negated"] else Range(minutes - ROUGH_MINUTES, None)
    return Range(minutes, None) if is_least else Range(None, minutes)


def _own_stance(match: re.Match[str]) -> Stance | None:
    """A phrase that has used up its own "not" is a limit, whatever the words before it say."""
    return Stance.REQUIRED if match["negated"] else None


def _minutes(duration: str) -> int:
    if duration == "half an hour":
        return 30
    if clock := re.match(r"(\d):(\d\d)", duration):
        return 60 * int(clock[1]) + int(clock[2])
    fraction = 30 if "half" in duration or "1 / 2" in duration else 15 if "quarter" in duration else 0
    parts = re.split(rf"\b{HOURS}\b", duration.replace("1 / 2", ""))
    if len(parts) == 1:
        return round(number_in(duration))
    hours = 2 if "couple" in duration else number_in(parts[0]) or 1
    return round(60 * hours + fraction + number_in(parts[1]))


def _find_years(text: RequestText, this_year: int) -> None:
    for match, start, end in text.matches(_YEARS_BETWEEN):
        high = match["low"][-4:-2] + match["high"] if len(match["high"]) == 2 else match["high"]
        ends = [year for time in (match["low"], high, match["last"]) if time for year in _years_of(time, this_year)]
        text.take(Kind.YEARS, _within(Range(min(ends), max(ends)), YEAR.limits), start, end)
    for match, start, end in text.matches(_YEARS):
        years = _year_range(match, this_year)
        if match["negated"] and None not in years:
            # The "not" is left for the clause, since it may refuse something else: "no horror from the 80s".
            start += len(match["negated"].split())
            text.take(Kind.YEARS, _within(years, YEAR.limits), start, end)
        else:
            text.take(Kind.YEARS, _within(years, YEAR.limits), start, end, _own_stance(match))


def _year_range(match: re.Match[str], this_year: int) -> Range:
    first, last = _years_of(match["time"], this_year)
    if match["before"]:
        return Range(first, None) if match["negated"] else Range(None, first - 1)
    if match["after"]:
        return Range(None, last) if match["negated"] else Range(last + 1, None)
    if match["since"] or match["onwards"]:
        return Range(None, first - 1) if match["negated"] else Range(first, None)
    if match["until"] or match["backwards"]:
        return Range(last + 1, None) if match["negated"] else Range(None, last)
    return Range(first - ROUGH_YEARS, last + ROUGH_YEARS) if match["roughly"] else Range(first, last)


def _years_of(time: str, this_year: int) -> tuple[int, int]:
    """The first and last year of "1994", "the sixties" or "late 90s"."""
    *parts, name = time.split()
    if name.isdigit():
        return int(name), int(name)
    first = _DECADES.get(name) or (2000 if name == "thousands" else int(name[:-1]))
    if first < 100:
        # "The 20s" are a century ago, as long as these ones last.
        first += 2000 if 2000 + first + 9 < this_year else 1900
    offsets = {"early": (0, 4), "mid": (3, 6), "late": (5, 9)}
    ends = [offset for part in parts for offset in offsets.get(part, ())] or [0, 9]
    return first + min(ends), first + max(ends)


def _years_back(match: re.Match[str]) -> int:
    if match["one"]:
        return 10 if match["one"] == "decade" else 1
    count = match["count"] or match["old"] or match["older"]
    return 2 if "couple" in count else min(int(number_in(count)), 100) or 5


def _period(match: re.Match[str], this_year: int) -> Range:
    if match["century"] in ("20th", "last"):
        return Range(None, 1999)
    return Range({"year": this_year, "decade": this_year // 10 * 10}.get(match["this"], 2000), None)


def _within(ends: Range, limits: tuple[float, float]) -> Range:
    """Bring both ends to values that the filters accept."""
    return Range(*(None if end is None else int(min(max(end, limits[0]), limits[1])) for end in ends))
