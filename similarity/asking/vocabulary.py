"""The English that requests use for genres, moods, fame and audiences. Every phrase is folded."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from similarity.asking.text import Kind, Range, Stance
from similarity.ranking.wishes import CHILDRENS_GENRES

SHORT_MINUTES, NOT_LONG_MINUTES, LONG_MINUTES = 95, 110, 140
# The last year of an old film, and of a classic.
OLD_YEAR, CLASSIC_YEAR = 1975, 1985
MODERN_YEAR, RECENT_YEARS = 2000, 10
# From about this year on, most films are in colour.
COLOUR_YEAR = 1954
# As a language, this stands for any but English.
FOREIGN = "foreign"
# "Kids" and "teens" stand for these ages until a request gives a number. "A toddler" counts even then.
CHILD_AGE, TEEN_AGE = 10, 14
UNSTATED_AGES = (CHILD_AGE, TEEN_AGE)


class Meaning(NamedTuple):
    """One thing that a phrase says. Without a stance of its own, it takes that of its clause."""

    kind: Kind
    value: Any = None
    stance: Stance | None = None


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def denied_stem(word: str) -> str | None:
    """What a word would deny if it were made like "nonviolent" or "goreless"."""
    match = re.fullmatch(r"(?:non|un)(\w{3,})|(\w{3,})(?:less|free)", word)
    return match[1] or match[2] if match else None


FILM_WORDS = word_set(
    "movie movies film films flick flicks cinema picture pictures story stories stuff ones genre genres"
)
# Words that hold a sentence together.
FUNCTION_WORDS = word_set(
    """a about above after again all almost also although always am among an and another any anybody anyone anything
    are arent as at be because been before being besides between both but by can cannot cant could did didnt do does
    doesnt doing dont during each eg either else enough especially etc even ever every everything except few for from
    had has have havent having he her here hers him his how however i id if ill im in including instead into is isnt it
    its itself ive just least less let lets many may maybe me might mine minus more most mostly much must my myself
    neither never no non none nor not nothing now of off often on once one only or other others our out over overly
    own particularly perhaps plus pretty quite rather really same she should since so some somebody someone something
    somewhat somewhere still such than that thats the their them then there theres these they theyre this those though
    through to too under until up upon us usually very via want wanna was wasnt way we well were weve what whats when
    where whether which while who whole whos whose why will with within without wont would yet you your"""
)
# Words about asking for a film or about liking one, which say nothing of the film.
ASKING_WORDS = FILM_WORDS | word_set(
    """actor actors actress adore amazing appreciate appropriate avoid awesome based best better bit bonus brilliant
    cast cool craving decent definitely directed director directors dislike disliked enjoy enjoyable enjoyed enjoying
    entertaining evening excellent excluding fan fancy fans fantastic fav fave favorite favorites favourite favourites
    feature features featuring feel feeling feels filled find fine fond friday full get give go going gonna good got
    great hate hated heavy hello help hey hi idea ideally ideas include includes interest interested interesting
    involves involving keen kind kinda kinds know language like liked likes lines list little long look looking lot lots
    loved loves made make makes mind monday mood need needs next nice ok okay perfect pick please pls plot plz possible
    prefer preferably preference preferred probably put rated rec recommend recommendation recommendations recs released
    safe saturday saw say see seeing seen set show similar solid sort sorta starring stars style suggest suggestion
    suggestions suitable sunday sure take thank thanks theme themed themes thing things think today tonight try type
    types vein version vibe vibes wanted wants watch watched watching weekend worth
    along awful bored boring dull esque ish meets meh needed overrated rewatched rubbish terrible top
    actually basically genuinely honestly literally proper properly seriously totally truly happens place takes taking
    centered centred focused focusing related revolving around dealing deals adaptation adaptations adapted
    role roles situation situations perspective viewpoint movement
    absorbing captivating compelling engaging engrossing fascinating gotta incredible intriguing memorable outstanding
    satisfying superb terrific unforgettable watchable wonderful getting"""
)
FILLERS = FUNCTION_WORDS | ASKING_WORDS

# For each genre, the names that catalogues give it, and then the other words that requests use.
GENRES = {
    "action": ("action", "action packed"),
    "adventure": ("adventure", ""),
    "animation": ("animation, animated", "cartoon"),
    "biography": ("biography, biopic, biographical", "bio pic"),
    "comedy": ("comedy", "comedic, funny, hilarious, humorous, comedie, commedy"),
    "crime": ("crime", ""),
    "documentary": ("documentary", "doc, docu, doco, non fiction, nonfiction, documentry"),
    "drama": ("drama", ""),
    "family": (", ".join(CHILDRENS_GENRES), ""),
    "fantasy": ("fantasy", ""),
    "film noir": ("film noir, noir", "films noir"),
    "history": ("history, historical", "historic"),
    "horror": ("horror", "scary, horrer, frightening, terrifying"),
    "music": ("music", ""),
    "musical": ("musical", ""),
    "mystery": ("mystery", ""),
    "romance": ("romance, romantic", "love story, love stories, chick flick"),
    "science fiction": ("science fiction, sci fi, scifi", "sf, syfy"),
    "sport": ("sport, sports", ""),
    "thriller": ("thriller", "triller"),
    "war": ("war", ""),
    "western": ("western", ""),
}
# After "about", these are a subject: a documentary about music is no musical.
SUBJECT_GENRES = word_set("action adventure crime family fantasy history music mystery romance sport war")
# Keywords that end in these are subjects of their own, as "cold war" and "country music" are.
GENRES_IN_KEYWORDS = word_set("war music family history")
# Some catalogues give these genres to only a few of the films that deserve them.
PATCHY_GENRES = word_set("biography history music sport")
# These are about a family, and not for one.
_OTHER_SENSE_OF_FAMILY = "family drama, family dramas, family saga, family secrets, family life, family dynamics"
_OTHER_SENSE_OF_FAMILY += ", family story"

MOOD_COMPARISONS = {
    "lighter": "lighter, happier, less dark, less depressing, less bleak, less grim, less sad, less serious, more fun",
    "darker": "darker, grittier, bleaker, sadder, more serious, less silly, less cheesy, edgier",
    "calmer": "calmer, slower, quieter, gentler, less intense, less stressful, more relaxed",
    "more-intense": "more intense, faster, tenser, more exciting, less slow, more tense, more thrilling",
    "easier": "easier, simpler, less confusing, less demanding, less complicated, more accessible, dumber,"
    " easier to follow, easier to understand",
    "deeper": "deeper, smarter, more thoughtful, more demanding, more cerebral, more challenging",
}
# Some of these also stand for a style, which `subjects` gives.
MOOD_WORDS = {
    "lighter": "light, lighthearted, light hearted, feel good, feelgood, uplifting, heartwarming, heart warming, happy,"
    " cheerful, upbeat, fun, wholesome, cosy, cozy, comforting, sweet, cute, charming, silly, goofy, hopeful, joyful,"
    " breezy, delightful, playful, lovely, adorable, frothy",
    "darker": "dark, bleak, grim, depressing, gritty, disturbing, tragic, harrowing, devastating,"
    " melancholy, melancholic, twisted, heavy, serious, brutal, sombre, somber, hard hitting, unflinching",
    "calmer": "calm, gentle, quiet, slow, slow paced, slow burn, slow burning, slowburn, relaxing, soothing, peaceful,"
    " meditative, chill, mellow, low key, laid back, contemplative",
    "more-intense": "intense, tense, gripping, thrilling, fast, fast paced, exciting, suspenseful, adrenaline,"
    " nail biting, stressful, high octane, taut, nerve wracking, nerve racking, relentless, explosive, pacy",
    "easier": "easy, easy watch, easy going, easygoing, mindless, undemanding, dumb, brainless, popcorn,"
    " easy to follow, easy to understand, easy to watch",
    "deeper": "deep, thought provoking, thoughtful, cerebral, philosophical, profound, intelligent, smart, challenging,"
    " intellectual, arthouse, art house, artsy, mind bending, mindbending, confusing, complicated",
}

# Words that catalogues' keywords have other words for. The first is the keyword that a chip shows.
RELATED_KEYWORDS = {
    "gory, gore, bloody, gruesome, splatter, gross": "gore, splatter, blood, torture, mutilation, slasher, body horror",
    "violent, violence": "violence, violent, gore, torture, murder, brutality, massacre, shootout, serial killer",
    "sex, sexual, sex scene, nudity, explicit, raunchy": "sex, nudity, erotic, eroticism, sexuality, raunchy",
    "kung fu, kungfu, karate, martial arts": "martial arts, kung fu, karate",
    "superhero, super hero, comic book": "superhero, super power, marvel comic, dc comics",
    "true story, true events, real events, real story, real life, fact based": "true story, biography, true crime",
    "twist, plot twist, twist ending, twisty, surprise ending": "twist, twist ending, surprise ending",
    "whodunnit, whodunit, who dunnit, who done it": "whodunit, murder mystery, detective",
    "chef, cooking, food, culinary": "cooking, chef, food, restaurant",
    "gangster, mob, mobster, mafia": "gangster, mafia, organized crime",
    "heist, caper": "heist, caper, robbery",
    "spy, espionage": "spy, espionage, secret agent",
    "courtroom, legal, court room": "courtroom, trial, lawyer",
    "space, outer space": "space, astronaut, spacecraft",
    "teen, teenage": "teenager, teen, high school",
    "ai, artificial intelligence": "artificial intelligence, android",
    "ww2, wwii, world war 2, world war two, second world war, world war ii": "world war ii",
    "ww1, wwi, world war 1, world war one, first world war, world war i": "world war i",
    "dystopia, dystopian": "dystopia",
    "post apocalyptic, postapocalyptic, end of the world": "post apocalyptic, apocalypse, end of the world",
    "christmas, xmas, festive": "christmas, santa claus",
    "lgbt, lgbtq, queer": "lgbt, gay, lesbian, transgender",
    "weird, weirdness, surreal, bizarre, trippy, psychedelic": "surreal, surrealism, absurdism",
    "tearjerker": "tearjerker, terminal illness, grief, loss of loved one, tragic love, tragedy, bittersweet",
    "grief, grieving, bereavement": "grief, mourning, loss of loved one",
    "period, period piece, costume": "period drama, costume drama, 19th century, 18th century",
    "black and white, bw, monochrome": "black and white",
    "indie, independent": "independent film",
    "road trip, road movie, roadtrip": "road trip, road movie",
    "prison escape, prison break, jailbreak": "prison escape, escape from prison, prison break",
    "history": "history, historical figure, biography, epic",
    "woman director, women director, female director, directed by a woman, directed by women": "woman director",
    "happy ending": "happy ending, feel good",
    "new wave, nouvelle vague": "new wave, nouvelle vague",
    "parody, spoof": "parody, spoof",
}


def _genre(name: str, stance: Stance | None = None) -> Meaning:
    return Meaning(Kind.GENRE, name, stance)


def _for_children(age: int) -> tuple[Meaning, ...]:
    return (Meaning(Kind.AGE, age),)


_COMPANIONS = """mum mom mother dad father parents wife husband partner girlfriend boyfriend gf bf friend sister brother
    grandma grandpa grandmother grandfather grandparents roommate date son daughter niece nephew"""

_ELDERS = "mum mom mother parents grandma grandpa grandmother grandfather grandparents"

_SET_PHRASES: dict[str, tuple[Meaning, ...]] = {
    "romcom, rom com, romantic comedy": (_genre("romance"), _genre("comedy")),
    "dramedy, tragicomedy": (_genre("comedy"), _genre("drama")),
    "dark comedy, black comedy": (Meaning(Kind.KEYWORD, "dark comedy"), _genre("comedy")),
    "anime": (_genre("animation"), Meaning(Kind.COUNTRY, ("JP",))),
    "j horror": (_genre("horror"), Meaning(Kind.COUNTRY, ("JP",))),
    "k drama, kdrama": (_genre("drama"), Meaning(Kind.COUNTRY, ("KR",))),
    "spaghetti western": (Meaning(Kind.COUNTRY, ("IT",)), _genre("western")),
    "slasher": (Meaning(Kind.KEYWORD, "slasher"), _genre("horror")),
    "stand up, standup, stand up comedy": (Meaning(Kind.KEYWORD, "stand up comedy"),),
    "mockumentary": (Meaning(Kind.KEYWORD, "mockumentary"),),
    "neo noir, neonoir": (Meaning(Kind.KEYWORD, "neo noir"),),
    "nordic noir, scandi noir": (Meaning(Kind.COUNTRY, ("DK", "FI", "IS", "NO", "SE")), _genre("crime")),
    "true crime": (Meaning(Kind.KEYWORD, "true crime"), _genre("crime", Stance.PREFERRED)),
    "in color, in colour": (
        Meaning(Kind.KEYWORD, "black and white", Stance.DISFAVOURED),
        Meaning(Kind.YEARS, Range(COLOUR_YEAR, None), Stance.PREFERRED),
    ),
    "live action": (_genre("animation", Stance.REFUSED),),
    _OTHER_SENSE_OF_FAMILY: (Meaning(Kind.KEYWORD, "family"), _genre("drama")),
    "funnier, more laughs, make me laugh, makes me laugh, a laugh, laughs, laugh out loud, humor, humour": (
        _genre("comedy", Stance.PREFERRED),
        Meaning(Kind.MOOD, "lighter"),
    ),
    "scarier, creepier": (_genre("horror", Stance.PREFERRED), Meaning(Kind.MOOD, "more-intense")),
    "creepy, spooky": (_genre("horror", Stance.PREFERRED), Meaning(Kind.WORDS, "creepy ghost")),
    "halloween": (_genre("horror", Stance.PREFERRED), Meaning(Kind.KEYWORD, "halloween")),
    "date night, first date, valentines day, valentines": (_genre("romance", Stance.PREFERRED),),
    "cheer me up, cheer up, cheering up, pick me up, make me smile, make me happy, lift my spirits, comfort": (
        Meaning(Kind.MOOD, "lighter"),
        _genre("comedy", Stance.PREFERRED),
        Meaning(Kind.KEYWORD, "feel good", Stance.PREFERRED),
    ),
    # A sad film is no dark one, which would more often be a thriller.
    "sad, tearjerker, tear jerker, weepie, weepy, heartbreaking, heart breaking, heart wrenching, emotional, touching,"
    " make me cry, makes me cry, a good cry, to cry, cry to, ugly cry, poignant, moving, sob, bawl": (
        Meaning(Kind.KEYWORD, "tearjerker"),
        _genre("drama", Stance.PREFERRED),
    ),
    "make me think, makes me think, make you think, makes you think": (
        Meaning(Kind.MOOD, "deeper"),
        Meaning(Kind.WORDS, "thought provoking"),
    ),
    "wholesome, cute, cosy, cozy, comforting, heartwarming, heart warming": (
        Meaning(Kind.MOOD, "lighter"),
        Meaning(Kind.KEYWORD, "sex", Stance.DISFAVOURED),
    ),
    "fall asleep, wind down, unwind, relax, before bed, bedtime": (
        Meaning(Kind.MOOD, "calmer"),
        Meaning(Kind.MOOD, "lighter"),
    ),
    "turn my brain off, switch my brain off, brain off, switch off, no brainer, hangover, hungover,"
    " in the background, background noise": (Meaning(Kind.MOOD, "easier", Stance.REQUIRED),),
    "rainy day, rainy sunday, rainy afternoon, rainy night, movie night, friday night, saturday night, sunday night,"
    " sunday afternoon, with my friends, of all time, bad day, long day, on a plane, for a flight": (
        Meaning(Kind.IGNORED),
    ),
    ", ".join(f"my {companion}" for companion in _COMPANIONS.split()): (Meaning(Kind.IGNORED),),
    ", ".join(f"with my {elder}" for elder in _ELDERS.split()): (
        Meaning(Kind.KEYWORD, "sex", Stance.DISFAVOURED),
        Meaning(Kind.KEYWORD, "violence", Stance.DISFAVOURED),
    ),
    "girls night, girls night in, ladies night": (
        Meaning(Kind.KEYWORD, "female friendship", Stance.PREFERRED),
        Meaning(Kind.MOOD, "lighter"),
    ),
    "hidden gem, underrated, obscure, little known, lesser known, less known, less well known, overlooked, underseen,"
    " less famous, less popular, less mainstream, less obvious, under the radar, off the beaten path, deep cut, niche,"
    " off the beaten track, unheard of, forgotten gem, underappreciated, nobody knows, no one knows, gem": (
        Meaning(Kind.FAME, False),
    ),
    "famous, popular, well known, better known, mainstream, blockbuster, heard of, crowd pleaser, obvious, big hit": (
        Meaning(Kind.FAME, True),
    ),
    "highly rated, high rated, well rated, top rated, best rated, acclaimed, critically acclaimed, masterpiece,"
    " well reviewed, great reviews, good reviews, high rating, good rating, award winning": (Meaning(Kind.ACCLAIM),),
    "oscar winning, oscar winner, won an oscar, won oscars, academy award": (
        Meaning(Kind.ACCLAIM),
        Meaning(Kind.KEYWORD, "best picture", Stance.PREFERRED),
    ),
    "actually good, really good, genuinely good, doesnt suck, dont suck, well made": (
        Meaning(Kind.ACCLAIM, None, Stance.PREFERRED),
    ),
    "classic": (Meaning(Kind.YEARS, Range(None, CLASSIC_YEAR), Stance.PREFERRED),),
    "cult classic, cult film, cult movie": (Meaning(Kind.KEYWORD, "cult film"),),
    "silent, silent era": (Meaning(Kind.YEARS, Range(None, 1936)), Meaning(Kind.KEYWORD, "silent film")),
    "golden age, old hollywood": (Meaning(Kind.YEARS, Range(1930, 1962)),),
    "modern, contemporary": (Meaning(Kind.YEARS, Range(MODERN_YEAR, None)),),
    "short, quick, shortish": (Meaning(Kind.RUNTIME, Range(None, SHORT_MINUTES)),),
    "too long, very long, that long, super long, overlong, overly long": (
        Meaning(Kind.RUNTIME, Range(NOT_LONG_MINUTES + 1, None)),
    ),
    "long, lengthy": (Meaning(Kind.RUNTIME, Range(LONG_MINUTES, None)),),
    "old, oldie, vintage, old school": (Meaning(Kind.YEARS, Range(None, OLD_YEAR)),),
    "too old, very old, that old, ancient": (Meaning(Kind.YEARS, Range(None, 1989)),),
    "shorter": (Meaning(Kind.COMPARISON, "shorter"),),
    "longer": (Meaning(Kind.COMPARISON, "longer"),),
    "older, earlier": (Meaning(Kind.COMPARISON, "older"),),
    "newer, more recent, more modern": (Meaning(Kind.COMPARISON, "newer"),),
    "sequel, prequel, same series, same franchise, franchise, rest of the series": (Meaning(Kind.SEQUELS),),
    "toddler, preschooler, little kids, small kids, young kids, little children, small children, young children,"
    " little ones, little one, all ages, my baby, for a baby": _for_children(4),
    "kindergartner, kindergartener, kindergarten class, for kindergarten": _for_children(5),
    "middle schooler": _for_children(11),
    "no adult content, no mature content, nothing too mature, nothing too adult, no adult themes": (
        Meaning(Kind.AGE, 13, Stance.REQUIRED),
    ),
    "kid friendly, child friendly, family friendly, whole family, for the family, for my family, with the family,"
    " with my family, family night, family movie night, kids, childrens, for children, with children, my children,"
    " the children, my kid, a kid to watch, for a kid, for a child, my child, kid safe, child safe,"
    " kid appropriate, kiddo, grandkid, grandchildren": _for_children(CHILD_AGE),
    "tween, preteen, pre teen": _for_children(12),
    "for teens, for teenagers, for a teenager, for a teen, my teenager, my teen, teen friendly,"
    " my teenage son, my teenage daughter, my teenage kids, with teenage son, with teenage daughter": _for_children(
        TEEN_AGE
    ),
    "for adults, for grown ups, for grownups, grown up, adults only, adult": (
        Meaning(Kind.AGE, CHILD_AGE, Stance.REFUSED),
    ),
    "subtitles, subs, subtitled, foreign language, foreign, international, world cinema": (
        Meaning(Kind.LANGUAGE, FOREIGN),
    ),
}
# These describe a film only before a word for one, or alone: "an old western", but not "an old man".
ONLY_OF_FILMS = word_set(
    "old long short quick silent modern contemporary ancient adult new recent latest older earlier moving"
)
ONLY_OF_FILMS |= word_set("famous popular international foreign fast heavy deep obvious gem light serious easy smart")


def set_phrases(this_year: int) -> Iterator[tuple[str, tuple[Meaning, ...]]]:
    """Each phrase with what it says. Of two entries for one phrase, the later counts."""
    for phrases, related in RELATED_KEYWORDS.items():
        yield from ((one, (Meaning(Kind.KEYWORD, related.partition(",")[0]),)) for one in phrases.split(", "))
    for genre, spellings in GENRES.items():
        yield from ((one, (_genre(genre),)) for one in ", ".join(spellings).split(", ") if one)
    for mood, phrases in (*MOOD_WORDS.items(), *MOOD_COMPARISONS.items()):
        yield from ((one, (Meaning(Kind.MOOD, mood),)) for one in phrases.split(", "))
    recent = (Meaning(Kind.YEARS, Range(this_year - RECENT_YEARS, None)),)
    for phrases, meanings in (_SET_PHRASES | {"recent, new, latest, newish, recently released": recent}).items():
        yield from ((one, meanings) for one in phrases.split(", "))
