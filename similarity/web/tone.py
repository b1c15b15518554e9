"""A film's tone on its page."""

from contextlib import suppress
from typing import NamedTuple

from django.template.loader import render_to_string

from recex.catalog.attributes import TONE
from recex.catalog.models import HIGHEST_MARK, LOWEST_MARK, Film
from recex.catalog.provenance import model_written
from similarity.signals.tone.signal import ENDS, Tone
from similarity.space.store import NoSpace, current_space


class Scale(NamedTuple):
    ends: tuple[str, str]
    mark: int
    # Where the mark comes from, if not from an editor or an import.
    origin: str


def tone_panel(film: Film) -> str:
    written, scales = model_written(film, among=TONE), []
    for attribute, ends, estimate in zip(TONE, ENDS, _estimates(film), strict=True):
        if mark := attribute.value_of(film):
            scales.append(Scale(ends, mark, "model-labelled" if attribute.name in written else ""))
        elif estimate:
            scales.append(Scale(ends, round(estimate), "estimated"))
    context = {"scales": scales, "marks": range(LOWEST_MARK, HIGHEST_MARK + 1)}
    return render_to_string("catalog/_tone.html", context) if scales else ""


def _estimates(film: Film) -> list[float]:
    """Zeros, if the space knows too little of the film or nothing yet."""
    with suppress(NoSpace):
        space = current_space()
        signal, positions = space.signals.get(Tone.name), space.positions([film.pk])
        if isinstance(signal, Tone) and len(positions):
            return list(signal.tone[:, positions[0]].tolist())
    return [0.0] * len(TONE)
