"""What somebody asks for, and what `rank` answers. Films are database keys."""

from dataclasses import dataclass

METHODS = ("raw", "paper")
DEFAULT_METHOD = "paper"


@dataclass(frozen=True)
class Query:
    likes: tuple[int, ...] = ()
    dislikes: tuple[int, ...] = ()
    leave_out: tuple[int, ...] = ()
    method: str = DEFAULT_METHOD


@dataclass(slots=True)
class Result:
    """`parts` adds up to `score`. `parts` and `reason` are empty unless an explanation was asked for."""

    key: int
    public_id: str
    score: float
    parts: dict[str, float]
    reason: str
