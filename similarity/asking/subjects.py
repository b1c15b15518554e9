"""The English that requests use for subjects and styles, and the keywords that stand for them. All of it is folded.

Unlike the set phrases of `vocabulary`, these never hide a title or a name: "like Aliens" is still a film.
"""

from dataclasses import replace

from similarity.asking.text import Finding, Kind, RequestText, Stance
from similarity.asking.vocabulary import RELATED_KEYWORDS, word_set
from similarity.engine.english import singular
from similarity.ranking.wishes import EITHER

# What people type, and then the keywords: first the one that a chip shows, and then those that say nearly the same.
_SUBJECTS = {
    # Studios, awards and authors. `similarity.ranking.wish_labels` lists their films.
    "pixar, disney pixar": "pixar",
    "ghibli, studio ghibli": "studio ghibli",
    "disney, walt disney": "disney, pixar",
    "dreamworks": "dreamworks",
    "aardman": "aardman",
    "laika": "laika",
    "marvel, mcu": "marvel, marvel comic, marvel cinematic universe",
    "dc, dc comics, dceu": "dc comics",
    "a24": "a24",
    "blumhouse": "blumhouse",
    "hammer horror": "hammer horror",
    "ealing": "ealing",
    "best picture, best picture winner, won best picture": "best picture",
    "stephen king": "stephen king",
    "jane austen, austen": "jane austen",
    "agatha christie": "agatha christie",
    "roald dahl": "roald dahl",
    # How a film is made or told.
    "one room, single room, one location, single location, one place, one setting, single setting, chamber piece,"
    " claustrophobic, confined space": "single location, claustrophobia, one location",
    "one night, single night, all night, one day, single day": "one night, one day",
    "nonlinear, non linear, out of order, told backwards": "nonlinear, nonlinear timeline",
    "dialogue, dialogue driven, dialogue heavy, talky, talking, conversation": "dialogue driven, conversation",
    "visually stunning, visually beautiful, visuals, cinematography, beautifully shot, gorgeous, eye candy,"
    " stunning, visually": "visually stunning, cinematography, stylish, dreamlike, spectacle, epic, atmospheric",
    "realistic, realism, grounded, naturalistic": "realistic, realism, social realism, near future, slice of life",
    "ensemble, ensemble cast, all star cast": "ensemble, ensemble cast",
    "stop motion, claymation": "stop motion, claymation",
    "hand drawn, 2d": "hand drawn",
    "fourth wall, self aware, meta": "meta, breaking the fourth wall",
    "satire, satirical": "satire",
    "absurd, absurdist": "absurdist, absurdism",
    "dry humor, dry humour, deadpan": "deadpan",
    "witty, clever, banter, sharp": "witty",
    "quirky, offbeat, oddball, eccentric": "quirky, whimsical, deadpan",
    "whimsical, magical": "whimsical, magic, fairy tale",
    "inspiring, inspirational, inspires, inspire, motivational, motivating": "inspiring, inspirational, underdog",
    "nostalgic, nostalgia": "nostalgia",
    "atmospheric, moody, eerie": "atmospheric, unsettling",
    "sexy, steamy, erotic, sensual": "erotic, eroticism, seduction",
    "campy, trashy, b movie": "campy, camp, b movie",
    "cheesy, corny": "cheesy, camp, campy, b movie, melodrama",
    "sappy, soppy, schmaltzy, melodramatic, sentimental": "melodrama, tearjerker",
    "mindfuck, mind fuck, mind blowing, messes with your head": "mind bending, twist ending, unreliable narrator",
    "portmanteau, short stories, vignette, anthology": "anthology",
    "avant garde, experimental": "experimental, avant garde, essay film",
    "sweeping, sprawling, grand, large scale": "epic",
    "lavish, sumptuous, spectacular, big budget": "spectacle, epic",
    "slick, sleek, stylized, stylised, glamorous": "stylish",
    "chilling, unnerving, sinister, ominous": "unsettling",
    "zany, wacky, madcap, farcical, bonkers": "slapstick, screwball, absurdist",
    "wistful, elegiac": "bittersweet, melancholy, nostalgia",
    "paranoid": "paranoia",
    "swashbuckling": "swashbuckler",
    "dreamy, dreamlike": "dreamlike, surreal",
    "lovecraft, lovecraftian, eldritch, cosmic horror": "cosmic horror",
    # Who it is about.
    "boss, coworker, co worker, colleague, office job, dead end job, office politics, about work, at work, office,"
    " workplace": "workplace, office, boss",
    "corporation, corporate, big business, big company, big corporation, corporate greed, capitalism": "corporation,"
    " capitalism, corporate crime, big business",
    "veteran, war veteran, home from war, home from the war, coming home from war, back from war, back from the war,"
    " ptsd": "veteran, war veteran, post traumatic stress disorder, homecoming",
    "attorney, lawyer, barrister, lawsuit": "lawyer, attorney, lawsuit",
    "private eye, private investigator, private detective, sleuth": "detective, private detective, amateur detective",
    "physician, surgeon, medical, doctor": "doctor, surgeon, hospital",
    "prodigy, genius": "genius, child prodigy",
    "misfit, outcast, outsider": "outsider, outcast, misfit",
    "prostitute, prostitution, sex worker, sex work": "sex work, prostitute, prostitution",
    "sociopath, psychopath": "psychopath, sociopath",
    "gunslinger, gunfighter": "gunfighter, gunslinger, gunfight",
    "extraterrestrial, ufo": "alien, extraterrestrial, ufo",
    "composer, orchestra, classical music": "classical music, composer, orchestra, pianist",
    "blue collar, working class": "working class, social realism",
    "poor people, poverty": "poverty, slum, homelessness",
    "homeless, homelessness": "homelessness, homeless person",
    "dictator, dictatorship, totalitarian": "dictatorship, dictator, totalitarian regime",
    "terrorist, terrorism": "terrorism, terrorist",
    "female lead, female protagonist, strong female lead, strong female character, strong woman, woman lead,"
    " female led, heroine, badass woman, female hero, girl power": "female protagonist, heroine,"
    " strong woman, feminism",
    "father and son, father son, dad and son": "father and son, father son relationship",
    "father and daughter, father daughter, dad and daughter": "father and daughter, father daughter relationship",
    "mother and son, mother son": "mother and son, mother son relationship",
    "mother and daughter, mother daughter": "mother and daughter, mother daughter relationship",
    "friends, friendship, best friends, buddies": "friendship, friends, best friend, unlikely friendship",
    "unlikely friend, unlikely friendship, odd couple": "unlikely friendship, odd couple",
    "lonely, loneliness, loner": "loneliness, loner",
    "child, childhood": "childhood, child",
    "student, pupil": "student, school, high school, college",
    "parenting, parenthood, motherhood, fatherhood": "parenthood, parenting",
    "old people, old age, elderly, getting old, growing old, aging, ageing, seniors": "aging, old age, elderly",
    "growing up, coming of age": "coming of age, growing up",
    "immigrant, immigration, migrant, emigration": "immigration, immigrant, emigration, refugee",
    "journalist, journalism, reporter, newspaper": "journalism, journalist, reporter, newspaper",
    "writer, author, novelist": "writer, author, novelist",
    "painter": "painter, painting, artist",
    "musician, singer": "musician, singer, rock music, jazz",
    "rock band, rock star, rock and roll, rock music": "rock music, rock band, rock star, rock and roll",
    "rap, rapper, hip hop": "hip hop, rap music, rapper",
    "cop, police, policeman": "police, cop, police officer",
    "hitman, hit man, hitmen, contract killer, assassin": "assassin, hitman, contract killer",
    "con artist, con man, con men, conman, grifter, scam, scammer, swindler": "con artist, con man, scam, swindler",
    "royal, royalty, royal family, monarchy": "royalty, royal family, king, queen",
    "gay, homosexual": "gay, homosexuality, gay relationship, lgbt",
    "lesbian, sapphic": "lesbian, lesbian relationship, lgbt",
    "trans, transgender": "transgender, transsexual",
    "native american, indigenous": "indigenous people, native american",
    "cowboy, wild west, old west": "old west, cowboy, wild west",
    "rich people, billionaire, wealthy": "wealth, rich, millionaire",
    "magician, illusionist": "magician, illusionist",
    "wizard, sorcerer, sorcery": "wizard, magic, sorcerer",
    # What happens.
    "domestic abuse, domestic violence, abusive husband, abusive boyfriend, abusive partner, abusive relationship,"
    " abusive marriage, battered wife": "domestic abuse, domestic violence, abusive husband, abusive relationship",
    "religious cult, satanic cult, doomsday cult, cult leader, sect": "cult, religious cult, sect, satanic cult",
    "satanic, satanism, devil worship, black magic, occult": "occult, satanism, black magic, demon",
    "witchcraft, coven": "witch, witchcraft",
    "haunting, haunted": "haunting, haunted house, ghost",
    "cancer, terminal illness, terminally ill": "terminal illness, cancer, illness",
    "memory loss, amnesiac, amnesia": "amnesia, memory loss",
    "bully, bullied, bullying": "bullying, bully",
    "racist, racism, segregation": "racism, segregation",
    "slave, slavery": "slavery, slave",
    "pregnant, pregnancy": "pregnancy, pregnant",
    "adopted, adoption": "adoption, adopted child",
    "divorced, divorcing, custody battle": "divorce, child custody",
    "married couple, married life": "marriage, married couple",
    "corrupt, corruption": "corruption, police corruption",
    "cover up, coverup, conspiracy": "conspiracy, cover up",
    "stalking, stalked, stalker": "stalker, stalking",
    "obsessed, obsessive, obsession": "obsession",
    "insanity, going mad, going insane, going crazy, madness": "madness, insanity",
    "disappearance, goes missing, gone missing, missing child, missing girl": "missing person, disappearance",
    "fugitive, on the run": "on the run, fugitive, manhunt",
    "survive, surviving, survives": "survival",
    "stranded, marooned, shipwrecked": "stranded, castaway, shipwreck",
    "rob a bank, robbing a bank, robbing banks, bank robber, bank heist, bank robbery": "bank robbery, bank robber",
    "finding yourself, finding oneself, self discovery": "self discovery",
    "starting over, fresh start, second chance": "second chance, starting over",
    "rich and poor, class divide, inequality, social class": "class differences, social inequality",
    "star crossed, forbidden love, forbidden romance": "forbidden love",
    "uprising, rebel, rebellion": "rebellion, revolution, resistance",
    "cloning, clone": "clone, cloning",
    "telekinesis, telepathy, psychic": "psychic powers, telekinesis, telepathy, psychic",
    "simulation, vr, virtual reality": "virtual reality, simulated reality",
    "undead, living dead": "zombie, undead",
    "theater, theatre, broadway": "theatre, theater, broadway",
    "showbiz, show business": "show business, celebrity",
    "making films, making movies, making a film, making a movie, movie making, film making, filmmaking, filmmaker,"
    " film industry, movie industry, movie business, about movies, about films, about cinema": "filmmaking,"
    " film making, movie business, film director",
    "addiction, addict, drug addiction, junkie": "addiction, drug addiction, addict, alcoholism",
    "alcoholic, alcoholism": "alcoholism, alcoholic",
    "cartel, drug cartel, narco, drug lord": "drug cartel, cartel, drug lord, drug trade",
    "drug dealer, drug dealing, drug trade": "drug trade, drug dealer, drug traffic",
    "weed, stoner, marijuana": "stoner, marijuana",
    "mental illness, mental health": "mental illness, schizophrenia, depression, mental institution",
    "alzheimer, dementia": "dementia, alzheimer",
    "disability, disabled": "disability, disabled, wheelchair",
    "pandemic, epidemic, virus, outbreak, plague": "epidemic, pandemic, virus, outbreak",
    "breakup, break up, heartbreak": "break up, breakup, lost love, divorce",
    "affair, cheating, infidelity, adultery": "adultery, infidelity, extramarital affair",
    "vengeance, revenge": "revenge, vengeance",
    "kidnap, kidnapped, kidnapping, abduction": "kidnapping, abduction",
    "wrongly accused, falsely accused, wrongful conviction, framed": "false accusation, falsely accused",
    "exorcism, possessed, possession, demonic possession": "possession, exorcism, demonic possession",
    "paranormal, supernatural": "supernatural, ghost, paranormal",
    "kaiju, giant monster": "giant monster, kaiju",
    "creature feature": "monster, creature",
    "natural disaster, disaster, catastrophe": "disaster, natural disaster, catastrophe",
    "castaway, desert island, deserted island": "deserted island, desert island, castaway, shipwreck, island",
    "parallel universe, multiverse, alternate reality, parallel world": "alternate reality, parallel world, multiverse",
    "time traveling, time travelling, time machine, time travel": "time travel, time machine",
    "treasure hunt, treasure hunting, treasure hunter": "treasure hunt, treasure",
    "sword fight, sword fighting, swordplay": "swordplay, sword fight, swashbuckler",
    "hacker, hacking": "hacker, hacking, computer hacker",
    "politics, political, politician": "politics, politician, election",
    "religion, religious": "religion, faith",
    "wall street, finance, stock market, financial crisis, banker": "finance, wall street, stock market, stockbroker",
    "climate change, environment, environmental": "environment, climate change, ecology",
    "wildlife, nature": "nature, nature documentary, wildlife, animals",
    "dance, dancing, dancer": "dance, dancing, dancer, ballet",
    "racing, car racing, race car, motor racing, formula 1, formula one, f1, nascar": "motor racing, car race,"
    " racing, race car, formula 1",
    "mountain climbing, climbing, mountaineering, climber": "mountain climbing, mountaineer, climbing, mount everest",
    "soccer": "soccer, football",
    "gambling, gambler, casino": "gambling, gambler, casino",
    # Where and when.
    "vacation, on holiday": "vacation, holiday",
    "ghetto, the hood, inner city": "inner city, ghetto",
    "deep sea, under the sea, underwater": "underwater, diving",
    "rainforest, jungle": "jungle, rainforest",
    "railway, railroad": "train, railway, railroad",
    "mansion, manor, country house, stately home": "country house, mansion, manor",
    "jail, prison": "prison, prisoner, jail",
    "university, college, campus": "college, university",
    "plane, airplane, aeroplane, aviation": "aviation, airplane, plane, pilot",
    "ocean, sea, at sea, sailing": "at sea, ocean, sea, sailing, ship",
    "rural, countryside": "countryside, rural, farm",
    "suburb, suburbia, suburban": "suburbia, suburb",
    "snow, snowy, winter, wintry": "winter, snow",
    "deep south, american south, southern": "american south, southern usa",
    "new york, nyc, new york city": "new york, new york city, manhattan",
    "medieval, middle ages": "middle ages, medieval, knight",
    "ancient rome, roman empire, romans": "ancient rome, roman empire, gladiator",
    "victorian, regency": "19th century, victorian england, costume drama",
    "future, futuristic": "future, near future, dystopia",
    "myth, mythology, mythological": "mythology, myth",
    "fairytale, fairy tale": "fairy tale",
}
# The styles for which the words of a mood stand. Its other words stand for none: "light" is not about light.
_STYLES_OF_MOODS = {
    "light, lighthearted, light hearted, feel good, feelgood, happy, cheerful, upbeat, joyful": "feel good",
    "uplifting, hopeful": "uplifting, inspiring, feel good, heartwarming",
    "heartwarming, heart warming, wholesome, sweet": "heartwarming",
    "cosy, cozy, comforting": "cosy, heartwarming",
    "silly, goofy, dumb": "silly, slapstick, parody",
    "bleak, grim, depressing, harrowing, devastating": "bleak",
    "gritty": "gritty",
    "disturbing, twisted": "disturbing, unsettling",
    "tragic": "tragedy",
    "melancholy, melancholic": "melancholy",
    "quiet, meditative, contemplative": "contemplative, slice of life",
    "low key, laid back": "understated",
    "slow burn, slow burning, slowburn": "slow burn",
    "stressful, nerve wracking, nerve racking": "anxiety inducing",
    "tense, gripping, suspenseful, nail biting": "suspenseful",
    "fast, fast paced, adrenaline, high octane": "fast paced",
    "cerebral, philosophical, intellectual, thought provoking": "cerebral, philosophy",
    "mind bending, mindbending": "mind bending",
}
# A film is one of these, and is not about it.
_STYLES = """absurdist, atmospheric, biography, bittersweet, black and white, campy, cheesy, dark comedy, deadpan,
    dialogue driven, ensemble, epic, erotic, female protagonist, found footage, hand drawn, inspiring, melodrama, meta,
    mockumentary, neo noir, nonlinear, parody, period drama, psychological, quirky, raunchy, realistic, satire,
    screwball, silent film, single location, slapstick, slasher, spectacle, stop motion, stylish, surreal, tearjerker,
    true story, unsettling, violent, visually stunning, whimsical, whodunit, witty"""
