"""The paths of the tuned GPU kernels that the awkward sizes are too small or too tame to reach."""

import numpy
import pytest

import speedlab

pytestmark = pytest.mark.usefixtures("gpu")
RANDOM = numpy.random.default_rng(1)


def notes(algorithm, **spec):
    """Of each row, all of which must be right."""
    spec = {"algorithm": algorithm, "backends": "cuda/tuned", **spec}
    rows = speedlab.run(spec, iterations=1, rounds=1, energy=False, report=False, quiet=True).rows
    assert rows and [row["reason"] for row in rows if row["status"] != "ok"] == []
    return [row["note"] or "" for row in rows]


def saved(*arrays, name="array"):
    paths = [f"{name}{number}.npy" for number in range(len(arrays))]
    for path, array in zip(paths, arrays):
        numpy.save(path, array)
    return paths


@pytest.mark.parametrize("size, precision", [("1500x1601x1003", "f32"), ("3001x3100x2900", "f64")])
def test_no_kind_of_values_makes_a_large_product_start_again(size, precision):
    values = ["signed", "positive", "scaled", "scattered", "opposed"]
    found = notes("matmul", sizes=size, params={"precision": precision, "values": values})
    assert not [note for note in found if "recomputed" in note]


@pytest.mark.parametrize("side, precision", [(1200, "f32"), (3000, "f64")])
def test_a_product_with_parts_that_are_tiny_keeps_their_digits(side, precision):
    dtype = numpy.dtype(f"float{precision[1:]}")
    a, b = RANDOM.uniform(0.5, 1, (2, side, side)).astype(dtype)
    half = side // 2
    for matrix in (a, b):
        matrix[:half, half:] *= 1e-12
        matrix[half:, :half] *= 1e-12
    expected = a[:9].astype(float) @ b.astype(float)
    product = speedlab.apply("matmul", a, b, only="cuda/tuned")
    numpy.testing.assert_allclose(product[:9], expected, rtol=200 * numpy.finfo(dtype).eps)


def test_the_path_of_other_cards(monkeypatch):
    monkeypatch.setenv("SPEEDLAB_NO_HOPPER", "1")
    notes("matmul", sizes=["2100x1901x1003", "3x5x70001"], params={"values": ["positive", "opposed"]})


def test_thin_products_in_slices_and_in_pieces():
    sizes = ["7x3x300001", "13x1543x2001", "5380x21x1513", "40001x70x17", "1x100003x5"]
    notes("matmul", sizes=sizes, transfer=["pinned", "streams"], params={"precision": ["f32", "f64"]})
    notes("matvec", sizes=["7x300001", "300001x7", "4101x1100"], transfer=["pinned", "streams"])


def test_narrow_products_of_each_tile_at_every_alignment():
    sides = [(40002 + side, side, depth) for side, depth in [(13, 77), (30, 130), (59, 203), (64, 48)]]
    sizes = [f"{m}x{n}x{k}" for a, b, k in sides for m, n in [(a, b), (b, a)]] + ["61x131x50001"]
    found = notes(
        "matmul", sizes=sizes, transfer=["pinned", "streams"], params={"values": ["positive", "scattered"]}
    )
    assert found.count("") > len(found) / 2


def test_matvec_by_rows_and_by_cublas():
    found = notes("matvec", sizes=["2051x300", "4099x6001", "1000003x40"], transfer="pinned")
    assert ["cuBLAS" in note for note in found] == [False, False, True]


def test_scan_over_one_tile_a_few_and_many():
    notes("scan", sizes=[8191, 16383, 100001, 3000001])


def test_sort_in_one_pass_and_in_two():
    assert notes("sort", sizes=[8193, 300001, 3000001], params={"bits": [32, 16, 3]}) == [""] * 9


def test_sort_of_uneven_keys():
    count = 500001
    outliers = RANDOM.integers(0, 500, count)
    outliers[[7, 400003]] = -(2**31), 2**31 - 1
    kinds = [RANDOM.normal(0, 1e6, count), numpy.arange(count)[::-1], outliers, outliers[:4000]]
    kinds.append(numpy.exp(RANDOM.uniform(0, 21, count)))
    found = notes("sort", inputs=saved(*(keys.astype(numpy.int32) for keys in kinds)))
    assert ["CUB" in note for note in found] == [False, False, False, False, True]


def test_spmv_with_several_slices_for_each_warp():
    notes("spmv", sizes=1200001, params={"pattern": ["grid5", "power_law", "long_rows"]})


@pytest.fixture
def sparse():
    return pytest.importorskip("scipy.sparse")


def scattered(sparse, lengths, shape):
    rows = numpy.repeat(numpy.arange(len(lengths)), lengths)
    return sparse.coo_matrix((numpy.ones(len(rows)), (rows, RANDOM.integers(0, shape[1], len(rows)))), shape)


def expect_exact_product(pattern, dtype):
    matrix = pattern.tocsr().astype(dtype)
    matrix.data[:] = RANDOM.integers(1, 9, matrix.nnz)
    x = RANDOM.integers(-8, 9, matrix.shape[1]).astype(dtype)
    numpy.testing.assert_array_equal(speedlab.apply("spmv", matrix, x, only="cuda/tuned"), matrix @ x)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_spmv_of_rows_that_are_empty_ragged_or_share_many_columns(sparse, dtype):
    nodes = 30001
    band = sparse.diags([1.0] * 27, range(-260, 280, 20), (nodes, nodes))
    ragged = scattered(sparse, RANDOM.integers(0, numpy.repeat([1, 3, 40, 300, 900], 211)), (1100, 3 * nodes))
    expect_exact_product(sparse.vstack([ragged, sparse.kron(band, numpy.ones((3, 3))), ragged]), dtype)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_spmv_with_several_flat_slices_for_each_warp(sparse, dtype):
    rows = 1000003
    lengths = RANDOM.integers(0, 16, rows) * (RANDOM.random(rows) < 0.2)
    expect_exact_product(scattered(sparse, lengths, (rows, 70001)), dtype)


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_median_of_a_large_image_whose_rows_start_anywhere(channels):
    shapes = [(531, 1003), (3, 200003), (4, 150001), (11, 50002)]
    images = [RANDOM.integers(0, 256, (*shape, channels), numpy.uint8) for shape in shapes]
    notes("median", inputs=saved(*images), transfer=["pinned", "streams"])
