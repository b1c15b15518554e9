"""Profiles in a member's downloaded data. A film is described well enough to be found in another site's catalogue."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.utils.datastructures import MultiValueDict
from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter

from profiles.models import (
    FAVOURITE_STRENGTH,
    NAME_LENGTH,
    OLDEST_AGE_LIMIT,
    USUAL_STRENGTH,
    Mark,
    Profile,
    ProfileGrade,
    SavedFilm,
)
from recex.accounts.models import User
from recex.accounts.portability import CannotLoad
from recex.catalog.attributes import FILTERS
from recex.catalog.attributes.filters import Filter
from recex.catalog.references import REFERENCE_FIELDS, FilmReference, find_films
from recex.catalog.shelves.viewers import viewing_as
from recex.catalog.text import label, tidy
from recex.db import bulk
from similarity.ranking.parameters import read_moods, read_wishes
from similarity.ranking.query import MAX_WEIGHT
from similarity.signals.registry import installed

MOST_PROFILES = 1000
FILMS_NAMED = 5

Name = Annotated[str, Field(max_length=200)]
FilterValue = int | float | Annotated[list[Name], Field(max_length=50)] | None


class GradeData(BaseModel):
    film: FilmReference
    mark: Literal["like", "dislike", "seen", "hide"]
    why: Annotated[list[Annotated[str, Field(pattern=r"^\w{1,19}$")]], Field(max_length=10)] = []
    strength: Annotated[float, Field(gt=0, le=FAVOURITE_STRENGTH)] = USUAL_STRENGTH
    created_at: AwareDatetime


class SaveData(BaseModel):
    film: FilmReference
    # Merging two films joins their reasons and notes, so these may be longer than anything that can be typed.
    reason: str = ""
    note: str = ""
    watched: bool = False
    created_at: AwareDatetime


AboutFilm = TypeVar("AboutFilm", GradeData, SaveData)


class ProfileData(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=NAME_LENGTH)]
    weights: Annotated[dict[str, Annotated[float, Field(ge=0, le=MAX_WEIGHT)]], Field(max_length=50)] = {}
    # Each is checked against this site's filters and catalogue as it is loaded.
    filters: Annotated[dict[Name, FilterValue], Field(max_length=50)] = {}
    wishes: dict[Literal["mood", "want", "prefer", "avoid"], list[str]] = {}
    rewatches: bool = False
    age_limit: Annotated[int, Field(ge=0, le=OLDEST_AGE_LIMIT)] | None = None
    grades: list[GradeData] = []
    saved: list[SaveData] = []


def dump_profiles(user: User) -> list[dict[str, Any]]:
    """Offers are left out: they name other members, who exist on this site only."""
    return [
        {name: getattr(profile, name) for name in ("name", "weights", "filters", "wishes", "rewatches", "age_limit")}
        | {"grades": _dump_grades(profile), "saved": dump_saves(profile.saved.all())}
        for profile in user.profiles.order_by("pk")
    ]


def dump_saves(saves: QuerySet[SavedFilm]) -> list[dict[str, Any]]:
    return _dump(saves, "reason", "note", "watched")


def load_profiles(user: User, data: Any) -> list[str]:
    """Add to the profile of the same name, or make one. Where the two disagree the account's stands, and says so."""
    profiles = TypeAdapter(list[ProfileData]).validate_python(data)
    if len(profiles) > MOST_PROFILES:
        raise CannotLoad(f"The file has more than {MOST_PROFILES:,} profiles.")
    report = []
    for one in profiles:
        name = tidy(one.name) or "Profile"
        profile, is_new = Profile.objects.get_or_create(owner=user, name=name, defaults={"rewatches": one.rewatches})
        # A filter may name one of the member's own shelves, which the same file has just brought.
        with viewing_as(user.pk):
            remarks = _load_steering(profile, one)
        grades, missing_graded = _with_films(one.grades)
        saves, missing_saved = _with_films(one.saved)
        graded, disputed = _load_grades(profile, grades)
        saved, noted = _load_saves(profile, saves)
        report.append(f"{'New profile' if is_new else 'Profile'} “{name}”: {graded:,} films marked, {saved:,} saved.")
        report += remarks
        if noted:
            report.append(f"The file's notes were added to these saved films: {_listed(noted)}.")
        if disputed:
            report.append(f"The profile keeps its own marks, where the file has others, for: {_listed(disputed)}.")
        if missing := list(dict.fromkeys(missing_graded + missing_saved)):
            report.append(f"Not in this catalogue: {_listed(missing)}. Load the file again once they are.")
    return report


