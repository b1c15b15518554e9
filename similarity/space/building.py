"""From a snapshot to the arrays of a space, in two stages. Only the second depends on the links."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from similarity.engine import joint, paper
from similarity.engine.arrays import Array, Arrays, pack_sparse, pack_strings, prefixed, section
from similarity.engine.cells import build_cells
from similarity.engine.cores import MANY_FILMS, THREADS, return_free_memory
from similarity.engine.links import LinkGraph, Links
from similarity.engine.settings import ModelSettings
from similarity.engine.signal import Signal
from similarity.engine.snapshot import Snapshot
from similarity.engine.subspace import Block
from similarity.signals.fame.signal import Fame
from similarity.signals.links.signal import Links as LinksSignal
from similarity.signals.registry import installed
from similarity.space.series import find_series, find_stories
from similarity.space.space import KEPT, built_settings, built_signals

Features = dict[type[Signal], Arrays]
# Takes arrays that are finished while the build goes on. No later array's name starts with the same word as theirs.
# It returns them, perhaps as views of a file, which take memory only where they are read.
OnFinished = Callable[[Arrays], Arrays]


def build_arrays(
    snapshot: Snapshot,
    paper_config: paper.PaperConfig,
    settings: ModelSettings | None = None,
    signals: Iterable[type[Signal]] | None = None,
    on_finished: OnFinished = dict,
) -> Arrays:
    """A cold build. It uses the default settings and the installed signals unless it is given others."""
    settings, chosen = settings or ModelSettings(), list(installed().values() if signals is None else signals)
    films, links = len(snapshot), snapshot.links
    if films > MANY_FILMS:
        # Each part of the snapshot is freed once it has been read, and the first stage is stored before the SVD starts.
        features = read_features(snapshot, chosen, settings)
        snapshot = replace(snapshot, sentences=None)
        kept = on_finished(kept_arrays(snapshot, chosen, settings, features))
        first_stage: Callable[[], Arrays] = kept.copy
        features = built_features(kept)
    else:
        # The SVD waits only for the signals that have a say in it, and the rest of the first stage runs beside it.
        features = read_features(snapshot, list(filter(_shapes_the_joint_space, chosen)), settings)
        first_stage = partial(kept_arrays, snapshot, chosen, settings, features)
    del snapshot
    return _second_stage(first_stage, features, links, films, paper_config, settings, None, on_finished)


def relink(before: Arrays, links: Links, paper_config: paper.PaperConfig, on_finished: OnFinished = dict) -> Arrays:
    """The second stage, on the first stage of the space `before`. The SVD starts from that space's basis."""
    kept, films = prefixed(KEPT, section(KEPT, before)), len(before["basis"])
    features, settings = built_features(before), built_settings(before)
    return _second_stage(kept.copy, features, links, films, paper_config, settings, before["basis"], on_finished)


def read_features(snapshot: Snapshot, signals: list[type[Signal]], settings: ModelSettings) -> Features:
    def read(signal: type[Signal]) -> Arrays:
        _make_room(len(snapshot))
        return signal.features(snapshot, settings)

    with _pool(len(snapshot)) as pool:
        return dict(zip(signals, pool.map(read, signals), strict=True))


def built_features(arrays: Arrays) -> Features:
    return {signal: section(f"{KEPT}signal.{signal.name}.", arrays) for signal in built_signals(arrays)}


def kept_arrays(snapshot: Snapshot, signals: list[type[Signal]], settings: ModelSettings, ready: Features) -> Arrays:
    """The first stage. `ready` has the features that need not be worked out again."""
    _make_room(len(snapshot))
    series = find_series(snapshot)
    kept = {
        "keys": snapshot.keys,
        "series": series,
        "stories": find_stories(snapshot, series),
        **prefixed("numbers.", {"year": snapshot.years, **snapshot.numbers}),
        **pack_strings("ids", snapshot.public_ids),
        **pack_strings("titles", snapshot.titles),
        **pack_strings("signals", (signal.name for signal in signals)),
        **pack_strings("settings", [settings.changes()]),
    }
    for name, tags in snapshot.tags.items():
        kept |= pack_sparse(f"tags.{name}", tags.films.T.tocsr()) | pack_strings(f"tags.{name}.names", tags.names)
    for signal in signals:
        own = ready[signal] if signal in ready else signal.features(snapshot, settings)
        kept |= prefixed(f"signal.{signal.name}.", own)
    return prefixed(KEPT, kept)


def agreement(features: Features, films: Array, others: Array, settings: ModelSettings) -> Array:
    """How far each film agrees in content with the other film at its index."""
    parts = (signal.agreement(own, films, others, settings) for signal, own in features.items())
    return np.asarray(sum(parts, np.zeros(len(films), np.float32)), np.float32)


