"""The numpy programs that `boardless odds` is timed against. Prints the seconds that one job takes."""

import sys
import time
from math import comb

import numpy as np
from numpy.typing import NDArray


def numpy_sampled(runs: int) -> None:
    """12 v 10 infantry to the end, every die rolled."""
    rng = np.random.default_rng(0)

    def kills(x: NDArray[np.int16]) -> NDArray[np.int16]:
        hit, unsaved = (rng.integers(1, 7, (x.max(), x.size), dtype=np.uint8) >= 4 for _ in "hs")
        rolled = np.arange(x.max(), dtype=np.int16)[:, None] < x
        fallen: NDArray[np.int16] = (hit & unsaved & rolled).sum(0, dtype=np.int16)
        return fallen

    for _ in range(runs // 100_000):
        a, b = np.full(100_000, 12, np.int16), np.full(100_000, 10, np.int16)
        while a.size:
            a, b = a - kills(b), b - kills(a)
            a, b = a[(a > 0) & (b > 0)], b[(a > 0) & (b > 0)]


def numpy_exact(n: int) -> float:
    """The chance that n infantry destroy n infantry and survive."""
    kills = [np.array([comb(m, k) * 0.25**k * 0.75 ** (m - k) for k in range(m + 1)]) for m in range(n + 1)]
    mass = np.zeros((n + 1, n + 1))
    mass[n, n] = 1
    for a in range(n, 0, -1):
        for b in range(n, 0, -1):
            la, lb = (p if len(p) <= m + 1 else np.append(p[:m], p[m:].sum()) for p, m in ((kills[b], a), (kills[a], b)))
            spread = mass[a, b] / (1 - la[0] * lb[0]) * np.outer(la[::-1], lb[::-1])
            mass[a + 1 - len(la) : a + 1, b + 1 - len(lb) : b + 1] += spread
            mass[a, b] = 0
    return float(mass[1:, 0].sum())


if __name__ == "__main__":
    job, size = {"exact": numpy_exact, "sampled": numpy_sampled}[sys.argv[1]], int(sys.argv[2])
    start = time.perf_counter()
    job(size)
    print(time.perf_counter() - start)
