"""The seeded draw of shapes for shapes.py: which algorithms have peers, and what a case of each may be."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

PRECISIONS = {"precision": ("f32", "f64")}


@dataclass(frozen=True)
class Shape:
    size: str
    params: Mapping[str, str]

    def __str__(self) -> str:
        return " ".join([self.size, *self.params.values()])


@dataclass(frozen=True)
class Algorithm:
    # By the back end of the tuned variant.
    peers: Mapping[str, Sequence[str]]
    sides: int
    # Roughly, from the bytes of a real number and the sides.
    data_bytes: Callable[..., float]
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Of peers on the CPU, from the top of the checkout.
    sources: Sequence[str] = ()
    # Whether the peer takes these sides.
    suits_peer: Callable[..., bool] = lambda *_: True


BLAS = {"openmp": ["openmp/blas"], "cuda": ["cuda/cublas"]}
NPP = {"cuda": ["cuda/npp"]}
CUB = {"cuda": ["cuda/cub"]}
# Where no library is at hand, the peers are the plain loops.
LOOPS = {"openmp": ["serial/naive", "openmp/naive"]}

ALGORITHMS = {
    "matmul": Algorithm(
        BLAS,
        3,
        lambda real, m, n, k: real * (m * k + k * n + m * n),
        {**PRECISIONS, "values": ("signed", "positive", "scaled", "scattered", "opposed")},
    ),
    "matvec": Algorithm(
        {**BLAS, "cuda": ["cuda/cublas", "cuda/cub"]}, 2, lambda real, n, m: real * (m * n + m + n), PRECISIONS
    ),
    "matadd": Algorithm(BLAS, 2, lambda real, n, m: 3 * real * m * n, PRECISIONS),
    "saxpy": Algorithm(BLAS, 1, lambda real, n: 2 * real * n, PRECISIONS),
    "sort": Algorithm(
        {"openmp": ["serial/numpy"], **CUB},
        1,
        lambda _, n: 8 * n,
        {"bits": ("32", "32", "32", "24", "16", "8", "2")},
        ["experiments/speed/numpy_sort.py"],
    ),
    "scan": Algorithm({**LOOPS, **CUB}, 1, lambda _, n: 12 * n),
    "spmv": Algorithm(
        {**LOOPS, "cuda": ["cuda/cusparse", "cuda/alg2"]},
        1,
        lambda real, n: 27 * (real + 4) * n,
        {**PRECISIONS, "pattern": ("grid5", "grid27", "blocks", "random", "power_law", "long_rows")},
    ),
    "sumsq": Algorithm(CUB, 1, lambda _, n: 4 * n),
    "histogram": Algorithm(
        CUB, 1, lambda _, n: 4 * n, {"values": ("even", "skewed", "flat"), "channels": ("1", "1", "3", "4")}
    ),
    "pi": Algorithm({"cuda": ["cuda/curand"]}, 1, lambda _, n: 8 * n),
    "grey": Algorithm(NPP, 2, lambda _, width, height: 5 * width * height),
    "median": Algorithm(NPP, 2, lambda _, width, height: 2 * width * height),
    "distance": Algorithm(
        NPP,
        2,
        lambda _, width, height: 5 * width * height,
        suits_peer=lambda width, height: 64 <= height <= width <= 32767,
    ),
    "bicgstab": Algorithm({"cuda": ["cuda/resident"]}, 1, lambda _, n: 8 * n * n, {"storage": ("dense", "csr")}),
}


def draw(name: str, seed: int, count: int, most_bytes: float) -> list[Shape]:
    """Each side is log-uniform, and a shape that is too large, or not for the peer, is drawn again.

    More shapes begin with the same. Only `random()` is used, which Python keeps the same from version to version.
    """
    algorithm, uniform = ALGORITHMS[name], random.Random(f"{name} {seed}").random
    shapes: list[Shape] = []
    while len(shapes) < count:
        params = {key: values[int(uniform() * len(values))] for key, values in algorithm.choices.items()}
        sides = [int(math.exp(uniform() * math.log(most_bytes))) for _ in range(algorithm.sides)]
        real = 8 if params.get("precision") == "f64" else 4
        if algorithm.data_bytes(real, *sides) <= most_bytes and algorithm.suits_peer(*sides):
            shapes.append(Shape("x".join(map(str, sides)), params))
    return shapes
