"""Python files in a spec's `sources`."""

import ctypes
import os
import sys
import textwrap
from pathlib import Path

import numpy
import pytest

import speedlab
from speedlab._worker import dlpack

BRIEF = {"iterations": 3, "rounds": 1, "energy": False, "report": False, "quiet": True}


def write(path, code):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("import numpy, speedlab\n" + textwrap.dedent(code))


def users_rows(algorithm, sources="mine.py", only=None, **spec):
    spec = {"algorithm": algorithm, "sources": sources, "sizes": 5, **spec}
    return speedlab.run(spec, only=only, **BRIEF).rows


def by_name(rows):
    return {row["variant"]: row for row in rows}


def test_functions_write_or_return_their_outputs_and_get_threads_and_defines():
    write(
        "mine.py",
        """
        import os

        @speedlab.variant(backend="openmp")
        def writes(A, B, C, threads, precision):
            assert not A.flags.owndata and A.dtype.itemsize * 8 == int(precision[1:])
            assert os.environ["OPENBLAS_NUM_THREADS"] == os.environ["OMP_NUM_THREADS"] == str(threads)
            numpy.matmul(A, B, out=C)

        @speedlab.variant(name="returns")
        def in_blocks(b, a, *, ROWS, SCALE=1.0):
            assert type(ROWS) is int and SCALE == 0.5
            return numpy.vstack([a[at : at + ROWS] @ b for at in range(0, len(a), ROWS)])
        """,
    )
    defines, params = {"ROWS": [2, 3], "SCALE": 0.5}, {"precision": ["f32", "f64"]}
    rows = users_rows("matmul", only=["writes", "returns"], threads=[1, 2], defines=defines, params=params)
    assert {(row["status"], row["reason"]) for row in rows} == {("ok", None)}
    assert sorted((row["backend"], row["variant"], row["threads"] or row["ROWS"]) for row in rows) == sorted(
        2 * [("openmp", "writes", 1), ("openmp", "writes", 2), ("serial", "returns", 2), ("serial", "returns", 3)]
    )


@pytest.mark.parametrize(
    "algorithm, arguments, body",
    [
        ("matvec", "A, x", "assert A.ndim == 2 and x.ndim == 1; return A @ x"),
        ("saxpy", "x, y, a", "assert type(a) is float; y += numpy.float32(a) * x"),
        ("sumsq", "values", "return sum(value * value for value in values.tolist())"),
        ("sort", "keys, sorted_keys", "return sorted(keys.tolist())"),
        ("fft", "signal", "return numpy.fft.fft2(signal.astype(float).view(complex)).astype('complex64')"),
    ],
    ids=["narrow_matrix", "in_place", "number", "list", "complex"],
)
def test_buffers_and_results_of_each_kind(algorithm, arguments, body):
    write("mine.py", f"@speedlab.variant\ndef mine({arguments}): {body}")
    sizes = ["1", "1x4", "4x1"] if algorithm in ("matvec", "fft") else [1, 33]
    assert {(row["status"], row["reason"]) for row in users_rows(algorithm, only="mine", sizes=sizes)} == {
        ("ok", None)
    }


def test_a_mistake_costs_its_row_and_names_its_line():
    write(
        "mine.py",
        """\
        import os, sys
        @speedlab.variant
        def raises(A, B):
            return numpy.linalg.inv(A[1:])
        @speedlab.variant
        def crashes(A, B):
            os.abort()
        @speedlab.variant
        def short(A, B): return (A + B)[1:]
        @speedlab.variant
        def wide(A, B): return (A + B).astype(float)
        @speedlab.variant
        def words(A, B): return "done"
        @speedlab.variant
        def exits(A, B): sys.exit(0)
        @speedlab.variant
        def misnamed(A, D): pass
        @speedlab.variant
        def idle(A, B): pass
        @speedlab.variant
        def lacks(A, B): import no_such_module
        @speedlab.variant
        def declines(A, B): raise speedlab.Unsupported("takes even sizes only")
        @speedlab.variant
        def sound(A, B): return A + B
        """,
    )
    rows = by_name(users_rows("matadd", only="serial"))
    for name, status, words in [
        ("raises", "failed", "mine.py, line 5 in raises: numpy.linalg.LinAlgError"),
        ("crashes", "failed", "mine.py, line 8 in crashes: crashed (Aborted)"),
        ("short", "failed", "line 9 in short: returned the shape (4, 5), and C has the shape (5, 5)"),
        ("wide", "failed", "returned float64, and C is float32"),
        ("words", "failed", "returned a str"),
        ("exits", "failed", "line 16 in exits: SystemExit"),
        ("misnamed", "failed", "the argument D is none of A, B, C"),
        ("idle", "wrong", "never written"),
        ("lacks", "skipped", "pip install no_such_module"),
        ("declines", "skipped", "takes even sizes only"),
    ]:
        assert rows[name]["status"] == status and words in rows[name]["reason"], rows[name]["reason"]
    assert rows["sound"]["status"] == rows["naive"]["status"] == "ok"


