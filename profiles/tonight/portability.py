"""Tonight's choices and skips, in a member's downloaded data."""

from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, Field

from profiles.company import MOST_PROFILES
from profiles.portability import Name
from profiles.tonight.models import LENGTHS, Choices, Skip
from profiles.tonight.services import store_choices
from recex.accounts.models import User
from recex.catalog.attributes.filters import MAX_NAMES
from recex.catalog.references import REFERENCE_FIELDS, FilmReference, find_films
from recex.catalog.text import tidy
from similarity.engine.signal import MOODS
from similarity.ranking.parameters import MAX_REQUEST_LENGTH


class ChoicesData(BaseModel):
    profiles: Annotated[list[Name], Field(max_length=MOST_PROFILES)] = []
    minutes: int | None = None
    mood: str = ""
    request: Annotated[str, Field(max_length=MAX_REQUEST_LENGTH)] = ""
    shelves: Annotated[list[Name], Field(max_length=MAX_NAMES)] = []
    hides_checklist: bool = False


class SkipData(BaseModel):
    film: FilmReference
    created_at: AwareDatetime


class TonightData(BaseModel):
    choices: ChoicesData | None = None
    skips: list[SkipData] = []


def dump_tonight(user: User) -> dict[str, Any]:
    """Other members' profiles are left out, since they exist on this site only."""
    data = TonightData()
    if choices := Choices.objects.filter(owner=user).first():
        names = choices.profiles.filter(owner=user).order_by("name").values_list("name", flat=True)
        fields = {name: getattr(choices, name) for name in ChoicesData.model_fields}
        data.choices = ChoicesData.model_validate(fields | {"profiles": list(names)})
    for skip in Skip.objects.filter(owner=user).select_related("film").order_by("created_at"):
        film = FilmReference(**{name: getattr(skip.film, field) for name, field in REFERENCE_FIELDS.items()})
        data.skips.append(SkipData(film=film, created_at=skip.created_at))
    return data.model_dump(mode="json")


def load_tonight(user: User, section: Any) -> list[str]:
    """An account that has made choices of its own keeps them."""
    data = TonightData.model_validate(section)
    films = find_films([skip.film for skip in data.skips])
    skips = [
        Skip(owner=user, film_id=film, created_at=skip.created_at)
        for film, skip in zip(films, data.skips, strict=True)
        if film is not None
    ]
    Skip.objects.bulk_create(skips, ignore_conflicts=True)
    if data.choices is None or Choices.objects.filter(owner=user).exists():
        return []
    store_choices(
        user,
        list(user.profiles.filter(name__in=map(tidy, data.choices.profiles))),
        minutes=data.choices.minutes if data.choices.minutes in LENGTHS else None,
        mood=data.choices.mood if data.choices.mood in MOODS else "",
        request=tidy(data.choices.request),
        shelves=data.choices.shelves,
        hides_checklist=data.choices.hides_checklist,
    )
    return ["Your choices for Tonight are set."]
