"""When a member's day begins, and which films have their turn on it.

Each film has its turn every few days, at an interval and from a start of its own. A list that puts those films first is
the same all day and different tomorrow, yet holds nothing but the best films. No film has its turn on two days running.
"""

import zlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

# Somebody who is still choosing at one in the morning is on the same evening.
FIRST_HOUR = 5
# The days from one of a film's turns to the next. Three picks can afford longer rests than a row of twelve.
PICK_INTERVALS = (3, 4, 5, 6)
ROW_INTERVALS = (2, 3)


class Day(NamedTuple):
    """One member's day, from five in the morning by their own clock."""

    start: datetime
    account: int

    @classmethod
    def at(cls, local_time: datetime, account: int) -> "Day":
        earlier = local_time - timedelta(hours=FIRST_HOUR)
        return cls(earlier.replace(hour=FIRST_HOUR, minute=0, second=0, microsecond=0), account)

    def is_turn_of(self, film: int, intervals: Sequence[int]) -> bool:
        """`film` is a key, so a rebuild of the space changes nobody's turn."""
        start, which = divmod(zlib.crc32(f"{self.account}:{film}".encode()), len(intervals))
        return (self.start.toordinal() + start) % intervals[which] == 0
