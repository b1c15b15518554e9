"""Histories in a member's downloaded data. A worker matches them again, in whatever catalogue they are loaded into."""

import zlib
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from profiles.history.formats.rows import HistoryRow
from profiles.history.formats.tables import MAX_ROWS
from profiles.history.models import ROW_FIELDS, Entry, FilmState, History, HistoryImport
from profiles.history.services import request_update
from profiles.history.storage import one_batch
from profiles.models import NAME_LENGTH, NOTE_LENGTH, USUAL_STRENGTH, Mark, Profile, ProfileGrade
from profiles.portability import MOST_PROFILES
from recex.accounts.models import User
from recex.accounts.portability import CannotLoad
from recex.catalog import validators as valid
from recex.catalog.references import REFERENCE_FIELDS, FilmReference, find_films
from recex.catalog.text import tidy
from recex.db import bulk
from recex.imports.titles.entries import Status

# In place of a grade: the profile's grade, or its lack of one, is the member's own doing.
OWN_GRADE = 9
BATCH = 500

Share = Annotated[float, Field(ge=0, le=1)]
Title = Annotated[str, Field(max_length=valid.TITLE_LENGTH)]
Number = Annotated[int, Field(ge=1, le=valid.MAX_NUMBER)] | None


class EntryData(BaseModel):
    key: Annotated[str, Field(max_length=400)]
    title: Annotated[Title, Field(min_length=1)]
    other_title: Title = ""
    year: Annotated[int, Field(ge=valid.FIRST_YEAR, le=valid.LAST_YEAR)] | None = None
    imdb_id: Annotated[str, Field(pattern=r"^tt[0-9]{7,10}$")] | None = None
    tmdb_id: Number = None
    movielens_id: Number = None
    rating: Share | None = None
    rated_on: Annotated[str, Field(max_length=10)] = ""
    hearted: bool = False
    watched: bool = False
    listed: bool = False
    note: Annotated[str, Field(max_length=NOTE_LENGTH)] = ""
    is_series: bool = False
    status: Status = Status.UNKNOWN
    # The film that the entry means, unless its IMDb id says that, and whether the member chose it.
    film: FilmReference | None = None
    is_chosen: bool = False
    # The grade that the history gave the film, or `OWN_GRADE`.
    applied: Annotated[int, Field(ge=-1, le=OWN_GRADE)] | None = None
    was_saved: bool = False


class HistoryData(BaseModel):
    profile: Annotated[str, Field(min_length=1, max_length=NAME_LENGTH)]
    like_from: Share
    dislike_to: Share
    scale: Annotated[int, Field(ge=1, le=100)]
    entries: Annotated[list[EntryData], Field(max_length=MAX_ROWS)]


class PreparedHistory(NamedTuple):
    profile_name: str
    settings: dict[str, Any]
    entry_count: int
    # `HistoryData` as compressed JSON.
    carried: bytes


def dump_histories(user: User) -> list[dict[str, Any]]:
    return [
        {
            "profile": history.profile.name,
            "like_from": history.like_from,
            "dislike_to": history.dislike_to,
            "scale": history.scale,
            "entries": _dump_entries(history),
        }
        for history in History.objects.filter(profile__owner=user).select_related("profile").order_by("pk")
    ]


def prepare_histories(data: Any) -> list[PreparedHistory]:
    histories = TypeAdapter(list[HistoryData]).validate_python(data)
    if len(histories) > MOST_PROFILES:
        raise CannotLoad(f"The file has more than {MOST_PROFILES:,} histories.")
    return [
        PreparedHistory(
            profile_name=tidy(one.profile) or "Profile",
            settings=one.model_dump(exclude={"profile", "entries"}),
            entry_count=len(one.entries),
            carried=zlib.compress(one.model_dump_json(exclude_defaults=True).encode()),
        )
        for one in histories
    ]


def load_histories(user: User, histories: list[PreparedHistory]) -> list[str]:
    report = []
    for one in histories:
        profile, _ = Profile.objects.get_or_create(owner=user, name=one.profile_name)
        history, _ = History.objects.get_or_create(profile=profile, defaults=one.settings)
        history.imports.create(
            name="Your data file", state=HistoryImport.State.WAITING, is_from_data_file=True, carried=one.carried
        )
        request_update(history)
        report.append(f"History of “{profile.name}”: {one.entry_count:,} titles, which are now being matched.")
        if (history.like_from, history.dislike_to) != (one.settings["like_from"], one.settings["dislike_to"]):
            report.append("That history keeps its own thresholds, where the file has others.")
    return report


