"""speedlab.apply, and with it the engine's reading and writing of arrays."""

import io
import sys
from pathlib import Path

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import speedlab
from speedlab import apply

ndimage = pytest.importorskip("scipy.ndimage")
sparse = pytest.importorskip("scipy.sparse")
linalg = pytest.importorskip("scipy.sparse.linalg")


@pytest.fixture
def rng():
    return numpy.random.default_rng(1)


def test_distance_agrees_with_scipy(rng):
    mask = rng.random((37, 53)) < 0.02
    expected = ndimage.distance_transform_edt(~mask)
    distances, outcomes = apply("distance", mask, outcomes=True)
    assert_array_equal(distances, expected, strict=True)
    assert outcomes == {"max_distance": pytest.approx(expected.max())}
    assert_array_equal(apply("distance", (~mask).astype(int).T, invert=True), expected.T)
    assert_array_equal(apply("distance", 0.2 + 0.5 * mask, threshold=0.5), expected)


def test_median_agrees_with_scipy_in_any_layout(rng):
    image = rng.integers(0, 256, (40, 62, 3))
    image.flags.writeable = False
    for view in (numpy.asfortranarray(image, numpy.uint8), image[::-2, 1::3, 0], image[..., 1].astype(">f2")):
        expected = view.astype(numpy.uint8)
        expected[1:-1, 1:-1] = ndimage.median_filter(expected, 3, axes=(0, 1))[1:-1, 1:-1]
        assert_array_equal(apply("median", view), expected, strict=True)


def test_spmv_agrees_with_scipy_in_the_precision_of_its_arrays(rng):
    matrix, x = sparse.random(50, 70, 0.1, "csc", random_state=1), rng.standard_normal(70)
    assert_allclose(apply("spmv", matrix, x), matrix @ x, rtol=0, atol=1e-14)
    single = apply("spmv", matrix.toarray().astype("f4"), x.astype("f4")[None])
    assert single.dtype == numpy.float32
    assert_allclose(single, matrix @ x, rtol=0, atol=1e-5)
    repeated = sparse.coo_array(([1, 2, 4], ([1, 0, 1], [0, 1, 0])), shape=(3, 2))
    assert_array_equal(apply("spmv", repeated, [1, 10], precision="f32"), numpy.float32([20, 5, 0]), strict=True)


def test_bicgstab_agrees_with_scipy(rng):
    matrix, b = sparse.random(90, 90, 0.05, random_state=1) + 4 * sparse.eye(90), rng.standard_normal(90)
    x, outcomes = apply("bicgstab", matrix, b, tolerance=1e-13, outcomes=True)
    assert_allclose(x, linalg.spsolve(matrix.tocsc(), b), rtol=0, atol=1e-12)
    assert outcomes["residual"] <= 1e-13 and outcomes["solver_iterations"] > 1


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_heat_keeps_every_digit_at_any_scale(rng, scale):
    expected = image = scale * rng.standard_normal((21, 34))
    for _ in range(9):
        expected = expected + 0.2 * ndimage.laplace(expected, mode="nearest")
    assert_allclose(apply("heat", image, steps=9), expected, rtol=0, atol=1e-14 * scale)


def test_register_finds_a_shift():
    fixed = numpy.zeros((64, 64), bool)
    fixed[20:44, 22:34] = fixed[36:44, 22:46] = True
    aligned = apply("register", fixed, numpy.roll(fixed, (2, -3), (0, 1)))
    assert_array_equal(aligned > 127.5, fixed)


def test_other_algorithms_take_an_array_for_each_input(rng):
    a, b, x = 1e6 * rng.standard_normal((5, 7)), rng.standard_normal((7, 3)), rng.standard_normal(7)
    keys, tone = rng.integers(-(2**20), 2**20, 33), numpy.float32(1000 + numpy.sin(numpy.arange(4096)))
    tenths = numpy.full((3, 20000), 0.1, "f4")
    for name, inputs, expected, tolerance in [
        ("matadd", (a.T, a.T), 2 * a.T, 0),
        ("matmul", (a, b), a @ b, 1e-14),
        ("matmul", (x[:, None], x[None]), numpy.outer(x, x), 1e-14),
        ("matmul", (tenths, tenths.T), numpy.full((3, 3), 200, "f4"), 1e-3),
        ("matvec", (a, x), a @ x, 1e-14),
        ("saxpy", (a[:1], 0.1 - 2.5 * a[:1]), numpy.full((1, 7), 0.1), 1e-8),
        ("fft", (tone,), numpy.fft.fft(tone.astype(float)).astype("c8"), 1e-6),
        ("fft", (a + 1j,), numpy.fft.fft2(a + 1j), 1e-14),
        ("scan", (keys,), keys.cumsum(), 0),
        ("sort", (keys.tolist(),), numpy.sort(keys).astype("i4"), 0),
        ("histogram", (keys[None] % 256,), numpy.bincount(keys % 256, minlength=256)[None].astype("u4"), 0),
        ("sumsq", (keys,), numpy.uint64(keys @ keys), 0),
    ]:
        result = apply(name, *inputs)
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype), name
        assert_allclose(result, expected, rtol=0, atol=tolerance * abs(expected).max(), err_msg=name)