STYLES = {name.strip() for name in _STYLES.split(",")} | {one.partition(",")[0] for one in _STYLES_OF_MOODS.values()}
# After a subject these add nothing to it: "a mother daughter relationship", "a college setting".
AFTER_A_SUBJECT = word_set("relationship relationships bond setting book books novel novels")
# Words that agree in this many letters have one root.
_SAME_ROOT = 5
_ADJECTIVE_ENDINGS = ("al", "ic", "ian", "ed")


def _by_phrase(table: dict[str, str]) -> dict[str, str]:
    return {
        " ".join(map(singular, phrase.split())): keywords.partition(",")[0]
        for phrases, keywords in table.items()
        for phrase in phrases.split(", ")
    }


_KEYWORDS, _STYLE_KEYWORDS = _by_phrase(_SUBJECTS), _by_phrase(_STYLES_OF_MOODS)
_SET_KEYWORDS = _by_phrase(RELATED_KEYWORDS)
_SPELLINGS = {
    keywords.partition(",")[0]: keywords.split(", ")
    for table in (_SUBJECTS, _STYLES_OF_MOODS, RELATED_KEYWORDS)
    for keywords in table.values()
}


def keyword_for(words: str) -> str | None:
    return _KEYWORDS.get(" ".join(map(singular, words.split())))


