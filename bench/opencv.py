#!/usr/bin/env python3
"""opencv.py SPEEDLAB FOLDER: times OpenCV and openmp/tuned on the same files with the same threads.

OpenCV is no dependency of speedlab; this needs `pip install opencv-python-headless`.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt

SIDE = 4096


def shape_image() -> npt.NDArray[np.uint8]:
    """The shape that `distance` generates."""
    y, x = np.mgrid[0:SIDE, 0:SIDE] - (SIDE - 1) / 2
    angle = np.arctan2(y, x)
    radius = SIDE * (0.16 + 0.04 * np.cos(2 * angle) + 0.03 * np.sin(3 * angle))
    return np.where(np.hypot(x, y) <= radius, 255, 0).astype(np.uint8)


def median_seconds(call: Callable[[], object]) -> float:
    """After a warm-up, with the output already allocated, as speedlab times its own variants."""
    samples = []
    for _ in range(18):
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[3:])


def compare(speedlab: str, out: Path, image: npt.NDArray[np.uint8], call: Callable[[], object]) -> None:
    """The folder's name is the algorithm's."""
    with tempfile.TemporaryDirectory() as scratch:
        path = f"{scratch}/{out.name}.pgm"
        cv2.imwrite(path, image)
        options = ["--only", "openmp/tuned", "--set", f"inputs={path}", "--set", "iterations=18", "--no-report"]
        subprocess.run([speedlab, "run", out.name, "--out", str(out), *options], check=True)
    threads = json.loads((out / "run.json").read_text())["cases"][0]["case"]["threads"]
    cv2.setNumThreads(threads)
    result = {"version": cv2.__version__, "threads": threads, "seconds": median_seconds(call)}
    (out / "opencv.json").write_text(json.dumps(result) + "\n")


def main(speedlab: str, folder: str) -> None:
    shape = shape_image()
    background = 255 - shape  # OpenCV measures to the nearest zero
    distances = np.zeros((SIDE, SIDE), np.float32)
    compare(
        speedlab,
        Path(folder, "distance"),
        shape,
        lambda: cv2.distanceTransform(background, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, distances),
    )
    noise = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE), np.uint8)
    filtered = np.zeros_like(noise)
    compare(speedlab, Path(folder, "median"), noise, lambda: cv2.medianBlur(noise, 3, filtered))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
