"""Recommendations as JSON, which the API and the command line share."""

from collections.abc import Sequence
from typing import Any

from recex.catalog.api import briefs_of_cards
from similarity.ranking.recommendations import Recommendation


def results_as_json(found: Sequence[Recommendation]) -> list[dict[str, Any]]:
    """Each with its score and reason, and then its film's directors, poster and kept columns."""
    briefs = briefs_of_cards([one.film for one in found])
    return [one.as_json() | briefs[one.film.pk] | {"fits_in_part": one.result.fits_in_part} for one in found]
