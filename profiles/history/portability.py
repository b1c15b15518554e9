"""Histories in a member's downloaded data. Films are matched again on loading, in whatever catalogue that is."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from profiles.history.models import Entry, History, Status
from profiles.history.reading import MAX_ROWS
from profiles.history.services import OWN, working_on
from profiles.models import NAME_LENGTH, Profile
from profiles.portability import MOST_PROFILES
from recex.accounts.models import User
from recex.accounts.portability import CannotLoad
from recex.catalog import validators as valid
from recex.catalog.text import tidy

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
    status: Status = Status.UNKNOWN
    applied: Annotated[int, Field(ge=-1, le=OWN)] | None = None
    was_saved: bool = False


class HistoryData(BaseModel):
    profile: Annotated[str, Field(min_length=1, max_length=NAME_LENGTH)]
    like_from: Share
    dislike_to: Share
    scale: Annotated[int, Field(ge=1, le=100)]
    entries: Annotated[list[EntryData], Field(max_length=MAX_ROWS)]


def dump_histories(user: User) -> list[dict[str, Any]]:
    return [
        {name: getattr(history, name) for name in ("like_from", "dislike_to", "scale")}
        | {
            "profile": history.profile.name,
            "entries": [
                EntryData.model_construct(**row).model_dump(exclude_defaults=True, warnings=False)
                for row in history.entries.order_by("pk").values(*EntryData.model_fields)
            ],
        }
        for history in History.objects.filter(profile__owner=user).select_related("profile").order_by("pk")
    ]


def load_histories(user: User, data: Any) -> list[str]:
    histories, report = TypeAdapter(list[HistoryData]).validate_python(data), []
    if len(histories) > MOST_PROFILES:
        raise CannotLoad(f"The file has more than {MOST_PROFILES:,} histories.")
    for one in histories:
        profile, _ = Profile.objects.get_or_create(owner=user, name=tidy(one.profile) or "Profile")
        History.objects.get_or_create(profile=profile, defaults=one.model_dump(exclude={"profile", "entries"}))
        with working_on(profile) as work:
            new = [
                Entry(history=work.history, **row.model_dump()) for row in one.entries if row.key not in work.entries
            ]
            work.entries |= {entry.key: entry for entry in new}
        report.append(f"History of “{profile.name}”: {len(new):,} titles added, {len(work.waiting()):,} not matched.")
    return report
