from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from recex.accounts.models import Role
from recex.endpoints import Token

router = Router(tags=["account"], auth=Token())


class Account(BaseModel):
    username: str
    # Not the enumeration itself, whose name in the document is taken by that of credits.
    role: str = Field(json_schema_extra={"enum": [*Role.values]})


@router.get("/me", response=Account)
def get_account(request: HttpRequest) -> dict[str, Any]:
    """Whose token this is."""
    return {name: getattr(request.user, name) for name in Account.model_fields}
