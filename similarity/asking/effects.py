"""Idioms that tell what a film should do to its viewer, or that only praise it. Their words are in no plot's sense."""

from similarity.asking.text import Kind, RequestText, Stance, phrase
from similarity.asking.vocabulary import Meaning

_VIEWER = r"(?:me|you|us|one)"
_THEIR = r"(?:my|your|our|the)"
_KEEPS = rf"(?:keeps?|keeping|kept|leaves?|leaving|left|ha[sd]|have|gets?|makes?|making|made) {_VIEWER}"
_GRIPPING = (Meaning(Kind.MOOD, "more-intense"), Meaning(Kind.KEYWORD, "suspenseful", Stance.PREFERRED))

_EFFECTS: dict[str, tuple[Meaning, ...]] = {
    rf"{_KEEPS} guessing(?: (?:until|till|to) the(?: very)? end)?|twists and turns|unpredictable"
    r"|(?:wont|never|dont|didnt|cant) see(?: it| the end| the ending)? coming"
    r"|(?:great|good|shocking|unexpected|crazy|killer) ending": (Meaning(Kind.KEYWORD, "twist", Stance.PREFERRED),),
    rf"(?:{_KEEPS} )?(?:on the |the )?edge of {_THEIR} seats?": (
        Meaning(Kind.MOOD, "more-intense"),
        Meaning(Kind.GENRE, "thriller", Stance.PREFERRED),
    ),
    rf"{_KEEPS} (?:hooked|glued(?: to the screen)?|gripped|on edge|in suspense|breathless|awake)|white knuckle"
    rf"|(?:heart|pulse) (?:pounding|racing|stopping)|gets? {_THEIR} (?:heart|pulse|blood) \w+ing|riveting": _GRIPPING,
    rf"{_KEEPS} (?:up|awake) (?:at|all) night|gives? {_VIEWER} (?:nightmares|chills|the creeps)"
    rf"|scares? (?:{_VIEWER}(?: to death)?|the \w+ out of {_VIEWER})|(?:spine|bone) (?:chilling|tingling)": (
        Meaning(Kind.GENRE, "horror", Stance.PREFERRED),
        Meaning(Kind.KEYWORD, "unsettling", Stance.PREFERRED),
    ),
    rf"blows? {_THEIR} minds?|mess(?:es)? with {_THEIR} (?:heads?|minds?)|{_KEEPS} question (?:reality|everything)": (
        Meaning(Kind.KEYWORD, "mind bending"),
    ),
    rf"{_KEEPS} thinking|(?:stays?|sticks?) with {_VIEWER}|food for thought": (Meaning(Kind.MOOD, "deeper"),),
    rf"{_KEEPS} in (?:tears|pieces)|(?:breaks?|tugs? at|pulls? at) {_THEIR} heart(?:strings)?": (
        Meaning(Kind.KEYWORD, "tearjerker"),
    ),
    rf"{_KEEPS} (?:laughing|in stitches)|cracks? {_VIEWER} up|side splitting": (
        Meaning(Kind.GENRE, "comedy", Stance.PREFERRED),
        Meaning(Kind.MOOD, "lighter"),
    ),
    rf"warms? {_THEIR} hearts?|restores? (?:{_THEIR} )?faith in humanity|warm hug|life affirming": (
        Meaning(Kind.MOOD, "lighter"),
        Meaning(Kind.KEYWORD, "heartwarming", Stance.PREFERRED),
    ),
    # It is the viewer who is sad here, and not the film.
    r"(?:im|i am|i feel|(?:im )?feeling)(?: so| really| a bit| kinda)? (?:sad|down|low|depressed|stressed|anxious)"
    r"(?= [.,;!?]| and| so| today| tonight| need|$)": (Meaning(Kind.KEYWORD, "feel good", Stance.PREFERRED),),
    rf"(?:wont|doesnt|not) (?:put {_VIEWER} to sleep|bore {_VIEWER})": _GRIPPING,
    rf"blows? {_VIEWER} away|stands? the test of time|(?:still )?holds up|worth {_THEIR} time"
    r"|(?:great|good|strong|amazing|brilliant) (?:acting|performances?|writing|script|characters)"
    r"|well (?:written|acted|done)": (Meaning(Kind.ACCLAIM, None, Stance.PREFERRED),),
}
_PATTERNS = [(phrase(pattern), meanings) for pattern, meanings in _EFFECTS.items()]


def find_effects(text: RequestText) -> None:
    for pattern, meanings in _PATTERNS:
        for _, start, end in text.matches(pattern):
            for kind, value, stance in meanings:
                text.take(kind, value, start, end, stance)
