#!/usr/bin/env python3
"""Times each tuned variant beside its peers at drawn shapes, and prints the worst ratio and the geometric mean.

Exits 1 if a shape loses, a case is wrong or fails, a mean misses its "must", or nothing could be measured.
"""

import argparse
import csv
import json
import math
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from draw import ALGORITHMS, Shape, draw

LEAST_RATIO, SLACK_S, LONG_S = 0.9, 1e-6, 20e-6
# For the geometric mean over the shapes on which the peer takes LONG_S or more: the must, and whose shapes count.
MEAN_MUSTS = {
    ("matmul", "cuda"): (1.5, {"f32"}),
    ("matvec", "cuda"): (1.1, {"f32", "f64"}),
    ("spmv", "cuda"): (1.25, {"f32", "f64"}),
}
# On a budget, the shapes in one run. The algorithms take turns, so that each gets about as many.
BATCH = 6
# Among hundreds of shapes some lose by chance, so those that lose are timed again, with this many more rounds.
MORE_ROUNDS = 6
SAMPLES_IN_A_ROUND = 4
SETTINGS = {
    # Two unbound threads may share a core for a whole round, which decides a shape by chance.
    "openmp": {"bind": "close"},
    # Transfers are not scored, and these take the least time.
    "cuda": {"transfer": "pinned"},
}

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def warnings_in(cases: Path) -> list[str]:
    """What the variants have said of themselves, such as that a peer runs a slow kernel."""
    with cases.open(encoding="utf-8") as lines:
        return [warning for line in lines for warning in json.loads(line).get("warnings", [])]


def rows_of(shape: Shape, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if {"size": shape.size, **shape.params}.items() <= row.items()]


def variant_of(row: Row) -> str:
    return f"{row['backend']}/{row['variant']}"


def time_of(samples: Sequence[Row]) -> float:
    """The median of the rounds' fastest samples, which other programs disturb least."""
    rounds = {sample["round"] for sample in samples}
    return statistics.median(
        min(float(sample["compute_s"]) for sample in samples if sample["round"] == each) for each in rounds
    )


@dataclass(frozen=True)
class Pair:
    shape: Shape
    ours_s: float
    peer: str
    peer_s: float

    @property
    def ratio(self) -> float:
        return self.peer_s / self.ours_s

    @property
    def loses(self) -> bool:
        return self.ratio < LEAST_RATIO and self.ours_s > self.peer_s + SLACK_S


@dataclass
class Contest:
    """One tuned variant against its peers."""

    algorithm: str
    backend: str
    pairs: list[Pair] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    timed_again: int = 0

    @property
    def ours(self) -> str:
        return f"{self.backend}/tuned"

    @property
    def peers(self) -> Sequence[str]:
        return ALGORITHMS[self.algorithm].peers[self.backend]

    def add(self, shape: Shape, results: Sequence[Row], samples: Sequence[Row]) -> None:
        """Takes the shape's rows from those of a run."""
        times, reasons = {}, []
        for row in rows_of(shape, results):
            name = variant_of(row)
            if row["status"] == "ok" and not row.get("suspect"):
                times[name] = time_of([sample for sample in rows_of(shape, samples) if variant_of(sample) == name])
            elif row["status"] in ("ok", "skipped"):
                reasons.append(f"{name}: {row['reason'] or row['suspect']}")
            else:
                self.faults.append(f"{shape}: {name} is {row['status']}: {row['reason']}")
        peers = [name for name in self.peers if name in times]
        if self.ours in times and peers:
            best = min(peers, key=times.__getitem__)
            self.pairs.append(Pair(shape, times[self.ours], best, times[best]))
        elif reasons:
            self.left_out.append(reasons[0])

    def lost(self) -> list[Pair]:
        return sorted((pair for pair in self.pairs if pair.loses), key=lambda pair: pair.ratio)

    def revise(self, again: "Contest") -> None:
        """The shapes that were timed again get those times, for better or worse."""
        later = {str(pair.shape): pair for pair in again.pairs}
        self.pairs = [later.get(str(pair.shape), pair) for pair in self.pairs]
        self.faults += again.faults
        self.timed_again = len(again.pairs)

    def long_ratios(self) -> list[float]:
        _, precisions = MEAN_MUSTS.get((self.algorithm, self.backend), (0, None))
        return [
            pair.ratio
            for pair in self.pairs
            if pair.peer_s >= LONG_S and (not precisions or pair.shape.params["precision"] in precisions)
        ]

    def missed(self) -> bool:
        must, _ = MEAN_MUSTS.get((self.algorithm, self.backend), (0, None))
        long = self.long_ratios()
        slow_on_average = bool(long) and statistics.geometric_mean(long) < must
        return slow_on_average or bool(self.faults) or bool(self.lost())


