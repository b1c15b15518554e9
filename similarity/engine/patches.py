"""The difference between two sets of arrays, as a few more arrays.

An array that has changed in a few rows, or has grown, becomes those rows. So does a sparse matrix. Anything else that
has changed is carried whole. The names in a patch are "patch.<array or matrix>:<part>".
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from similarity.engine.arrays import Array, Arrays, pack_sparse, unpack_sparse
from similarity.engine.cores import spans

PREFIX = "patch."
# One more film changes the weight of every word a little. A number that has moved by less than this share stays.
TOLERANCE = 1e-3
SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def make_patch(old: Arrays, new: Arrays, earlier: Arrays | None = None) -> Arrays:
    """Return what turns `old` into `old | new`. It takes over what an `earlier` patch of `old` says of other arrays."""
    changes = {name: parts for name, parts in _unpack(earlier or {}).items() if not {name, f"{name}.indptr"} & set(new)}
    rest = dict(new)
    for name in _matrices(new):
        if f"{name}.indptr" in old and not _starts_with(new[f"{name}.indptr"], old[f"{name}.indptr"]):
            matrix = unpack_sparse(name, new)
            rows = changed_rows(unpack_sparse(name, old), matrix)
            changes[name] = {"rows": rows, "size": np.array(matrix.shape), **pack_sparse("matrix", matrix[rows])}
            for part in SPARSE_PARTS:
                changes.pop(f"{name}.{part}", None)
                del rest[f"{name}.{part}"]
    changes |= {name: _dense_change(old.get(name), array) for name, array in rest.items()}
    return {f"{PREFIX}{name}:{part}": array for name, parts in changes.items() for part, array in parts.items()}


def apply_patch(arrays: Arrays, patch: Arrays) -> Arrays:
    """Return the patched arrays. One that can be written to may be changed in place."""
    patched = dict(arrays)
    for name, parts in _unpack(patch).items():
        if "whole" in parts:
            patched[name] = parts["whole"]
        elif "values" in parts:
            patched[name] = _with_length(arrays[name], parts["size"].item())
            patched[name][parts["rows"]] = parts["values"]
        else:
            rows = unpack_sparse("matrix", parts)
            patched |= pack_sparse(name, _with_rows(unpack_sparse(name, arrays), parts["rows"], rows, parts["size"][0]))
    return patched


def changed_rows(old: csr_array, new: csr_array) -> Array:
    """The rows of `new` that `old` lacks, or that differ from its own in their columns, their order or their values."""
    lengths = np.diff(new.indptr)
    changed = lengths != _with_length(np.diff(old.indptr), len(lengths))
    in_new = np.repeat(~changed, lengths)
    in_old = np.repeat(_with_length(~changed, old.shape[0]), np.diff(old.indptr))
    differs = (old.indices[in_old] != new.indices[in_new]) | _differs(old.data[in_old], new.data[in_new])
    alike = np.flatnonzero(~changed)
    changed[alike[np.searchsorted(lengths[alike].cumsum(), np.flatnonzero(differs), side="right")]] = True
    return np.flatnonzero(changed)


def _dense_change(old: Array | None, new: Array) -> Arrays:
    if old is None or not new.ndim or (old.shape[1:], old.dtype) != (new.shape[1:], new.dtype):
        return {"whole": new}
    changed = np.ones(len(new), bool)
    for span in spans(min(len(old), len(new)), 2**18 // max(new[:1].size, 1) + 1):
        changed[span] = False if np.array_equal(old[span], new[span]) else _differs(old[span], new[span])
    rows: Array = np.flatnonzero(changed).astype(np.int32 if len(new) < 2**31 else np.int64)
    if not len(rows) and len(old) == len(new):
        return {}
    if rows.nbytes + len(rows) * new[:1].nbytes >= new.nbytes:
        return {"whole": new}
    return {"rows": rows, "values": new[rows], "size": np.array([len(new)])}


def _differs(old: Array, new: Array) -> Array:
    """For each row, whether it has changed by more than the tolerance. Whole numbers have none."""
    within_row = tuple(range(1, new.ndim))
    if new.dtype.kind != "f":
        return np.asarray((old != new).any(axis=within_row))
    return ~(np.abs(new - old).max(axis=within_row) <= TOLERANCE * np.abs(new).max(axis=within_row))


def _with_length(array: Array, length: int) -> Array:
    """The array, to be written to, and cut or padded with zeros."""
    if len(array) == length and array.flags.writeable:
        return array
    resized = np.zeros((length, *array.shape[1:]), array.dtype)
    resized[: len(array)] = array[:length]
    return resized


def _with_rows(old: csr_array, rows: Array, replacements: csr_array, height: int) -> csr_array:
    lengths, is_replaced = _with_length(np.diff(old.indptr), height), np.zeros(height, bool)
    lengths[rows], is_replaced[rows] = np.diff(replacements.indptr), True
    stays, is_new = (
        np.repeat(_with_length(~is_replaced, old.shape[0]), np.diff(old.indptr)),
        is_replaced.repeat(lengths),
    )
    data, indices = np.empty(len(is_new), old.data.dtype), np.empty(len(is_new), old.indices.dtype)
    data[is_new], data[~is_new] = replacements.data, old.data[stays]
    indices[is_new], indices[~is_new] = replacements.indices, old.indices[stays]
    starts = np.append(0, lengths.cumsum()).astype(old.indptr.dtype)
    return csr_array((data, indices, starts), (height, replacements.shape[1]))


def _starts_with(array: Array, start: Array) -> bool:
    return np.array_equal(array[: len(start)], start)


def _matrices(names: Iterable[str]) -> list[str]:
    """The names of the matrices that `pack_sparse` has made these arrays of."""
    known = set(names)
    stems = (name.removesuffix(".indptr") for name in names if name.endswith(".indptr"))
    return [stem for stem in stems if all(f"{stem}.{part}" in known for part in SPARSE_PARTS)]


def _unpack(patch: Arrays) -> dict[str, Arrays]:
    changes: dict[str, Arrays] = defaultdict(dict)
    for key, array in patch.items():
        name, _, part = key.removeprefix(PREFIX).rpartition(":")
        changes[name][part] = array
    return changes
