"""The stage that explains: a film's reason, in words that are true and that a viewer would want to know."""

import re

from similarity.engine.signal import Evidence, Explainer, Signal
from similarity.ranking.blending import Blend
from similarity.ranking.scoring import PersonScores
from similarity.ranking.wish_reasons import facts_asked_for, words_found
from similarity.ranking.written_reasons import WrittenReasons

NO_REASON = "Little in the catalogue ties it to your films"
FOR_THE_OTHERS = "Chosen for the others' tastes"
MOST_CLAUSES = 2
LONG_WORD = re.compile(r"\w{4,}")


class Reasons:
    """A film's reason depends only on the query, so a card and its preview give the same one."""

    def __init__(self, blend: Blend) -> None:
        self._blend = blend
        # In company, two people's reasons are as much as a card can hold.
        self._people = [PersonReasons(person) for person in blend.people if not person.query.private][:2]
        self._written = WrittenReasons(blend.space, [person.query for person in blend.people])

    def reason(self, film: int) -> str:
        if written := self._written.reason(film):
            return written
        sequel = self._sequel_that_fits_better(film)
        if sequel is None:
            return self._own_reason(film)
        # The sequel's reason may name its director, so the sentence says whose reason it is.
        why = self._own_reason(sequel)
        return f"Comes before {self._blend.space.titles[sequel]}. Why that later film fits: {why[0].lower()}{why[1:]}"

    def _own_reason(self, film: int) -> str:
        sentences = dict.fromkeys(filter(None, (person.reason(film) for person in self._people)))
        return ". ".join(sentences) or (NO_REASON if len(self._blend.people) == 1 else FOR_THE_OTHERS)

    def _sequel_that_fits_better(self, film: int) -> int | None:
        """A story is offered from its start, so a first part may be there mostly for a later one's sake."""
        space, score = self._blend.space, self._blend.score_of
        if space.stories[film] < 0 or not self._blend.allowed[film]:
            return None
        later = [part for part in space.instalments[space.stories.item(film)] if space.years[part] > space.years[film]]
        best = max(later, key=score, default=None)
        if best is None or score(best) <= 0 or score(film) >= space.settings.order.stand_in * score(best):
            return None
        return best


class PersonReasons:
    def __init__(self, person: PersonScores) -> None:
        self._person, self._signals = person, person.space.signals
        signals = (self._signals[name] for name in person.parts)
        names = (one.name for one in signals if not one.is_prior and (person.query.likes or not one.needs_seeds))
        self._names = sorted(names, key=lambda name: -self._signals[name].reason_priority)
        self._with_remarks = [name for name in self._names if type(self._signals[name]).remark is not Signal.remark]
        self._explainers: dict[str, Explainer] = {}

    def reason(self, film: int) -> str:
        """The wished-for words that the film has, its tie to the likes, and how it meets the moods. It may be empty."""
        person = self._person
        remarks = (self._signals[name].remark(person.seeds[name], film) for name in self._with_remarks)
        tie = self._tie_to_likes(film) if person.query.likes else facts_asked_for(person.space, person.query, film)
        return ". ".join(filter(None, (words_found(person.wishes, film), tie, *remarks)))

    def _tie_to_likes(self, film: int) -> str:
        """Name the liked film for which the evidence is best, and say what the two share. Empty if there is none."""
        lead = self._best_evidence(film)
        if lead is None:
            return ""
        name, evidence = lead
        # A signal that the person has asked for speaks for itself, even if it has no clause to offer.
        if name in self._person.raised and not evidence.clause:
            return evidence.sentence
        found: list[Evidence] = []
        for other in self._names:
            more = evidence if other == name else self._signals[other].in_common(evidence.seed, film)
            if more and more.clause and not any(_repeats(more.clause, one.clause) for one in found):
                found.append(more)
            if len(found) == MOST_CLAUSES:
                break
        if name in self._person.raised and evidence not in found:
            found = [evidence, *found[:-1]]
        if not found:
            return evidence.sentence
        if len(found) == 1 and found[0].sentence:
            return found[0].sentence
        return f"Like {self._person.space.titles[evidence.seed]} – {'; '.join(one.clause for one in found)}"

    def _best_evidence(self, film: int) -> tuple[str, Evidence] | None:
        """Return the evidence that tells most, by its signal's part of the score, its priority and its strength."""
        parts, place = self._person.parts, self._person.pool.place(film)
        if place is None:
            return None
        shares = [(parts[name].item(place) * self._signals[name].reason_priority, name) for name in self._names]
        best, most = None, 0.0
        for share, name in sorted(shares, reverse=True):
            if share <= most:
                break
            if name not in self._explainers:
                self._explainers[name] = self._signals[name].explainer(self._person.seeds[name])
            evidence = self._explainers[name](film)
            if evidence and share * evidence.strength > most:
                best, most = (name, evidence), share * evidence.strength
        return best


def _repeats(clause: str, earlier: str) -> bool:
    """Whether two clauses name the same thing, as "high school" and "a plot with “high” and “school”" do."""
    own = set(LONG_WORD.findall(clause)) - {"with", "plot"}
    return 2 * len(own.intersection(LONG_WORD.findall(earlier))) >= max(len(own), 1)
