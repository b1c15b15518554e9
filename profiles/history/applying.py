"""Keeping a profile's grades and saved films in step with its history. What the member has done by hand stays.

The same steps serve an import, an undo, a moved threshold and a reopened choice: for each film, compare what the
entries now say with the film's `FilmState`.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from profiles.history.grading import Grade, grade_of
from profiles.history.models import Entry, FilmState, History
from profiles.history.storage import one_batch
from profiles.models import USUAL_STRENGTH, Mark, ProfileGrade, SavedFilm
from recex.console import OnProgress
from recex.db import bulk

BATCH = 200
SAVE_REASON = "From your watchlist."

_STATE_FIELDS = [field.attname for field in FilmState._meta.concrete_fields if not field.primary_key]


def apply_history(history: History, progress: OnProgress) -> None:
    in_entries = history.entries.exclude(film=None).order_by("pk").values_list("film_id", flat=True)
    films = list(dict.fromkeys([*in_entries, *history.film_states.values_list("film_id", flat=True)]))
    for number, batch in enumerate(bulk.batches(films, BATCH)):
        progress("Updating the profile", number * BATCH, len(films))
        with one_batch(history.pk) as current:
            apply_to_films(current, batch)


def apply_to_films(history: History, films: Collection[int]) -> None:
    """The caller has locked the history."""
    entries: dict[int | None, list[Entry]] = defaultdict(list)
    for entry in sorted(history.entries.filter(film__in=films), key=lambda entry: entry.pk):
        entries[entry.film_id].append(entry)
    states = {state.film_id: state for state in history.film_states.filter(film__in=films)}
    writer = _ProfileWriter(history.profile_id, films)
    new_states, changed_states, finished_states = [], {}, []
    for film in films:
        if film not in states and not entries[film]:
            continue
        state = states.get(film) or FilmState(history_id=history.pk, film_id=film)
        before = _values(state)
        grade = grade_of([entry.as_row() for entry in entries[film]], history.like_from, history.dislike_to)
        writer.set_grade(film, _settle_grade(state, entries[film], grade, writer.grade(film)))
        _settle_save(state, entries[film], writer)
        if not entries[film]:
            finished_states.append(state.pk)
        elif film not in states:
            new_states.append(tuple(_values(state).values()))
        elif _values(state) != before:
            changed_states[state.pk] = _values(state)
    writer.write()
    bulk.insert(FilmState, _STATE_FIELDS, new_states)
    bulk.update(FilmState, changed_states)
    FilmState.objects.filter(pk__in=finished_states).delete()


def _settle_grade(state: FilmState, entries: list[Entry], grade: Grade | None, current: Grade | None) -> Grade | None:
    """Return the grade that the profile should have, given the history's `grade` and the profile's `current` one."""
    if current != _grade(state.last_value, state.last_strength):
        state.own_value, state.own_strength = current or (None, USUAL_STRENGTH)
        state.is_edited = bool(state.seen_in)
        state.overruled_in = 0
    rerated_in = max((entry.rerated_in for entry in entries), default=0)
    if rerated_in < state.overruled_in:
        state.overruled_in = 0
    elif state.pk and rerated_in > state.rerated_in and not state.overruled_in:
        state.overruled_in = rerated_in
    state.rerated_in = rerated_in

    own = _grade(state.own_value, state.own_strength)
    # A rating says more than "seen" or "not interested", and a like of five stars more than a plain like.
    says_more = grade is not None and (
        own is None or own.value in (Mark.SEEN, Mark.HIDE) or own == Grade(grade.value, USUAL_STRENGTH)
    )
    history_counts = grade is not None and (state.overruled_in or (says_more and not state.is_edited))
    settled = grade if history_counts else own
    state.last_value, state.last_strength = settled or (None, USUAL_STRENGTH)
    return settled


def _settle_save(state: FilmState, entries: list[Entry], writer: "_ProfileWriter") -> None:
    film = state.film_id
    seen_in = max((entry.seen_in for entry in entries), default=0)
    listed_in = min((entry.listed_in for entry in entries if entry.listed), default=0)
    save = writer.saves.get(film)
    if save and seen_in < state.marked_watched_in:
        # The import that marked the film is undone, but another may have shown it to be seen too.
        still_seen = seen_in > listed_in > 0
        writer.set_watched(save, still_seen)
        state.marked_watched_in = seen_in if still_seen else 0
    if save and state.added_save and not listed_in:
        is_untouched = save.note in ("", state.added_note) and (not save.watched or state.marked_watched_in)
        if is_untouched:
            writer.remove_save(save)
    elif save and not save.watched and seen_in > state.seen_in and seen_in > listed_in:
        writer.set_watched(save, True)
        state.marked_watched_in = seen_in
    elif not save and listed_in and not state.was_listed:
        # A film that is listed after it was seen, or together with that, is waiting for a rewatch.
        # One with a note is listed only for that note's sake.
        state.added_note = next((entry.note for entry in entries if entry.note), "")
        is_watched = seen_in >= listed_in if state.added_note else seen_in > listed_in
        state.marked_watched_in = seen_in if is_watched else 0
        state.added_save = True
        writer.add_save(film, watched=is_watched, note=state.added_note)
    state.seen_in = seen_in
    state.was_listed = bool(listed_in)
    state.added_save = state.added_save and state.was_listed and (bool(save) or film in writer.new_saves)


class _ProfileWriter:
    """A profile's grades and saves of some films. Changes are collected, and written together."""

    def __init__(self, profile_id: int, films: Collection[int]) -> None:
        self._profile_id = profile_id
        these = {"profile_id": profile_id, "film__in": films}
        self._grades = {row.film_id: row for row in ProfileGrade.objects.select_for_update().filter(**these)}
        self.saves = {row.film_id: row for row in SavedFilm.objects.select_for_update().filter(**these)}
        self.new_saves: dict[int, SavedFilm] = {}
        self._new_grades: list[ProfileGrade] = []
        self._changed_grades: dict[int, dict[str, Any]] = {}
        self._changed_saves: dict[int, dict[str, Any]] = {}
        self._removed_grades: list[int] = []
        self._removed_saves: list[int] = []

    def grade(self, film: int) -> Grade | None:
        row = self._grades.get(film)
        return Grade(row.value, row.strength) if row else None

    def set_grade(self, film: int, grade: Grade | None) -> None:
        if grade == self.grade(film):
            return
        if grade is None:
            # Saying why a film is liked makes the like the member's own.
            if not self._grades[film].why:
                self._removed_grades.append(self._grades[film].pk)
        elif film in self._grades:
            self._changed_grades[self._grades[film].pk] = grade._asdict()
        else:
            self._new_grades.append(ProfileGrade(profile_id=self._profile_id, film_id=film, **grade._asdict()))

    def add_save(self, film: int, *, watched: bool, note: str) -> None:
        self.new_saves[film] = SavedFilm(
            profile_id=self._profile_id, film_id=film, reason=SAVE_REASON, watched=watched, note=note
        )

    def set_watched(self, save: SavedFilm, watched: bool) -> None:
        save.watched = watched
        self._changed_saves[save.pk] = {"watched": watched}

    def remove_save(self, save: SavedFilm) -> None:
        self._removed_saves.append(save.pk)

    def write(self) -> None:
        ProfileGrade.objects.bulk_create(self._new_grades, ignore_conflicts=True)
        SavedFilm.objects.bulk_create(self.new_saves.values(), ignore_conflicts=True)
        bulk.update(ProfileGrade, self._changed_grades)
        bulk.update(SavedFilm, self._changed_saves)
        ProfileGrade.objects.filter(pk__in=self._removed_grades).delete()
        SavedFilm.objects.filter(pk__in=self._removed_saves).delete()


def _grade(value: int | None, strength: float) -> Grade | None:
    return None if value is None else Grade(value, strength)


def _values(state: FilmState) -> dict[str, Any]:
    return {name: getattr(state, name) for name in _STATE_FIELDS}
