"""What the buttons of the explore page do.

Each button is named `do`. Its value is a verb, any arguments after dots, a colon, and what it acts on:

    like:fargo-1996                 also dislike, seen, hide, forget, favourite, unfavourite, save and unsave
    why.stars:fargo-1996            give a reason for a like; unwhy takes it back
    restore.like.stars.200:fargo    Undo: put back a mark, its reasons, and its strength in per cent
    more.genre:with_genre=War       "More of this", with the angle's signal and filters
    steer:                          apply the controls; reset puts the weights back
    unfilter:person                 clear one filter, or with no name, all of them
    filter:person=joel-coen         set a filter that the box has suggested
    ask:something funnier           add a request in words
    nudge:shorter                   also lighter, darker and less-famous
    drop:mood=lighter               remove a chip; flip turns it into its opposite
"""

from dataclasses import replace
from typing import NamedTuple

from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import QueryDict

from profiles.explore import steering
from profiles.explore.states import ExploreState, Opinion
from profiles.models import FAVOURITE_STRENGTH, MARKS_BY_VERB, USUAL_STRENGTH, Mark
from recex.catalog.cards import Card, find_card
from recex.catalog.text import tidy
from similarity.asking.requests import ask, nudged
from similarity.ranking.parameters import check_length
from similarity.signals.registry import aspects
from similarity.space.store import NoSpace, current_space

MESSAGES = {
    "like": "You like {}.",
    "dislike": "You dislike {}.",
    "seen": "You have seen {}.",
    "hide": "{} is hidden.",
    "forget": "{} is removed.",
    "favourite": "{} is a favourite, and counts double.",
    "unfavourite": "{} is no longer a favourite.",
    "restore": "{} is back as it was.",
    "save": "{} is saved.",
    "unsave": "{} is no longer saved.",
}
REASON_VERBS = ("why", "unwhy")
NOT_READY = "Requests cannot be read until a worker has built the similarity space. Ask again in a moment."
NO_SUCH_ACTION = "There is no such action."


class Action(NamedTuple):
    verb: str
    arguments: tuple[str, ...] = ()
    target: str = ""

    @classmethod
    def parse(cls, text: str) -> "Action":
        head, _, target = tidy(text).partition(":")
        verb, *arguments = head.split(".")
        return cls(verb, tuple(arguments), target)

    def __str__(self) -> str:
        return f"{'.'.join([self.verb, *self.arguments])}:{self.target}"


class Outcome(NamedTuple):
    """What to tell the person, and the action of the button beside it."""

    message: str = ""
    undo: str = ""
    button: str = "Undo"
    # The request in words that was just answered, and what it asked for that the catalogue lacks.
    request: str = ""
    notes: tuple[str, ...] = ()
    # If the message ends in a question, the label and the action of each answer.
    answers: tuple[tuple[str, str], ...] = ()


def apply_form(state: ExploreState, form: QueryDict) -> Outcome:
    """Apply the form's controls where it asks for that, and then its action."""
    action = Action.parse(form.get("do", ""))
    # With JavaScript, `only` names the controls that have moved. `earlier` means that Back has changed them all.
    if "earlier" in form or (action.verb == "steer" and "only" not in form):
        state.set_steering(steering.with_all_controls(state.query, form))
    elif any(form.getlist("only")):
        state.set_steering(steering.with_moved_controls(state.query, form))
    return apply_action(state, action)


def apply_action(state: ExploreState, action: Action) -> Outcome:
    if action.verb == "reset":
        state.set_steering(replace(state.query, weights={}))
    elif action.verb == "unfilter":
        state.set_steering(steering.without_filter(state.query, action.target))
    elif action.verb == "more":
        state.set_steering(steering.with_more_of(state.query, ".".join(action.arguments), QueryDict(action.target)))
    elif action.verb == "filter":
        state.set_steering(steering.with_filters(state.query, QueryDict(action.target)))
    elif action.verb in ("drop", "flip"):
        state.set_steering(steering.with_changed_chip(state.query, action.target, flips=action.verb == "flip"))
    elif action.verb in ("ask", "nudge"):
        return _apply_request(state, action)
    elif action.verb != "steer":
        return _apply_to_film(state, action)
    return Outcome()