def load_saves(profile: Profile, data: Any) -> None:
    saves, _ = _with_films(TypeAdapter(list[SaveData]).validate_python(data))
    _load_saves(profile, saves)


def _load_steering(profile: Profile, data: ProfileData) -> list[str]:
    """Take the weights and filters that the profile has not set itself. Return a remark on each of the others."""
    weights = {name: weight for name, weight in data.weights.items() if name in installed()}
    filters, remarks = _usable_filters(data.filters)
    remarks += [
        f"The weight {name[:40]} is left out: this site lacks it." for name in data.weights if name not in weights
    ]
    for kind, own, loaded in (("weight", profile.weights, weights), ("filter", profile.filters, filters)):
        for name, setting in loaded.items():
            if own.setdefault(name, setting) != setting:
                remarks.append(f"The {kind} {name} stays at {_shown(own[name])}. The file has {_shown(setting)}.")
    if profile.rewatches != data.rewatches:
        remarks.append(f"Rewatches stay {'allowed' if profile.rewatches else 'off'}, unlike in the file.")
    remarks += _load_wishes(profile, data) + _load_age_limit(profile, data)
    profile.save(update_fields=["weights", "filters", "wishes", "age_limit"])
    return remarks


def _load_age_limit(profile: Profile, data: ProfileData) -> list[str]:
    """Of two limits the stricter counts, so no file lifts one."""
    if data.age_limit is None or data.age_limit == profile.age_limit:
        return []
    if profile.age_limit is not None and profile.age_limit < data.age_limit:
        return [f"The age limit stays at {profile.age_limit}. The file has {data.age_limit}."]
    profile.age_limit = data.age_limit
    return [f"The age limit is {data.age_limit}, as in the file."]


def _load_wishes(profile: Profile, data: ProfileData) -> list[str]:
    """The wishes came from one request and belong together, so they are taken whole or not at all."""
    wishes: dict[str, list[str]] = {name: list(map(tidy, values)) for name, values in data.wishes.items() if values}
    try:
        read_moods(MultiValueDict(wishes))
        read_wishes(MultiValueDict(wishes))
    except BadRequest as error:
        return [f"The file's wishes are left out: {error}"]
    if wishes and profile.wishes and wishes != profile.wishes:
        return ["The profile keeps its own wishes, where the file has others."]
    profile.wishes = profile.wishes or wishes
    return []