def carried_rows(upload: HistoryImport) -> list[HistoryRow]:
    """Return a data file's rows about the titles that the history lacks. What it has already stands."""
    present = set(Entry.objects.filter(history=upload.history_id).values_list("key", flat=True))
    rows = []
    for entry in _carried_entries(upload):
        if entry.key not in present:
            entry.is_series |= entry.status == Status.NOT_A_FILM
            rows.append(HistoryRow(*(getattr(entry, name) for name in ROW_FIELDS)))
    return rows


def restore_carried(upload: HistoryImport) -> None:
    """Once a data file's rows are entries, give them the member's choices and note what the member had changed."""
    for batch in bulk.batches(_carried_entries(upload), BATCH):
        references = [one.film or FilmReference(**one.model_dump(include=set(REFERENCE_FIELDS))) for one in batch]
        films = dict(zip((one.key for one in batch), find_films(references), strict=True))
        with one_batch(upload.history_id) as history:
            entries = {entry.key: entry for entry in history.entries.filter(key__in=films)}
            pairs = [(entries[one.key], one) for one in batch if one.key in entries]
            _restore_choices(pairs, films)
            _restore_states(history, [(entry, one) for entry, one in pairs if entry.film_id == films[one.key]])
    same = HistoryImport.objects.filter(pk=upload.pk)
    same.filter(row_count=0).delete()
    same.update(carried=None)


def _carried_entries(upload: HistoryImport) -> list[EntryData]:
    return HistoryData.model_validate_json(zlib.decompress(upload.carried or b"")).entries


def _restore_choices(pairs: list[tuple[Entry, EntryData]], films: dict[str, int | None]) -> None:
    changes = {}
    for entry, data in pairs:
        film = films[data.key] if data.film else None
        is_dismissed = data.status == Status.DISMISSED
        is_news = is_dismissed or (film and (data.is_chosen or not entry.film_id))
        if is_news and not entry.is_chosen:
            entry.film_id = film
            status = Status.DISMISSED if is_dismissed else Status.MATCHED
            changes[entry.pk] = {"film_id": film, "status": status.value, "is_chosen": True}
    bulk.update(Entry, changes)


def _restore_states(history: History, pairs: list[tuple[Entry, EntryData]]) -> None:
    """The file's grades and saves are in the profile already. One that the member had removed must stay away."""
    films = [entry.film_id for entry, _ in pairs if entry.film_id]
    grades = {grade.film_id: grade for grade in ProfileGrade.objects.filter(profile=history.profile_id, film__in=films)}
    states: dict[int, FilmState] = {}
    for entry, data in pairs:
        if not entry.film_id:
            continue
        state = states.setdefault(entry.film_id, FilmState(history=history, film_id=entry.film_id))
        state.was_listed |= data.was_saved
        state.seen_in = max(state.seen_in, entry.seen_in)
        if data.applied is not None:
            grade = grades.get(entry.film_id)
            state.last_value, state.last_strength = (grade.value, grade.strength) if grade else (None, USUAL_STRENGTH)
            if state.last_value != data.applied:
                state.own_value, state.own_strength = state.last_value, state.last_strength
                state.is_edited = state.own_value != Mark.HIDE
    FilmState.objects.bulk_create(states.values(), ignore_conflicts=True)


def _dump_entries(history: History) -> list[dict[str, Any]]:
    states = {state.film_id: state for state in history.film_states.all()}
    grades = {grade.film_id: grade for grade in ProfileGrade.objects.filter(profile=history.profile_id)}
    film_columns = {name: f"film__{field}" for name, field in REFERENCE_FIELDS.items()}
    defaults = {name: field.default for name, field in EntryData.model_fields.items()}
    columns = (*ROW_FIELDS, "status", "is_chosen", "film_id", *film_columns.values())
    entries = []
    for entry in history.entries.order_by("pk").values(*columns):
        film = entry.pop("film_id")
        reference = {name: entry.pop(column) for name, column in film_columns.items()}
        if film and not (entry["imdb_id"] and entry["imdb_id"] == reference["imdb_id"]):
            entry["film"] = reference
        if film in states:
            entry["applied"] = _applied(states[film], grades.get(film))
            entry["was_saved"] = states[film].was_listed
        entries.append({name: value for name, value in entry.items() if value != defaults[name]})
    return entries


def _applied(state: FilmState, grade: ProfileGrade | None) -> int | None:
    if not state.seen_in:
        return None
    current = (grade.value, grade.strength) if grade else (None, USUAL_STRENGTH)
    is_unchanged = current == (state.last_value, state.last_strength)
    return state.last_value if is_unchanged and current != (state.own_value, state.own_strength) else OWN_GRADE