def _apply_request(state: ExploreState, action: Action) -> Outcome:
    check_length(action.target)
    try:
        space = current_space()
    except NoSpace:
        return Outcome(request=action.target, notes=(NOT_READY,))
    if action.verb == "nudge":
        state.set_request(nudged(space, action.target, state.query, state.taste))
        return Outcome()
    answer = ask(space, action.target, state.query, state.taste)
    state.set_request(answer.query)
    return Outcome(request=action.target, notes=answer.notes)


def _apply_to_film(state: ExploreState, action: Action) -> Outcome:
    if action.verb not in (*MESSAGES, *REASON_VERBS):
        raise BadRequest(NO_SUCH_ACTION)
    film = find_card(action.target)
    if film is None:
        raise BadRequest("That film is no longer in the catalogue.")
    if action.verb in ("save", "unsave"):
        changed = state.set_saved(film.pk, action.verb == "save")
        undo = str(Action("unsave", target=film.id)) if changed and action.verb == "save" else ""
        return Outcome(MESSAGES[action.verb].format(film.title), undo)
    if state.profile is None:
        return _change_opinion(state, action, film)
    with transaction.atomic():
        return _change_opinion(state, action, film)


def _change_opinion(state: ExploreState, action: Action, film: Card) -> Outcome:
    before = state.opinion_of(film.pk)
    if action.verb == "seen" and before.mark in (Mark.LIKE, Mark.DISLIKE):
        return Outcome(f"You {before.mark.verb} {film.title}, so it already counts as seen.")
    state.set_opinion(film.pk, _new_opinion(before, action))
    if action.verb in REASON_VERBS:
        return Outcome()
    return Outcome(MESSAGES[action.verb].format(film.title), str(_restoring(before, film)))


def _new_opinion(before: Opinion, action: Action) -> Opinion:
    is_liked = before.mark == Mark.LIKE
    match action.verb:
        case "restore":
            return _restored(action.arguments)
        case "why" | "unwhy":
            named = _checked_reasons(action.arguments)
            others = tuple(reason for reason in before.why if reason not in named)
            return before._replace(why=others + named if action.verb == "why" else others) if is_liked else before
        case "favourite":
            return Opinion(Mark.LIKE, before.why, FAVOURITE_STRENGTH)
        case "unfavourite":
            return before._replace(strength=USUAL_STRENGTH)
        case "like" if is_liked:
            return before
        case verb:
            return Opinion(MARKS_BY_VERB.get(verb))


def _restoring(opinion: Opinion, film: Card) -> Action:
    """Return the action that brings this opinion back. `_restored` reads its arguments."""
    if opinion.mark is None:
        return Action("restore", target=film.id)
    return Action("restore", (opinion.mark.verb, *opinion.why, f"{opinion.strength * 100:.0f}"), film.id)


def _restored(arguments: tuple[str, ...]) -> Opinion:
    match arguments:
        case ():
            return Opinion()
        case (verb, *reasons, per_cent) if verb in MARKS_BY_VERB and per_cent.isdecimal() and len(per_cent) <= 3:
            return Opinion(MARKS_BY_VERB[verb], _checked_reasons(tuple(reasons)), int(per_cent) / 100 or USUAL_STRENGTH)
    raise BadRequest(NO_SUCH_ACTION)


def _checked_reasons(names: tuple[str, ...]) -> tuple[str, ...]:
    if not set(names) <= {aspect.name for aspect in aspects()}:
        raise BadRequest(NO_SUCH_ACTION)
    return tuple(dict.fromkeys(names))