def test_an_endless_loop_times_out_at_its_line():
    write("mine.py", "@speedlab.variant\ndef loops():\n    while True: pass\n")
    (row,) = users_rows("matadd", only="loops", timeout=0.5)
    assert row["status"] == "timeout"
    # On a busy machine, the time may run out before the function is reached.
    assert row["reason"].startswith(("mine.py, line 4 in loops: a call took over", "a call took over"))


def test_shortcuts_are_caught():
    write(
        "mine.py",
        """
        kept = []

        @speedlab.variant
        def keeps(A, B):
            kept.append(A + B)
            return kept[0]

        @speedlab.variant(prepare=lambda A, B: A + B)
        def works_ahead(prepared): return prepared

        @speedlab.variant(prepare=lambda A: A.copy())
        def prepares(prepared, B): return prepared + B

        @speedlab.variant
        def spoils(A, B, C, first):
            C[...] = A + B
            if first:
                A.flat[0], B.flat[0] = B.flat[0], A.flat[0]

        class Lazy:
            def __init__(self, A, B): self.terms = A, B
            def __array__(self, *_, **__): return numpy.add(*self.terms)

        @speedlab.variant
        def turns_lazy(A, B, first): return A + B if first else Lazy(A, B)

        @speedlab.variant
        def lazy(A, B): return Lazy(A, B)
        """,
    )
    rows = by_name(users_rows("matadd", only="serial"))
    for name in "keeps", "works_ahead":
        assert "right only if its inputs stay the same" in rows[name]["suspect"]
    assert rows["prepares"]["status"] == rows["lazy"]["status"] == "ok" and rows["prepares"]["prepare_s"] > 0
    assert (rows["spoils"]["status"], rows["spoils"]["reason"][:31]) == (
        "wrong",
        "the variant wrote to its inputs",
    )
    assert "unlike its first call" in rows["turns_lazy"]["reason"]


def test_a_folder_runs_only_the_files_that_declare_a_variant():
    write(
        "code/torch.py",
        "import helper\nfrom speedlab import (load,\n  variant as v)\n@v\ndef one(A, B): return helper.add(A, B)",
    )
    Path("code/helper.py").write_text("def add(A, B): return A + B\n")
    Path("code/made.py").write_bytes(
        b"\xef\xbb\xbfimport speedlab as sl\r\n"
        b"for name in 'xy':\r\n\tsl.variant(name=name)(lambda A, B: A + B)\r\n"
    )
    write(
        "code/plot.py",
        '''
        """Plots each
        @speedlab.variant(backend="serial")
        """
        open("ran", "w")  # speedlab.variant()
        variant = "\\"speedlab.variant(" + speedlab.load("out").rows[0].variant()
        ''',
    )
    rows = users_rows("matadd", "code", only="serial")
    assert {row["variant"]: row["status"] for row in rows} == dict.fromkeys(["naive", "one", "x", "y"], "ok")
    for sources, message in ("code/p*.py", "no file in"), ("code/plot.py", "no file has a variant"):
        with pytest.raises(speedlab.InputError, match=message):
            users_rows("matadd", sources)
    assert not Path("ran").exists() and not Path("code/__pycache__").exists()


def test_resume_notices_a_change_to_an_imported_file():
    write("mine.py", "import helper\n@speedlab.variant\ndef mine(A, B): return helper.add(A, B)")
    write("helper.py", "add = numpy.add")
    spec = {"algorithm": "matadd", "sources": "*.py", "sizes": 5, "backends": "mine"}
    speedlab.run(spec, out="out", **BRIEF)
    write("helper.py", "add = numpy.subtract")
    with pytest.raises(speedlab.InputError, match="another build"):
        speedlab.run(spec, out="out", resume=True, **BRIEF)


