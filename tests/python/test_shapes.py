"""The draw of shapes in `make bench`, scored on made-up rows."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def shapes(checkout, monkeypatch):
    monkeypatch.syspath_prepend(checkout / "bench")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return __import__("shapes")


def scored(shapes, backend, *times):
    """A matmul contest with a shape for each dict of microseconds, or of statuses, by variant."""
    contest = shapes.Contest("matmul", backend)
    for size, by_variant in enumerate(times, 1):
        results, samples = [], []
        for variant, time in by_variant.items():
            case = {"backend": backend, "variant": variant, "size": str(size), "precision": "f32"}
            results.append({**case, "status": time if isinstance(time, str) else "ok", "reason": "why"})
            for slowdown in () if isinstance(time, str) else (50, 1):
                samples.append({**case, "round": "1", "compute_s": str(1e-6 * time * slowdown)})
        contest.add(shapes.Shape(str(size), {"precision": "f32"}), results, samples)
    return contest


def test_a_seed_gives_the_same_shapes_from_tiny_to_the_limit(shapes):
    drawn = shapes.draw("matvec", 7, 60, 1e9)
    assert drawn[:9] == shapes.draw("matvec", 7, 9, 1e9) != shapes.draw("matvec", 8, 9, 1e9)
    elements = [int(shape.size.split("x")[0]) * int(shape.size.split("x")[1]) for shape in drawn]
    assert min(elements) < 1000 and 2.5e7 < max(elements) <= 2.5e8
    assert {shape.params["precision"] for shape in drawn} == {"f32", "f64"}


def test_a_shape_loses_only_beyond_both_the_ratio_and_a_microsecond(shapes):
    near = [{"tuned": 1.2, "blas": 0.3}, {"tuned": 100, "blas": 91}]
    assert not scored(shapes, "openmp", *near).missed()
    table = shapes.summary(
        [scored(shapes, "openmp", near[0], {"tuned": 10, "blas": 320}, {"tuned": 16, "blas": 2})]
    )
    assert (
        table[2] == "| matmul openmp/tuned | openmp/blas | 3 | 1.00× | 32.00× | 0.12× | 3 f32 | 1 | **missed** |"
    )


def test_the_second_timing_of_a_lost_shape_counts_either_way(shapes):
    contest = scored(shapes, "openmp", {"tuned": 9, "blas": 5}, {"tuned": 9, "blas": 5}, {"tuned": 5, "blas": 9})
    contest.revise(scored(shapes, "openmp", {"tuned": 5, "blas": 5}, {"tuned": 20, "blas": 5}))
    assert [round(pair.ratio, 2) for pair in contest.pairs] == [1, 0.25, 1.8]
    assert contest.missed() and "2 lost at first" in shapes.summary([contest])[-1]


def test_a_wrong_case_misses_and_a_skipped_one_is_left_out(shapes):
    assert scored(shapes, "openmp", {"tuned": "wrong", "blas": 5}).missed()
    table = shapes.summary([scored(shapes, "openmp", {"tuned": 5, "blas": "skipped"})])
    assert "not measured" in table[2] and "1 left out; openmp/blas: why" in table[-1]


def test_a_peers_warning_stands_once_under_the_table(shapes):
    Path("cases.jsonl").write_text('{"warnings": ["slow kernel"]}\n{}\n{"warnings": ["slow kernel"]}\n')
    contest = scored(shapes, "openmp", {"tuned": 5, "blas": 9})
    contest.warnings += shapes.warnings_in(Path("cases.jsonl"))
    assert shapes.summary([contest])[3:] == ["", "- matmul openmp/tuned: slow kernel"]


def test_the_gpus_mean_counts_only_long_shapes(shapes):
    assert scored(shapes, "cuda", {"tuned": 1, "cublas": 19}, {"tuned": 100, "cublas": 140}).missed()
    assert not scored(shapes, "cuda", {"tuned": 9, "cublas": 9}, {"tuned": 100, "cublas": 160}).missed()


def bench(checkout, build, *words):
    command = [sys.executable, "-B", checkout / "bench/shapes.py", "--speedlab", build / "bin/speedlab", *words]
    return subprocess.run(command, capture_output=True, text=True)


def test_speedlab_takes_every_drawn_case_and_its_row_is_found(shapes):
    for name, algorithm in shapes.ALGORITHMS.items():
        drawn = shapes.draw(name, 1, 6, 1e5)
        cases = [{"sizes": shape.size, "params": shape.params} for shape in drawn]
        backends = ["openmp/tuned", *algorithm.peers["cuda"]]
        Path("spec.json").write_text(json.dumps({"algorithm": name, "backends": backends, "cases": cases}))
        briefly = ["--only=openmp", "--set=threads=1", "--set=rounds=1", "--set=iterations=1", "--no-report"]
        subprocess.run(["speedlab", "run", "spec.json", *briefly, "-o", name], check=True, capture_output=True)
        rows = shapes.read_rows(Path(name, "results.csv"))
        assert all(shapes.rows_of(shape, rows) for shape in drawn), name


def test_real_runs_reach_the_table(checkout, build):
    result = bench(checkout, build, "spmv", "--shapes=2", "--bytes=1e5", "--rounds=1", "--set=threads=1")
    assert "| spmv openmp/tuned | serial/naive, openmp/naive | 2 |" in result.stdout, result.stderr


def test_more_rounds_bring_more_samples(shapes, checkout, build):
    bench(checkout, build, "scan", "--only=openmp", "--shapes=1", "--bytes=1e5", "--rounds=2", "--out=out")
    samples = shapes.read_rows(Path("out/scan-openmp-1/samples.csv"))
    assert [sample["round"] for sample in samples if sample["variant"] == "tuned"] == [*"11112222"]


@pytest.mark.parametrize("word", ["heat", "--seed=x", "--budget=nan", "--set=sizes=5", "--set=threads=1,2"])
def test_bad_options_are_named(checkout, build, word):
    result = bench(checkout, build, word)
    assert result.returncode == 2 and word.split("=")[-1] in result.stderr.splitlines()[-1]
