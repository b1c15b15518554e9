"""What a file says about one title."""

from dataclasses import dataclass

from recex.imports.titles.rows import TitleRow


@dataclass(slots=True)
class HistoryRow(TitleRow):
    """`rating` is a share of the best rating, from 0 to 1."""

    rating: float | None = None
    rated_on: str = ""
    hearted: bool = False
    watched: bool = False
    listed: bool = False
    note: str = ""

    @property
    def is_seen(self) -> bool:
        return self.rating is not None or self.hearted or self.watched

    def add(self, later: "HistoryRow", *, has_last_word: bool = False) -> None:
        """Add what a later row says. Its rating counts unless its date shows it to be the older one."""
        if later.rating is not None and (has_last_word or not later.rated_on or later.rated_on >= self.rated_on):
            self.rating = later.rating
            self.rated_on = max(later.rated_on, self.rated_on)
        self.hearted |= later.hearted
        self.watched |= later.watched
        self.listed |= later.listed
        self.note = later.note or self.note
