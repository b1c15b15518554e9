"""Links, for editors."""

from typing import Any

from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from recex.catalog.api import BriefFilm, brief_films, film_or_404
from recex.catalog.models import Link
from recex.catalog.validators import REASON_LENGTH
from recex.endpoints import Input, Page, Paging, Token
from recex.guards import is_editor
from similarity.web.curation import links

router = Router(tags=["links"], auth=Token(is_editor))


class NewLink(Input):
    kind: Link.Kind = Field(strict=False)
    reason: str | None = Field(
        None, max_length=REASON_LENGTH, description="Left out, the link keeps its sentence. Empty, it loses it."
    )


class FullLink(BaseModel):
    """For those who like `source`, `target` is recommended."""

    source: BriefFilm
    target: BriefFilm
    kind: Link.Kind
    weight: float | None = Field(description="If an import gave one, it replaces the kind's value.")
    reason: str = Field(description="A curator's sentence, which is shown as the reason for the target.")
    starter: bool = Field(description="It is the starter catalogue's, and so model-labelled.")


class LinkChoice(Paging):
    source: str = Field("", description="A film's id.")
    target: str = Field("", description="A film's id.")
    kind: Link.Kind | None = None


@router.get("/links", response=Page[FullLink])
def list_links(request: HttpRequest, asked: Query[LinkChoice]) -> dict[str, Any]:
    """Oldest first."""
    ends = {end: film_or_404(film_id) for end in ("source", "target") if (film_id := getattr(asked, end))}
    found = Link.objects.filter(**ends).order_by("pk")
    return asked.of(found.filter(kind=asked.kind) if asked.kind else found, _shown)


@router.put("/links/{source_id}/{target_id}", response=FullLink)
def set_link(request: HttpRequest, source_id: str, target_id: str, body: NewLink) -> dict[str, Any]:
    """Add it, or change its kind, which drops any weight. A link that has this kind already keeps its weight."""
    return _edit(request, source_id, target_id, body.kind, body.reason)[0]


@router.delete("/links/{source_id}/{target_id}", response={204: None})
def delete_link(request: HttpRequest, source_id: str, target_id: str) -> None:
    """Later imports do not bring it back."""
    _edit(request, source_id, target_id, "")


@transaction.atomic
def _edit(
    request: HttpRequest, source_id: str, target_id: str, kind: str, reason: str | None = None
) -> list[dict[str, Any]]:
    source, target = film_or_404(source_id), film_or_404(target_id)
    pair = Link.objects.filter(source=source, target=target)
    try:
        if kind or pair.exists():
            links.set_link(request.user, source, target.pk, kind, seen=None, reason=reason)
    except links.Refused as error:
        raise BadRequest(str(error)) from None
    return _shown(list(pair))


def _shown(rows: list[Link]) -> list[dict[str, Any]]:
    films = brief_films([pk for link in rows for pk in (link.source_id, link.target_id)])
    return [
        vars(link) | {"source": films[link.source_id], "target": films[link.target_id]}
        for link in rows
        if link.source_id in films and link.target_id in films
    ]