def _usable_filters(given: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Return the filters as a profile stores them, and remarks on what this site cannot use.

    A genre or country that the catalogue lacks is kept, since its films may yet be imported.
    """
    declared = {one.key: one for one in FILTERS}
    filters, remarks = {}, []
    for key, value in given.items():
        if value is None or value == []:
            continue
        texts = value if isinstance(value, list) else [str(value)]
        setting = _read_filter(declared[key], texts, trusted=texts) if key in declared else None
        if setting is None or isinstance(setting, tuple) != isinstance(value, list):
            remarks.append(f"The filter {key} “{', '.join(texts)}” is left out: this site cannot use it.")
            continue
        if isinstance(setting, tuple):
            spellings = {name: _read_filter(declared[key], [name], trusted=None) for name in setting}
            setting = [spelt[0] if spelt else name for name, spelt in spellings.items()]
            if lacking := [name for name, spelt in spellings.items() if not spelt]:
                remarks.append(f"The filter {key} names {_listed(lacking)}, which no film here has yet.")
        filters[key] = setting
    return filters, remarks


def _read_filter(declared: Filter, texts: list[str], trusted: list[str] | None) -> Any:
    try:
        return declared.read(MultiValueDict({declared.parameter: texts}), trusted)
    except BadRequest:
        return None


def _load_grades(profile: Profile, grades: list[tuple[int, GradeData]]) -> tuple[int, list[str]]:
    """Return how many grades were added, and the names of the films that the profile has marked otherwise."""
    present = {grade.film_id: grade for grade in profile.grades.all()}
    new: dict[int, tuple[Any, ...]] = {}
    changes, disputed = {}, []
    for film, grade in grades:
        value, why = Mark[grade.mark.upper()].value, " ".join(grade.why)
        own = present.get(film)
        if own is None:
            new.setdefault(film, (profile.pk, film, value, why, grade.strength, grade.created_at))
        elif own.value != value:
            disputed.append(label(grade.film.title, grade.film.year))
        else:
            strength = grade.strength if own.strength == USUAL_STRENGTH else own.strength
            if (own.why or why, strength) != (own.why, own.strength):
                changes[own.pk] = {"why": own.why or why, "strength": strength}
    bulk.insert(ProfileGrade, ("profile_id", "film_id", "value", "why", "strength", "created_at"), list(new.values()))
    bulk.update(ProfileGrade, changes)
    return len(new), disputed


def _load_saves(profile: Profile, saves: list[tuple[int, SaveData]]) -> tuple[int, list[str]]:
    """Return how many films were saved, and the names of those saved already whose notes have grown."""
    present = {save.film_id: save for save in profile.saved.all()}
    new: dict[int, SavedFilm] = {}
    changes, noted = {}, []
    for film, save in saves:
        own = present.get(film) or new.get(film)
        if own is None:
            new[film] = SavedFilm(profile=profile, film_id=film, **save.model_dump(exclude={"film"}))
            continue
        has_new_note = save.note not in own.note
        if has_new_note:
            own.note = f"{own.note}\n{save.note}".strip()
            noted.append(label(save.film.title, save.film.year))
        if has_new_note or (save.watched and not own.watched):
            own.watched |= save.watched
            if own.pk:
                changes[own.pk] = {"note": own.note, "watched": own.watched}
    columns = ("profile_id", "film_id", "reason", "note", "watched", "created_at")
    bulk.insert(SavedFilm, columns, [[getattr(save, column) for column in columns] for save in new.values()])
    bulk.update(SavedFilm, changes)
    return len(new), noted


def _with_films(rows: Sequence[AboutFilm]) -> tuple[list[tuple[int, AboutFilm]], list[str]]:
    """Return the rows with their films' keys, and the names of the films that the catalogue lacks."""
    pairs = list(zip(find_films([row.film for row in rows]), rows, strict=True))
    missing = [label(row.film.title, row.film.year) for film, row in pairs if film is None]
    return [(film, row) for film, row in pairs if film is not None], missing


def _listed(names: list[str]) -> str:
    rest = f" and {len(names) - FILMS_NAMED:,} more" if len(names) > FILMS_NAMED else ""
    return ", ".join(names[:FILMS_NAMED]) + rest


def _shown(setting: Any) -> str:
    return ", ".join(setting) if isinstance(setting, list) else f"{setting:g}"


def _dump_grades(profile: Profile) -> list[dict[str, Any]]:
    grades = _dump(profile.grades.all(), "value", "why", "strength")
    for grade in grades:
        grade["mark"] = Mark(grade.pop("value")).name.lower()
        grade["why"] = grade["why"].split()
    return grades


def _dump(rows: QuerySet, *columns: str) -> list[dict[str, Any]]:
    film = {name: f"film__{field}" for name, field in REFERENCE_FIELDS.items()}
    return [
        {
            "film": {name: row.pop(path) for name, path in film.items()},
            **row,
            "created_at": row["created_at"].isoformat(),
        }
        for row in rows.order_by("pk").values(*film.values(), *columns, "created_at")
    ]
