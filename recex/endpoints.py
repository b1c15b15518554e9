"""What the apps' API endpoints share: who may call them, and paging."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from ninja.errors import HttpError
from ninja.security.base import AuthBase
from ninja.utils import check_csrf
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from recex.parsing import refuse_nul, whole_number

T = TypeVar("T")


class Token(AuthBase):
    """Admits the members who are `allowed`. `recex.server.middleware.guard_api` has already read any token."""

    openapi_type, openapi_scheme = "http", "bearer"
    openapi_description = "A personal token, made on the account page."

    def __init__(self, allowed: Callable[[Any], bool] = lambda user: True, most_bytes: int | None = None) -> None:
        super().__init__()
        self.allowed, self.most_bytes = allowed, most_bytes

    def __call__(self, request: HttpRequest) -> Any:
        user = request.user
        if not user.is_authenticated:
            raise HttpError(401, "This needs a personal token, sent as `Authorization: Bearer TOKEN`.")
        if not self.allowed(user):
            raise HttpError(403, "Your role does not allow this.")
        # Before the CSRF check, which reads the body.
        if self.most_bytes and (whole_number(request.META, "CONTENT_LENGTH", 0) or 0) > self.most_bytes:
            raise HttpError(413, f"A request to this endpoint can hold {self.most_bytes:,} bytes.")
        if not hasattr(user, "token_read_only") and check_csrf(request):
            raise HttpError(403, "A change made with the session's cookie needs the header X-CSRFToken.")
        refuse_nul(request.POST)
        return user


class Input(BaseModel):
    """A request's body, in which a misspelt field is an error."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Results(BaseModel, Generic[T]):
    results: list[T]


class Page(Results[T], Generic[T]):
    count: int = Field(description="Of all pages together.")
    page: int
    pages: int


class Paging(BaseModel):
    page: Annotated[int, Field(ge=1, le=10**9)] = 1
    n: Annotated[int, Field(ge=1, le=500, description="Results on a page.")] = 50

    def of(self, rows: QuerySet | Sequence[Any], show: Callable[[list[Any]], Iterable[Any]] = list) -> dict[str, Any]:
        """One page of ordered rows, which `show` turns into results all at once. Past the last page there are none."""
        count = len(rows) if isinstance(rows, Sequence) else rows.count()
        start = (self.page - 1) * self.n
        results = list(show(list(rows[start : start + self.n]))) if start < count else []
        return {"results": results, "count": count, "page": self.page, "pages": math.ceil(count / self.n)}


def quick_results(results: list[dict[str, Any]]) -> HttpResponse:
    """For the busiest endpoints. Ninja passes a response on without validating it, and `json` is slow at floats."""
    return HttpResponse(to_json({"results": results}), content_type="application/json; charset=utf-8")


def validated(form: BaseForm) -> dict[str, Any]:
    """Hold a body to the rules of the form that the pages use."""
    if not form.is_valid():
        raise BadRequest(" ".join(f"{name}: {cause}" for name, causes in form.errors.items() for cause in causes))
    return form.cleaned_data
