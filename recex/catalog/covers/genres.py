"""How each genre's covers look."""

from collections.abc import Callable
from typing import NamedTuple

from recex.catalog.covers import objects, patterns, scenes
from recex.catalog.covers.canvas import Canvas
from recex.catalog.covers.palettes import Hues

BLOOD, RUST, EMBER = Hues(8, 36, 1.15), Hues(22, 80), Hues(-70, 50)
SUNSET, ROSE, VIOLET = Hues(-45, 80), Hues(-15, 40, 0.9), Hues(280, 370)
OCEAN, ICE, STEEL = Hues(262, 185), Hues(265, 225, 0.75), Hues(245, 215, 0.35)
LAGOON, FOREST, VENOM = Hues(235, 95, 0.72), Hues(180, 95, 0.7), Hues(200, 125, 0.72)
SEPIA, OLIVE, INDIGO = Hues(45, 85, 0.55), Hues(140, 85, 0.55), Hues(270, 440, 0.85)


class Style(NamedTuple):
    # How likely the genre is to lead, among a film's genres. A horror drama should look like horror.
    weight: float
    # The tone of a film that has no marks of its own.
    darkness: float
    intensity: float
    hues: tuple[Hues, ...]
    motifs: tuple[Callable[[Canvas], None], ...]


# fmt: off
DRAMA = Style(
    1, 3, 2.5, (RUST, OCEAN, FOREST, SEPIA, INDIGO, ICE, SUNSET, LAGOON, ROSE),
    (scenes.hills, scenes.sea, scenes.window, scenes.stairs, scenes.road, scenes.house, scenes.arches, scenes.doorway,
     scenes.skyline, patterns.overlap, patterns.ribbons, objects.flock, objects.lighthouse, objects.streetlamp),
)
STYLES = {
    "action": Style(
        4, 3, 5, (RUST, EMBER, BLOOD, OCEAN, LAGOON, INDIGO),
        (patterns.burst, patterns.rays, patterns.target, patterns.slashes, scenes.road, scenes.skyline,
         scenes.searchlights, scenes.peaks, objects.shards),
    ),
    "adventure": Style(
        4, 2, 4, (LAGOON, FOREST, RUST, OCEAN, SUNSET, INDIGO),
        (scenes.peaks, scenes.sea, scenes.mesas, scenes.pines, scenes.road, scenes.hills, patterns.rays,
         objects.lighthouse, objects.flock),
    ),
    "comedy": Style(
        4, 1.4, 3, (SUNSET, LAGOON, RUST, ROSE, OCEAN, INDIGO, VENOM),
        (patterns.tiles, patterns.balloons, patterns.bunting, patterns.rays, patterns.rainbow, patterns.ribbons,
         patterns.burst, patterns.overlap, scenes.skyline, scenes.stairs),
    ),
    "crime": Style(
        6, 4, 3.5, (BLOOD, RUST, STEEL, INDIGO, OCEAN, SEPIA, EMBER, LAGOON),
        (scenes.skyline, scenes.searchlights, scenes.doorway, scenes.road, scenes.stairs, patterns.blinds,
         patterns.target, patterns.keyhole, patterns.vortex, objects.streetlamp, objects.shards),
    ),
    "documentary": Style(
        20, 2.4, 2, (SEPIA, OCEAN, FOREST, RUST, ICE, LAGOON),
        (patterns.tiles, patterns.eye, patterns.sound, patterns.overlap, scenes.window, scenes.hills, scenes.sea,
         objects.flock, objects.orbits),
    ),
    "family": Style(
        6, 1, 3.5, (LAGOON, SUNSET, OCEAN, VENOM, ROSE, VIOLET, INDIGO),
        (patterns.balloons, patterns.rainbow, patterns.bunting, patterns.blossoms, patterns.tiles, patterns.eclipse,
         scenes.hills, scenes.house, scenes.pines, scenes.sea, objects.rocket, objects.flock),
    ),
    "fantasy": Style(
        6, 2.6, 3.5, (VIOLET, INDIGO, VENOM, OCEAN, SUNSET, FOREST),
        (patterns.eclipse, patterns.keyhole, scenes.pines, scenes.peaks, scenes.arches, scenes.trunks, scenes.stairs,
         objects.candles, objects.flock, objects.tentacles, objects.lighthouse),
    ),
    "film noir": Style(
        30, 5, 2, (STEEL, SEPIA, ICE),
        (patterns.blinds, patterns.vortex, scenes.doorway, scenes.skyline, scenes.stairs, scenes.searchlights,
         objects.streetlamp),
    ),
    "history": Style(
        5, 3.2, 2.5, (SEPIA, RUST, OLIVE, INDIGO, BLOOD, ICE),
        (scenes.arches, scenes.hills, scenes.sea, scenes.stairs, scenes.peaks, patterns.rays, patterns.ribbons,
         objects.candles, objects.flock),
    ),
    "horror": Style(
        30, 5, 4, (BLOOD, EMBER, VENOM, VIOLET, STEEL, RUST, OLIVE, ICE, OCEAN),
        (scenes.trunks, scenes.house, scenes.doorway, scenes.pines, scenes.stairs, scenes.window, patterns.drips,
         patterns.eye, patterns.slashes, patterns.vortex, patterns.keyhole, patterns.eclipse, objects.graves,
         objects.candles, objects.web, objects.tentacles, objects.shards, objects.flock, objects.streetlamp,
         objects.lighthouse),
    ),
    "music": Style(
        12, 2, 4, (VIOLET, SUNSET, EMBER, OCEAN, ROSE, INDIGO),
        (patterns.sound, patterns.ribbons, patterns.rays, patterns.tiles, scenes.searchlights, scenes.stairs),
    ),
    "romance": Style(
        5, 2, 2.5, (ROSE, SUNSET, VIOLET, BLOOD, INDIGO, ICE, RUST),
        (scenes.couple, scenes.sea, scenes.window, scenes.arches, scenes.hills, patterns.overlap, patterns.blossoms,
         patterns.ribbons, objects.streetlamp, objects.flock, objects.candles),
    ),
    "science fiction": Style(
        14, 3.8, 4, (OCEAN, VIOLET, ICE, VENOM, EMBER, INDIGO, RUST),
        (scenes.planet, scenes.monolith, scenes.skyline, patterns.vortex, patterns.rays, objects.saucer,
         objects.rocket, objects.orbits, objects.shards, scenes.mesas),
    ),
    "thriller": Style(
        4, 4, 4, (ICE, STEEL, BLOOD, OCEAN, VENOM, EMBER, RUST, INDIGO),
        (patterns.vortex, patterns.eye, patterns.keyhole, patterns.blinds, patterns.target, scenes.doorway,
         scenes.stairs, scenes.road, scenes.trunks, scenes.window, objects.shards, objects.streetlamp, objects.web),
    ),
    "war": Style(
        14, 4, 3.5, (OLIVE, SEPIA, STEEL, RUST, BLOOD, FOREST),
        (scenes.searchlights, scenes.trunks, scenes.hills, scenes.sea, scenes.peaks, patterns.burst, patterns.target,
         objects.graves, objects.flock),
    ),
    "western": Style(
        30, 3, 3.5, (RUST, SEPIA, SUNSET, EMBER, INDIGO, BLOOD, OLIVE, LAGOON, ICE),
        (scenes.mesas, scenes.peaks, scenes.doorway, scenes.hills, scenes.road, scenes.house, scenes.pines,
         patterns.rays, patterns.target, objects.graves, objects.flock),
    ),
}
# fmt: on
LOOKS_LIKE = {
    "animation": "family",
    "children": "family",
    "biography": "history",
    "musical": "music",
    "mystery": "thriller",
    "noir": "film noir",
    "sci fi": "science fiction",
    "sport": "action",
}


def style_of(genre: str) -> Style:
    """A genre that has no style of its own looks like drama, whose style is the widest."""
    name = genre.casefold().replace("-", " ")
    return STYLES.get(LOOKS_LIKE.get(name, name), DRAMA)
