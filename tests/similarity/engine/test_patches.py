import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from similarity.engine.arrays import Strings, pack_sparse, pack_strings
from similarity.engine.bundles import pieces, unbundle
from similarity.engine.patches import apply_patch, make_patch


def frozen(arrays):
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


def arrays_of(table):
    return frozen({"dense": table.astype(np.float32), "sums": table.sum(axis=1)} | pack_sparse("m", csr_array(table)))


def edited(table, rng):
    rows, columns = np.maximum(table.shape + rng.integers(-1, 3, 2) * rng.integers(2, size=2), 1)
    table = np.pad(table, ((0, 2), (0, 2)))[:rows, :columns].copy()
    for _ in range(rng.integers(4)):
        table[rng.integers(rows), rng.integers(columns)] = rng.integers(3)
    return table


def through_a_bundle(arrays, size=100):
    return frozen(unbundle(np.frombuffer(b"".join(pieces(arrays, size)), np.uint8)))


@settings(deadline=None, max_examples=200)
@given(st.integers(0, 2**32))
def test_a_patch_turns_the_old_arrays_into_the_new(seed):
    rng = np.random.default_rng(seed)
    table = rng.integers(3, size=(12, 6)) * rng.integers(2, size=(12, 1))
    old, patch = arrays_of(table), {}
    for _ in range(3):
        table = edited(table, rng)
        patch = through_a_bundle(make_patch(old, arrays_of(table), patch))
        np.testing.assert_equal(apply_patch(old, patch), arrays_of(table))


def test_a_patch_holds_only_the_rows_that_changed():
    table = np.random.default_rng(0).integers(3, size=(5000, 20))
    old = arrays_of(table)
    table[17] = 0
    patch = make_patch(old, arrays_of(np.vstack([table, table[:1]])))
    assert 0 < sum(array.nbytes for array in patch.values()) < 1000
    assert make_patch(old, old) == {}


def test_a_patch_keeps_what_an_earlier_one_says_of_other_arrays():
    old = frozen({"a": np.arange(9), "b": np.arange(9)})
    first = make_patch(old, {"a": np.arange(10), "b": np.arange(10)})
    patched = apply_patch(old, make_patch(old, {"b": old["b"]}, first))
    assert (len(patched["a"]), len(patched["b"])) == (10, 9)


def test_only_fractions_have_a_tolerance():
    old = frozen({"votes": np.full(9, 1_000_000), "weights": np.ones(9, np.float32)})
    patched = apply_patch(old, make_patch(old, {"votes": old["votes"] + 1, "weights": old["weights"] * 1.0001}))
    assert (patched["votes"][0], patched["weights"][0]) == (1_000_001, 1)


@pytest.mark.parametrize("strings", [[], [""], ["a", "", "bc"], ["é", "", "千と千尋", "x", "🎬!", ""]])
def test_strings_survive_a_bundle(strings):
    read = Strings("s", through_a_bundle(pack_strings("s", strings), size=7))
    assert list(read) == [read[at] for at in range(len(read))] == strings