def typed_subjects() -> list[str]:
    """All the words for which `keyword_for` has an answer."""
    return list(_KEYWORDS)


def is_widened(words: str, keyword: str) -> bool:
    """Whether the words were taken for another subject, as "mafia" is for "gangster". A style has one name only."""
    phrase = " ".join(map(singular, words.split()))
    return keyword not in (*STYLES, phrase) and keyword in (_KEYWORDS.get(phrase), _SET_KEYWORDS.get(phrase))


def is_rewording(words: str, keyword: str) -> bool:
    """Whether the words only say their subject in another way, as "journalists" and "medieval" do."""
    return words.endswith(_ADJECTIVE_ENDINGS) or (" " not in words and words[:_SAME_ROOT] == keyword[:_SAME_ROOT])


def style_for(mood_words: str) -> str | None:
    return _STYLE_KEYWORDS.get(" ".join(map(singular, mood_words.split())))


def spellings_of(keyword: str) -> list[str]:
    """The keyword, and then those that say nearly the same."""
    return [keyword, *(related for name in keyword.split(EITHER) for related in _SPELLINGS.get(name, [])[1:])]


def with_choices_together(text: RequestText) -> list[Finding]:
    """ "Poker or gambling" is one subject, and a film needs only one half of it."""
    findings: list[Finding] = []
    for finding in text.findings:
        last = findings[-1] if findings else finding
        are_wanted = all(
            one.kind in (Kind.KEYWORD, Kind.WORDS) and one.stance is Stance.REQUIRED for one in (last, finding)
        )
        if are_wanted and set(text.words[last.end : finding.start]) - {"a", "an", "the", "about"} in ({"or"}, {"/"}):
            either = EITHER.join(dict.fromkeys([*last.value.split(EITHER), finding.value]))
            findings[-1] = replace(last, kind=Kind.KEYWORD, value=either, end=finding.end)
        else:
            findings.append(finding)
    return findings