def contests_of(options: argparse.Namespace) -> list[Contest]:
    """Those whose tuned variant can run here. A line says why any other is left out."""
    contests = []
    for name in dict.fromkeys(options.algorithms or ALGORITHMS):
        listing = subprocess.run([options.speedlab, "list", name, "--json"], capture_output=True, text=True)
        if listing.returncode:
            print(f"{name} is left out: {listing.stderr.strip()}", file=sys.stderr)
            continue
        variants = {variant["name"]: variant for variant in json.loads(listing.stdout)["variants"]}
        for backend in ALGORITHMS[name].peers:
            tuned = variants.get(f"{backend}/tuned", {"reason": "there is no such variant"})
            if options.only not in (None, backend):
                continue
            if tuned.get("available"):
                contests.append(Contest(name, backend))
            else:
                print(f"{name} {backend}/tuned is left out: {tuned['reason']}", file=sys.stderr)
    return contests


def measure(
    contest: Contest, shapes: Sequence[Shape], rounds: int, name: str, options: argparse.Namespace, end: float
) -> None:
    """One run, which is stopped at the time `end`. Its finished cases count even then."""
    folder = options.out / f"{contest.algorithm}-{contest.backend}-{name}"
    print(f"seed {options.seed}: {folder.name}", file=sys.stderr)
    sources = ALGORITHMS[contest.algorithm].sources if contest.backend == "openmp" else ()
    spec = {
        "algorithm": contest.algorithm,
        "backends": [*contest.peers, contest.ours],
        "rounds": rounds,
        "iterations": SAMPLES_IN_A_ROUND * rounds,
        "energy": False,
        **SETTINGS[contest.backend],
        "cases": [{"sizes": shape.size, "params": shape.params} for shape in shapes],
        **({"sources": [str(Path(__file__).resolve().parents[1] / name) for name in sources]} if sources else {}),
    }
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    spec_file, results = folder.with_suffix(".json"), folder / "results.csv"
    spec_file.write_text(json.dumps(spec, indent=2) + "\n")
    command = [options.speedlab, "run", str(spec_file), "--no-report", "--out", str(folder)]
    command += [word for setting in options.set for word in ("--set", setting)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        try:
            errors = run.communicate(timeout=end - time.monotonic() if math.isfinite(end) else None)[1]
        except subprocess.TimeoutExpired:
            run.send_signal(signal.SIGINT)
            errors = run.communicate()[1]
    if run.returncode == 2:
        print(errors.strip(), file=sys.stderr)
        sys.exit(2)
    if results.exists():
        rows, samples = read_rows(results), read_rows(folder / "samples.csv")
        for shape in shapes:
            contest.add(shape, rows, samples)
        contest.warnings += warnings_in(folder / "cases.jsonl")
    elif time.monotonic() < end:
        contest.faults.append(errors.strip())


def show_mean(ratios: Sequence[float]) -> str:
    return f"{statistics.geometric_mean(ratios):.2f}×" if ratios else ""


def summary(contests: Sequence[Contest]) -> list[str]:
    """A Markdown table. A shape that is within the slack is the worst only if all are."""
    lines = [
        "| Tuned variant | Against | Shapes | Geometric mean | From 20 µs | Worst | At | Lost | Verdict |",
        "|---|---|--:|--:|--:|--:|---|--:|---|",
    ]
    notes = []
    for contest in contests:
        name, pairs = f"{contest.algorithm} {contest.ours}", contest.pairs
        apart = [pair for pair in pairs if abs(pair.ours_s - pair.peer_s) > SLACK_S]
        worst = min(apart or pairs, key=lambda pair: pair.ratio, default=None)
        lost = contest.lost()
        verdict = "must met" if pairs else "not measured"
        cells = [name, ", ".join(contest.peers), str(len(pairs)), show_mean([pair.ratio for pair in pairs])]
        cells += [
            show_mean(contest.long_ratios()),
            *([f"{worst.ratio:.2f}×", str(worst.shape)] if worst else ["", ""]),
        ]
        lines.append(f"| {' | '.join([*cells, str(len(lost)), '**missed**' if contest.missed() else verdict])} |")
        notes += [
            f"- {name} loses at {pair.shape}: {pair.ratio:.2f}×, {1e6 * pair.ours_s:.1f} µs against"
            f" {1e6 * pair.peer_s:.1f} µs for {pair.peer}"
            for pair in lost
        ]
        notes += [f"- {name}: {contest.timed_again} lost at first, and timed again"] if contest.timed_again else []
        notes += [f"- {name}: {note}" for note in (*contest.faults, *dict.fromkeys(contest.warnings))]
        notes += [
            f"- {name}: {contest.left_out.count(reason)} left out; {reason}"
            for reason in dict.fromkeys(contest.left_out)
        ]
    return [*lines, "", *notes] if notes else lines


def at_least(kind: Callable[[str], float], least: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) < 1e15:
            raise argparse.ArgumentTypeError(f"{text} is out of range; give from {least:g} to 15 digits")
        return kind(text)

    return number


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("algorithms", nargs="*", metavar="ALGORITHM", help=f"by default all: {', '.join(ALGORITHMS)}")
    add("--seed", type=at_least(int, 0), default=random.randrange(10**6), help="by default a new one")
    add("--shapes", type=at_least(int, 1), default=60, help="for each algorithm (60)")
    add("--rounds", type=at_least(int, 1), default=5, help="of each case (5)")
    add("--bytes", type=at_least(float, 1e5), default=1e9, help="the most data in a shape (1e9)")
    add(
        "--budget",
        type=at_least(float, 1),
        default=math.inf,
        metavar="SECONDS",
        help="stop then, and score what ran",
    )
    add("--only", choices=["openmp", "cuda"], help="one back end")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="goes to `speedlab run`: threads=1")
    add("--out", type=Path, default=Path("reports/shapes"), help="for the runs and shapes.md (reports/shapes)")
    add("--speedlab", default="build/bin/speedlab", help="the program")
    add("--dry-run", action="store_true", help="list the shapes, and run nothing")
    options = parser.parse_intermixed_args()
    for name in options.algorithms:
        if name not in ALGORITHMS:
            parser.error(f"{name} is no algorithm with a peer; those are {', '.join(ALGORITHMS)}")
    drawn = {"size", "sizes", *(key for algorithm in ALGORITHMS.values() for key in algorithm.choices)}
    for setting in options.set:
        key, _, value = setting.partition("=")
        if key.strip().lower() == "rounds":
            parser.error(f"--set {setting}: give --rounds")
        if key.strip().lower() in drawn or "," in value or ":" in value:
            parser.error(f"--set {setting}: give one value, of a key that is not drawn")
    if not options.dry_run and not shutil.which(options.speedlab):
        parser.error(f"there is no program {options.speedlab}; run make, or give --speedlab")
    return options


