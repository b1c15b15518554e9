"""What somebody asks for, and what `rank` answers. Films are database keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from recex.catalog.shelves.choices import ShelfMask
from similarity.engine.algebra import TABLE_4, ProductTable
from similarity.engine.signal import DEFAULT_POSITION
from similarity.ranking.filters import Filters
from similarity.ranking.wishes import Wish

DEFAULT_METHOD = "explorer"
DEFAULT_WEIGHT, MAX_WEIGHT = DEFAULT_POSITION, 10


@dataclass(frozen=True)
class Query:
    likes: tuple[int, ...] = ()
    dislikes: tuple[int, ...] = ()
    leave_out: tuple[int, ...] = ()
    # The names of the aspects for which a liked film is liked.
    why: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    # Slider positions by signal; one that is absent is at the default.
    weights: Mapping[str, float] = field(default_factory=dict)
    filters: Filters = field(default_factory=Filters)
    method: str = DEFAULT_METHOD
    table: ProductTable = TABLE_4
    # The queries of others who must like the results too. Only `explorer` weighs their tastes.
    companions: tuple["Query", ...] = ()
    # Set for a companion whose films no reason may name.
    private: bool = False
    # Left out like `leave_out`, but a profile made from the query knows them as seen.
    seen: tuple[int, ...] = ()
    # The key of the member who asks. Their own shared grades are not other people's, and are left out.
    account: int | None = None
    # How much a like weighs where that is not 1. Five stars or a favourite is 2, and three and a half stars 0.5.
    strengths: Mapping[int, float] = field(default_factory=dict)
    # What the shelves allow. `filtering.with_shelves` makes it from the filters and the site's default and limit.
    shelf_mask: ShelfMask | None = None
    # Films that come out later are left out.
    this_year: int = field(default_factory=lambda: datetime.now(UTC).year)
    # Names from `similarity.engine.signal.MOODS`. They tilt the list, and rule nothing out.
    moods: tuple[str, ...] = ()
    wishes: tuple[Wish, ...] = ()
    # A child's age, in years. It works like the filter `max_age`, but no parameter, request or control changes it.
    age_limit: int | None = None

    @property
    def is_blank(self) -> bool:
        """True if nothing in it says what to look for."""
        return not (self.likes or self.moods or self.wishes or self.filters or "fame" in self.weights)


@dataclass(slots=True)
class Result:
    """`parts` adds up to `score`. `parts` and `reason` are empty unless an explanation was asked for."""

    key: int
    public_id: str
    score: float
    parts: dict[str, float] = field(default_factory=dict)
    reason: str = ""
    # Set if the film lacks something that a request asks for. Such films come last.
    fits_in_part: bool = False