TWO = """
@speedlab.variant(
    "openmp",  # name="other"
    name='first')
@staticmethod
def one(A, B): return A + B

@speedlab.variant
def second(A, B): return A + B
"""


def test_a_file_that_cannot_be_imported_keeps_its_rows():
    write("lacks.py", "import no_such_module\n" + TWO)
    write("broken.py", "@speedlab.variant\ndef third(A, B):\n    return A +\n")
    write("runs.py", "@speedlab.variant\ndef fourth(): pass\nspeedlab.run('matadd')\n")
    rows = by_name(users_rows("matadd", "*.py", only=["first", "second", "third", "fourth"]))
    assert [(rows[name]["backend"], rows[name]["status"]) for name in ("first", "second")] == [
        ("openmp", "skipped"),
        ("serial", "skipped"),
    ]
    assert "pip install no_such_module" in rows["first"]["reason"]
    assert rows["third"]["reason"].startswith("broken.py, line 4: SyntaxError")
    assert "__main__" in rows["fourth"]["reason"]


@pytest.mark.parametrize("python, remedy", [("no-such-python", "install Python 3"), ("true", "3.9 or later")])
def test_without_an_interpreter_only_its_rows_are_skipped(monkeypatch, python, remedy):
    write("mine.py", TWO)
    monkeypatch.setenv("PYTHON", python)
    rows = by_name(users_rows("matadd", only="serial"))
    assert (rows["naive"]["status"], rows["second"]["status"]) == ("ok", "skipped")
    assert remedy in rows["second"]["reason"] and "PYTHON" in rows["second"]["reason"]


def test_the_interpreter_needs_nothing_installed_and_serves_a_users_algorithm(monkeypatch, checkout):
    wrapper = Path("my python").absolute()
    wrapper.write_text(f'#!/bin/sh\nWRAPPED=1 exec "{sys.executable}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PYTHON", os.fspath(wrapper))
    monkeypatch.delenv("PYTHONPATH")
    write(
        "mine.py",
        """
        import os
        @speedlab.variant
        def horner(coefficients, x):
            assert os.environ["WRAPPED"]
            return numpy.polyval(coefficients[::-1].astype(float), x.astype(float)).astype(x.dtype)
        """,
    )
    (row,) = users_rows("polynomial", [checkout / "examples/polynomial/problem.c", "mine.py"])
    assert (row["status"], row["reason"]) == ("ok", None)


def test_dlpack_shares_the_memory():
    memory = (ctypes.c_int32 * 6)(*range(6))
    array = numpy.from_dlpack(dlpack.Memory(ctypes.addressof(memory), (2, 3), "int32", (dlpack.CPU, 0)))
    memory[4] = -1
    assert array.dtype == numpy.int32 and array.tolist() == [[0, 1, 2], [3, -1, 5]]


@pytest.mark.parametrize("library, backend", [("torch", "serial"), ("torch", "cuda"), ("cupy", "cuda")])
def test_arrays_of_other_libraries(request, library, backend):
    pytest.importorskip(library)
    if backend == "cuda":
        request.getfixturevalue("gpu")
    write(
        "mine.py",
        f"""
        import {library} as xp
        variant = speedlab.variant("{backend}", arrays="{library}" if "{backend}" == "serial" else None)
        @variant
        def writes(A, B, C): xp.add(A, B, out=C)
        @variant
        def returns(A, B): return (A.T + B.T).T
        @variant
        def adds_wrongly(A, B): return A - B
        """,
    )
    rows = users_rows("matadd", only=["writes", "returns", "adds_wrongly"], sizes="300x200")
    assert [(row["backend"], row["status"]) for row in rows] == [(backend, each) for each in ("ok", "ok", "wrong")]


def test_the_example_on_the_cpu(checkout):
    (row,) = speedlab.run(
        checkout / "examples/python/matmul.json", only="numpy", sizes=33, threads=1, **BRIEF
    ).rows
    assert row["status"] == "ok"


@pytest.mark.usefixtures("gpu")
def test_the_example_on_the_gpu(checkout):
    pytest.importorskip("triton")
    pytest.importorskip("torch")
    rows = speedlab.run(
        checkout / "examples/python/matmul.json", only="cuda", sizes=[1, "130x67x259"], **BRIEF
    ).rows
    assert {row["variant"] for row in rows if row["status"] == "ok"} >= {"torch", "triton"}
    assert not [row["reason"] for row in rows if row["status"] not in ("ok", "skipped")]