def main() -> int:
    options = read_options()
    shapes = {
        name: draw(name, options.seed, options.shapes, options.bytes) for name in options.algorithms or ALGORITHMS
    }
    if options.dry_run:
        print("\n".join(f"{name} {shape}" for name, drawn in shapes.items() for shape in drawn))
        return 0
    end, load, contests = time.monotonic() + options.budget, os.getloadavg()[0], contests_of(options)
    batch = BATCH if math.isfinite(options.budget) else options.shapes
    for first in range(0, options.shapes, batch):
        for contest in contests:
            if time.monotonic() < end:
                drawn = shapes[contest.algorithm][first : first + batch]
                measure(contest, drawn, options.rounds, str(first + 1), options, end)
    for contest in contests:
        if contest.lost() and time.monotonic() < end:
            again, lost = Contest(contest.algorithm, contest.backend), [pair.shape for pair in contest.lost()]
            measure(again, lost, options.rounds + MORE_ROUNDS, "again", options, end)
            contest.revise(again)
    heading = f"Seed {options.seed}, up to {options.bytes:g} bytes; the load was {load:.1f} before and"
    heading += f" {os.getloadavg()[0]:.1f} after.{' The budget ran out.' if time.monotonic() >= end else ''}"
    text = "\n".join([heading, "", *summary(contests)])
    print(text)
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "shapes.md").write_text(text + "\n", encoding="utf-8")
    return int(any(contest.missed() for contest in contests) or not any(contest.pairs for contest in contests))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"shapes.py: {error}")