def test_a_users_algorithm_takes_arrays_unasked(checkout):
    spec = checkout / "examples/polynomial/polynomial.json"
    assert_array_equal(apply(spec, [1, 0, 2], [0, 1, 2, 3], degree=2, only="serial"), [1, 3, 9, 19])


def test_two_outputs_come_back_although_save_writes_another_format():
    Path("count.c").write_text("""
#include "speedlab.h"
static bool declare(sl_problem *problem) {
    problem->buffers[0] = (sl_buffer){"x", SL_IN_PLACE, SL_INT32, problem->width};
    problem->buffers[1] = (sl_buffer){"first", SL_OUTPUT, SL_INT32, 1};
    return true;
}
static bool check(sl_problem *problem) { return problem; }
static bool save(sl_problem *problem, const char *path) { return sl_cannot(problem, "%s", path); }
static void run(sl_call *call) { *(int32_t *)call->data[1] = (*(int32_t *)call->data[0])++; }
SL_ALGORITHM(.sizes = "1", .declare = declare, .check = check, .save = save, .endings = "txt");
SL_VARIANT(.name = "serial/mine", .run = run);
""")
    Path("count.json").write_text('{"algorithm": "count", "sources": "count.c"}')
    x, first = apply("count.json", [5, 7])
    assert (x.tolist(), first) == ([6, 7], 5)


def test_generated_data_need_only_a_size():
    counts = apply("mandelbrot", size=(12, 8))
    assert (counts.shape, counts.dtype) == ((8, 12), numpy.int32)


def test_run_times_arrays_too():
    numpy.save("a.npy", numpy.ones((2, 3)))
    numpy.save("b.npy", numpy.ones((3, 4)))
    run = speedlab.run("matmul", inputs=[["a.npy", "b.npy"]], only="serial", iterations=1, report=False)
    assert [(row["size"], row["status"]) for row in run.rows] == [("2x4x3", "ok")]


ONES = numpy.ones((3, 4))
REFUSALS = {
    "fraction": ("median", [ONES / 2], "^array 1 holds 0.5, and median takes whole numbers from 0 to 255"),
    "wide": ("sort", [[2**31]], "holds 2147483648, and sort takes 32-bit integers"),
    "nan": ("matadd", [ONES, ONES * numpy.nan], "^array 2 holds nan"),
    "complex": ("heat", [ONES * 1j], "is complex"),
    "empty": ("heat", [ONES[:0]], "is empty"),
    "no_image": ("heat", [ONES[0]], "an image is rows x columns"),
    "shapes": ("matmul", [ONES, ONES], "cannot take arrays of 3 x 4 and 3 x 4"),
    "two_rows": ("matmul", [ONES[:1], ONES[:1]], "cannot take arrays of 1 x 4 and 1 x 4"),
    "count": ("matadd", [ONES], r"takes 2 arrays, such as A \(3 x 4\) and B \(3 x 4\), not 1"),
    "sparse": ("heat", [sparse.eye(3)], "is sparse"),
    "length": ("spmv", [sparse.eye(3), ONES[0]], "should be a vector, 3 x 1"),
    "overflow": ("sumsq", [[-(2**31)] * 4], "over 64 bits"),
    "text": ("sort", [["a"]], "give an array of numbers"),
    "masked": ("sort", [numpy.ma.array([1, 2], mask=[0, 1])], "masked"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_input_raises(name):
    algorithm, inputs, message = REFUSALS[name]
    with pytest.raises(speedlab.InputError, match=message):
        apply(algorithm, *inputs, only="serial")


def saved(*arrays):
    file = io.BytesIO()
    for array in arrays:
        numpy.save(file, array)
    return file.getvalue()


DAMAGE = {
    "is empty": b"",
    "cut off": saved(ONES)[:-1],
    "damaged header": saved(ONES).replace(b"(3, 4)", b"(3,-4)"),
    "byte order": saved(ONES.astype(ONES.dtype.newbyteorder())),
    "holds no logical values": saved(numpy.array([None])),
    "goes on": saved(ONES, ONES),
    "damaged sparse": saved(b"coo", [2, 2], [0, 1], [0], [1.0]),
    "outside the matrix": saved(b"coo", [2, 2], [2], [0], [1.0]),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_file_is_named(message):
    Path("a.npy").write_bytes(DAMAGE[message])
    with pytest.raises(speedlab.InputError, match=f"a.npy.*{message}"):
        apply("spmv", "a.npy", only="serial")


def test_a_wrong_answer_raises(build, monkeypatch):
    monkeypatch.setenv("SPEEDLAB_ALGORITHMS", str(build / "tests/algos"))
    with pytest.raises(speedlab.Error, match="did not pass its check"):
        apply("faulty", only="serial/broken", fault="wrong")


def test_ctrl_c_returns_and_leaves_nothing_behind(interrupt):
    code = """
import speedlab
try:
    speedlab.apply("heat", [[1.0] * 300] * 300, steps=10**9, only="serial")
except KeyboardInterrupt:
    print("back", flush=True)
    input()
"""
    interrupt([sys.executable, "-c", code])