def judged_graph(links: Links, films: int, features: Features, settings: ModelSettings) -> LinkGraph:
    graph = links.graph(films)
    return graph._replace(agreement=agreement(features, *graph.every.nonzero(), settings))


def link_block(features: Features, graph: LinkGraph, settings: ModelSettings) -> csr_array:
    """The one block of the joint space that depends on the links."""
    if LinksSignal not in features:
        return graph.every * 0
    (block,) = LinksSignal.blocks(features[LinksSignal], graph, settings)
    return block


def all_blocks(features: Features, graph: LinkGraph, linked: csr_array, settings: ModelSettings) -> Iterator[Block]:
    """`linked` is the `link_block`."""
    yield linked
    for signal, own in features.items():
        if signal is not LinksSignal:
            yield from signal.blocks(own, graph, settings)
            _make_room(linked.shape[0], features)


def pack_link_state(graph: LinkGraph, linked: csr_array) -> Arrays:
    """What the basis was made from, for an update to compare the links with."""
    agreements = csr_array((np.asarray(graph.agreement), graph.every.indices, graph.every.indptr), graph.every.shape)
    # An update of the links lists the films that it has moved away from the basis.
    moved = {"joint.moved": np.zeros(0, np.int64)}
    return pack_sparse("joint.links", linked) | pack_sparse("joint.agreement", agreements) | moved


def signal_arrays(features: Features, graph: LinkGraph, vectors: Array, settings: ModelSettings) -> Arrays:
    def build(signal: type[Signal]) -> Arrays:
        _make_room(len(vectors), features)
        return prefixed(f"signal.{signal.name}.", signal.build(features[signal], graph, vectors, settings))

    with _pool(len(vectors)) as pool:
        return {name: array for own in pool.map(build, features) for name, array in own.items()}


def _second_stage(
    first_stage: Callable[[], Arrays],
    early: Features,
    links: Links,
    films: int,
    paper_config: paper.PaperConfig,
    settings: ModelSettings,
    start: Array | None,
    on_finished: OnFinished,
) -> Arrays:
    """This thread does the work that needs the interpreter or the database, while others multiply."""
    with _pool(films) as pool:
        place = partial(_place, early, links, films, settings, start)
        placing = pool.submit(place) if films <= MANY_FILMS else None
        arrays = on_finished(first_stage() | pack_sparse("links", links.by_strength(films)))
        arrays |= on_finished(_paper_arrays(links, films, paper_config))
        graph, placed = placing.result() if placing else place()
        built = pool.submit(signal_arrays, built_features(arrays), graph, placed["vectors"], settings)
        # The vectors stay as they are, since the signals are reading them.
        arrays |= on_finished(placed) | {"vectors": placed["vectors"]}
        del placed["basis"]
        arrays |= built.result()
    if settings.shortlist.is_for(films):
        fame = arrays.get(f"signal.{Fame.name}.fame", np.zeros(films, np.float32))
        arrays |= prefixed("cells.", build_cells(arrays["vectors"], fame))
    if films > MANY_FILMS:
        arrays = on_finished(arrays)
    return arrays


def _place(
    features: Features, links: Links, films: int, settings: ModelSettings, start: Array | None
) -> tuple[LinkGraph, Arrays]:
    _make_room(films)
    graph = judged_graph(links, films, features, settings)
    linked = link_block(features, graph, settings)
    basis, values = joint.decompose(all_blocks(features, graph, linked, settings), settings.joint, start)
    distractions = [one for signal, own in features.items() for one in signal.distractions(own)]
    frame = joint.find_frame(basis, values, distractions, settings.joint)
    arrays = pack_link_state(graph, linked) | prefixed("joint.frame.", frame._asdict()) | {"joint.values": values}
    arrays["basis"] = basis.astype(np.float16)
    arrays["vectors"] = frame.place_all(basis)
    return graph, arrays


def _paper_arrays(links: Links, films: int, config: paper.PaperConfig) -> Arrays:
    _make_room(films)
    return {"paper.units": paper.unit_vectors(paper.film_vectors(links, films, config, np.float32))}


def _shapes_the_joint_space(signal: type[Signal]) -> bool:
    """Whether it has its own version of any of the methods that the SVD calls."""
    own = {name for kind in signal.__mro__ if kind is not Signal for name in vars(kind)}
    return bool(own & {"blocks", "agreement", "distractions"})


def _pool(films: int) -> ThreadPoolExecutor:
    """With many films, tasks take turns, so that their needs for memory do not add up."""
    return ThreadPoolExecutor(1 if films > MANY_FILMS else THREADS)


def _make_room(films: int, features: Features | None = None) -> None:
    if films > MANY_FILMS:
        return_free_memory(array for own in (features or {}).values() for array in own.values())
