"""How dark, intense and demanding a film is, and the moods that move a list along those scales.

Shapes: n films, 3 scales of tone.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from recex.catalog.models import HIGHEST_MARK, LOWEST_MARK
from similarity.engine.arrays import Array, Arrays, Strings
from similarity.engine.linear import F32
from similarity.engine.links import LinkGraph
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import OPPOSITE_MOODS, WEAK, Evidence, Seeds, Signal, listed
from similarity.engine.snapshot import Snapshot
from similarity.signals.tone.estimating import estimate, first_guess
from similarity.signals.tone.examples import shipped_examples

MIDDLE = (LOWEST_MARK + HIGHEST_MARK) / 2
# The low and the high end of each scale, in words.
ENDS = (("light", "dark"), ("calm", "intense"), ("easy", "demanding"))
COMPARATIVES = (("lighter", "darker"), ("calmer", "more intense"), ("easier", "more demanding"))


def steps_of(moods: Sequence[str]) -> Array:
    """(3,) how many steps the moods go up each scale. "lighter" twice is -2, and opposite moods cancel."""
    return np.array([moods.count(higher) - moods.count(lower) for lower, higher in OPPOSITE_MOODS], F32)


class Tone(Signal):
    name, label, reason_priority, needs_seeds = "tone", "Tone", 0.05, False

    @classmethod
    def features(cls, snapshot: Snapshot, settings: ModelSettings) -> Arrays:
        return first_guess(snapshot, shipped_examples(settings.tone))

    @classmethod
    def build(cls, features: Arrays, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
        return {"tone": np.ascontiguousarray(estimate(features, vectors, settings.tone).T)}

    def __init__(self, arrays: Mapping[str, Array], vectors: Array, titles: Strings, settings: ModelSettings) -> None:
        super().__init__(arrays, vectors, titles, settings)
        # (3, n), with zeros for a film whose tone is unknown.
        self.tone = arrays["tone"]
        self.known = (self.tone[0] > 0).astype(F32)
        # Where few films have a tone, few can take the place of the near ones that a mood holds back.
        self._unmoved = F32(settings.tone.unmoved * self.known.sum() / max(len(self.known), 1))

    def score(self, seeds: Seeds) -> Array:
        """Nearness in tone. A scale on which the seeds disagree counts less, and one that a mood moves not at all."""
        if not self.known[seeds.films].any():
            return np.zeros_like(seeds.pool.of(self.known))
        centre, variance = seeds.once(self._centre_and_variance)
        worth = (steps_of(seeds.moods) == 0) / (1 + variance / F32(self.settings.tone.tolerance))
        return self.centred(-worth @ np.abs(seeds.pool.of(self.tone, axis=1) - centre[:, None]), seeds)

    def part(self, seeds: Seeds, position: float) -> Array | None:
        """The slider governs nearness in tone. A mood counts wherever the slider stands."""
        nearness = super().part(seeds, position)
        if not steps_of(seeds.moods).any():
            return nearness
        return self._mood_part(seeds) if nearness is None else nearness + self._mood_part(seeds)

    def _mood_part(self, seeds: Seeds) -> Array:
        """A film gains as it nears the tone that is asked for, and no more beyond it. Alike films gain most."""
        own, steps = self.settings.tone, steps_of(seeds.moods)
        centre, _ = seeds.once(self._centre_and_variance)
        wanted = (centre + own.step * steps).clip(LOWEST_MARK + own.margin, HIGHEST_MARK - own.margin)
        moved = np.flatnonzero(steps)
        tone = seeds.pool.of(self.tone, axis=1)
        shortfall = np.maximum(np.sign(steps[moved, None]) * (wanted[moved, None] - tone[moved]), 0)
        fit = seeds.pool.of(self.known) * (1 - shortfall.sum(axis=0) / own.step)
        if len(seeds.films):
            cosines = np.maximum(self.cosines(seeds), 0)
            gain_share = own.unlike + (1 - own.unlike) * np.minimum(cosines / own.alike, 1)
            gain, loss = np.maximum(fit, 0), np.minimum(fit, 0)
            fit = gain * gain_share + loss - self._unmoved * cosines * np.minimum(1 - fit, 1)
        return (own.mood * fit).astype(F32, copy=False)

    def _centre_and_variance(self, seeds: Seeds) -> tuple[Array, Array]:
        """(3,) each, of the seeds whose tone is known. Without any, the centre is the middle of each scale."""
        weights, tones = seeds.weights * self.known[seeds.films], self.tone[:, seeds.films]
        if not weights.any():
            return np.full(len(ENDS), MIDDLE, F32), np.zeros(len(ENDS), F32)
        centre = tones @ weights / weights.sum()
        return centre, (tones - centre[:, None]) ** 2 @ weights / weights.sum()

    def in_common(self, seed: int, film: int) -> Evidence | None:
        if not (self.known[seed] and self.known[film]):
            return None
        own, theirs = self._ends(film), self._ends(seed)
        shared = [word for word in own if word in theirs]
        if len(shared) < 2:
            return None
        return Evidence(seed, "", WEAK, f"{listed(shared).capitalize()}, like {self.titles[seed]}")

    def remark(self, seeds: Seeds, film: int) -> str:
        """Say how the film meets the moods, as far as it does: "A lighter film" or, without seeds, "A light film"."""
        if not (seeds.moods and self.known[film]):
            return ""
        steps = steps_of(seeds.moods)
        gains = np.sign(steps) * (self.tone[:, film] - seeds.once(self._centre_and_variance)[0])
        met = np.flatnonzero(gains >= self.settings.tone.difference_to_tell)
        words = COMPARATIVES if self.known[seeds.films].any() else ENDS
        if not len(met):
            return ""
        adjectives = listed([words[at][int(steps[at] > 0)] for at in met])
        return f"{'An' if adjectives[0] in 'aeiou' else 'A'} {adjectives} film"

    def _ends(self, film: int) -> list[str]:
        """The ends of the scales at which the film clearly lies."""
        offsets = (self.tone[:, film] - MIDDLE).tolist()
        clear = self.settings.tone.end_to_tell
        return [ends[offset > 0] for ends, offset in zip(ENDS, offsets, strict=True) if abs(offset) >= clear]
