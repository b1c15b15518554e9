"""Whether each thing in a request is required, preferred or refused. The small words around it decide."""

import re
from itertools import groupby, pairwise

from similarity.asking.text import SENTENCE_ENDS, TAKEN, Finding, Kind, RequestText, Stance, phrase

# From this many words on, a sentence is long.
PROSE_WORDS = 8
# "No horror, gore or violence" is one list if its "or" comes within this many tokens of the comma.
LIST_REACH = 6

# The words that say how the next thing is meant. Where several kinds match, the first counts. "§" is a finding.
_CUE_PATTERNS = {
    "indifferent": (
        r"(?:dont|do not|doesnt|wouldnt) (?:mind|care(?! for)|matter|have to be|need to be)",
        r"not necessarily|no matter|even if|regardless of",
    ),
    # These look like negations, and are none.
    "harmless": (
        r"not only|not just|not sure|no idea|(?:dont|do not) know|cant (?:decide|get enough of)|why not",
        r"(?:havent|have not|not|never) (?:yet |already )?(?:seen|watched)|nothing but|or not|more or less",
    ),
    "disfavoured": (
        r"(?:not|nothing|isnt|arent|without)(?: \w+)? (?:too|very|overly|so|super|as)(?: much| many)?(?= §)",
        r"not that(?= §)|less|fewer|(?:light|easy) on|not much|not a lot of",
    ),
    "refused": (
        r"(?:anything|everything|any genre) but|other than|apart from|rather than|instead of|free (?:of|from)",
        r"(?:sick|tired|bored|enough)(?: to death)? (?:of|with)|fed up with|away from|outside",
        r"(?:cant|cannot|couldnt) (?:stand|do|handle)",
        r"(?:not|no|dont|doesnt|didnt|isnt|arent|wasnt|wont|never|nothing|none|neither|nor|havent|hasnt|shouldnt|cant"
        r"|couldnt|werent)(?: (?:really|an?|big|huge|much|in|the|mood|for|fans?|of|into|like[sd]?|loved?|enjoy|enjoyed"
        r"|want|cared?|keen|on|more|get|got|even|quite|particularly|actually|finish))*",
        r"non|without|sans|except|excluding|exclude|minus|besides|avoid\w*|skip|unlike|hate[sd]?|dislike[sd]?|zero",
    ),
    "seen": (r"seen|watched|saw",),
    "required": (
        r"(?:id|wed|would) (?:really )?(?:like|love)|feel(?:ing)? like|looking for|mood for|wants?|wanna|needs?",
        r"(?:give|show|find) me|recommend|suggest|something|anything|must|has to|only|tonight|just|make it|what about",
    ),
    # This holds for the next finding alone, where "preferred" holds for the rest of the sentence.
    "leaning": (r"maybe|perhaps|(?:bit|touch|hint|dash) of|with some|more(?= §)|liked|loved|enjoyed|adored",),
    # This holds as far as the next comma, and softens even a length.
    "hedged": (r"ideally|preferably|bonus|if possible",),
    "preferred": (
        r"(?:i|we|he|she|they|who)(?: (?!would|feel|never|\w+nt\b)\w+)? (?:like|love)",
        r"likes|loves|enjoy\w*|prefer(?:s|red|ence)?|adores?",
        r"appreciate|fans? of|(?:im|am|are|is)(?: (?!not|never)\w+)? into|fond of|fav(?:e|ou?rites?)?",
    ),
    "turn": (r"but|though|however|although|yet|instead",),
}
_CUES = phrase("|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in _CUE_PATTERNS.items()))
_STATEMENT_OPENERS = frozenset({"i", "im", "ive", "my", "we", "our", "these", "they", "this", "it", "such"})
_CONTINUES_A_LIST = frozenset({"or", "nor", "and", "/"})
_WITHIN_A_LIST = _CONTINUES_A_LIST | {"a", "an", "the", "any", '"', "*", "movies", "films", "stuff"}
_OPENS_A_PLOT = frozenset({"about", "where"})
_WITHIN_A_PLOT = frozenset({"a", "an", "the", "his", "her", "their", "who"})
_PRAISE = re.compile(r"(?:\S+ ){0,3}?(?:loved|liked|enjoyed|great|amazing|brilliant|awesome|fantastic|more|similar)\b")
_SCORN = re.compile(
    r"(?:(?:was|is|were|are) (?:\w+ )?(?:boring|awful|terrible|bad|rubbish|dull|meh|overrated)"
    r"|(?:, )?(?:and|but) (?:i )?(?:hated|disliked|didnt like|did not like) (?:it|them|both))\b"
)
_REFERS_BACK = re.compile(r"\b(?:like (?:those|these|them|that|it|this)|similar|more|next|else|same|loved|liked)\b")
_AFTERTHOUGHTS = (
    (
        re.compile(r"(?:if possible|would be (?:nice|good|great)|(?:is )?a (?:plus|bonus)|preferred)\b"),
        Stance.PREFERRED,
    ),
    (re.compile(r"(?:is|are) (?:fine|ok|okay|alright)\b(?! for)|(?:ok|okay|fine)(?: [.,;]|$)"), Stance.INDIFFERENT),
    (re.compile(r"free\b"), Stance.REFUSED),
)
_NEGATIVE = (Stance.REFUSED, Stance.DISFAVOURED)
# "No horror under 90 minutes" does not ask for a long film.
_SELDOM_NEGATED = (Kind.RUNTIME, Kind.YEARS, Kind.AGE, Kind.SHELF, Kind.ACCLAIM)


def cue_tokens(text: RequestText) -> set[int]:
    """The tokens that may say how something is meant, as "sick of" does. They are no subject of their own."""
    return {at + step for at, cue in _cues(text).items() for step in range(cue[0].count(" ") + 1)}


def _cues(text: RequestText) -> dict[int, re.Match[str]]:
    line = " ".join(text.words)
    return {line.count(" ", 0, match.start()): match for match in _CUES.finditer(line)}


def decide_stances(text: RequestText) -> None:
    """Give every finding a stance, and put the findings in the order of the text."""
    text.findings.sort(key=lambda finding: finding.start)
    starting = {start: list(group) for start, group in groupby(text.findings, lambda finding: finding.start)}
    cues, clause = _cues(text), _Clause(text)
    at = 0
    while at < len(text):
        if at == 0 or text.words[at - 1] in SENTENCE_ENDS:
            clause.start_sentence(at)
        if at in cues:
            clause.follow(cues[at])
            at += cues[at][0].count(" ")
        elif at in starting:
            clause.decide(starting[at])
        elif text.words[at] != TAKEN:
            clause.pass_over(at)
        at += 1
    _refuse_whole_plots(text)


def _refuse_whole_plots(text: RequestText) -> None:
    """ "Not about a dad rescuing his daughter" does not ask for a daughter."""
    for one, following in pairwise(text.findings):
        is_refused_plot = one.kind is Kind.WORDS and one.stance in _NEGATIVE
        is_told = not _OPENS_A_PLOT.isdisjoint(text.before(one.start, 2).split())
        goes_on = following.kind in (Kind.KEYWORD, Kind.WORDS) and following.stance not in _NEGATIVE
        if is_refused_plot and is_told and goes_on and _WITHIN_A_PLOT.issuperset(text.words[one.end : following.start]):
            following.stance = Stance.DISFAVOURED


class _Clause:
    """What the words so far say of the next finding."""

    def __init__(self, text: RequestText) -> None:
        self._text = text
        # The stance of the sentence, and one that holds only for the next finding or list of findings.
        self._usual = Stance.REQUIRED
        self._passing: Stance | None = None
        self._has_been_used = self._is_joined = self._is_hedged = False

    def start_sentence(self, at: int) -> None:
        """Any two signs make it a description of taste: it follows one, it starts like a statement, it is long."""
        text = self._text
        end = next((end for end in range(at, len(text)) if text.words[end] in SENTENCE_ENDS), len(text))
        signs = (self._usual is Stance.PREFERRED, text.tokens[at].word in _STATEMENT_OPENERS, end - at >= PROSE_WORDS)
        self._usual = Stance.PREFERRED if sum(signs) >= 2 else Stance.REQUIRED
        self._passing, self._is_hedged = None, False

    def follow(self, cue: re.Match[str]) -> None:
        kind = cue.lastgroup or ""
        is_waiting = self._passing in (*_NEGATIVE, Stance.INDIFFERENT) and not self._has_been_used
        if is_waiting and kind in ("required", "preferred", "leaning"):
            return  # "I don't want anything scary."
        self._has_been_used = self._is_joined = False
        if kind == "required":
            self._usual, self._passing, self._is_hedged = Stance.REQUIRED, None, False
        elif kind == "leaning":
            self._passing = Stance.PREFERRED
        elif kind in ("preferred", "hedged"):
            self._usual, self._passing, self._is_hedged = Stance.PREFERRED, None, kind == "hedged"
        elif kind in ("turn", "harmless"):
            self._passing = None
        else:
            self._passing = Stance[kind.upper()]

    def pass_over(self, at: int) -> None:
        words = self._text.words
        if words[at] in _CONTINUES_A_LIST:
            self._is_joined = True
        elif words[at] == ",":
            coming = words[at + 1 : at + LIST_REACH]
            self._is_joined = self._has_been_used and self._is_list(coming)
            if not self._is_joined:
                self._passing = None
            if self._is_hedged:
                self._usual, self._is_hedged = Stance.REQUIRED, False
        elif self._has_been_used and words[at] not in _WITHIN_A_LIST:
            self._passing = None

    def _is_list(self, coming: list[str]) -> bool:
        items = "".join("," if word == "," else "|" if word in ("or", "nor", "and") else word for word in coming)
        return bool(re.match(r"[§,\"*]*\|", items)) or (self._passing is Stance.SEEN and coming[:1] == [TAKEN])

    def decide(self, findings: list[Finding]) -> None:
        """The findings all stand for the same words, as the two genres of "romcom" do."""
        first = findings[0]
        if self._has_been_used and not (self._is_joined and first.kind not in _SELDOM_NEGATED):
            # In "no war dramas" the drama is neither refused nor asked for.
            is_same_phrase = self._text.word(first.start - 1) == TAKEN and not self._is_joined
            is_modified = is_same_phrase and self._passing in _NEGATIVE and first.kind is Kind.GENRE
            self._passing = Stance.INDIFFERENT if is_modified and not self._follows_non(first) else None
        stance = self._afterthought(first) or self._passing or self._usual_for(first)
        for number, finding in enumerate(findings):
            if stance in _NEGATIVE and number and first.kind in (Kind.GENRE, Kind.KEYWORD, Kind.COUNTRY, Kind.MOOD):
                # "No romcoms" leaves other comedies, and "no anime" other Japanese films.
                finding.stance = Stance.INDIFFERENT
            elif finding.stance is Stance.PREFERRED and stance in _NEGATIVE:
                finding.stance = Stance.DISFAVOURED
            else:
                finding.stance = finding.stance or stance
        self._has_been_used, self._is_joined = True, False

    def _follows_non(self, finding: Finding) -> bool:
        return "non" in self._text.before(finding.start, 3).split()

    def _usual_for(self, finding: Finding) -> Stance:
        """A length, an age or a shelf is a limit even in a sentence about taste, unless that says "ideally"."""
        is_limit = finding.kind in (Kind.RUNTIME, Kind.AGE, Kind.SHELF) and not self._is_hedged
        return Stance.REQUIRED if is_limit else self._usual

    def _afterthought(self, finding: Finding) -> Stance | None:
        """What the words after a finding say of it: "Heat was boring", "subtitles are fine"."""
        following = " ".join(token.word for token in self._text.tokens[finding.end : finding.end + 7])
        if finding.kind is not Kind.FILM:
            return next((stance for pattern, stance in _AFTERTHOUGHTS if pattern.match(following)), None)
        if _SCORN.match(following):
            return Stance.REFUSED
        if self._passing is Stance.SEEN:
            rest = " ".join(self._text.words[finding.end :])
            return Stance.PREFERRED if _REFERS_BACK.search(rest) or _PRAISE.match(following) else None
        return None
