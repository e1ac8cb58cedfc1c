"""The 81 predictors in Numba.

It is written for speed: one call for a whole batch, closed forms over the gaps between bids in loops that LLVM can
vectorise, scratch that is allocated once, and a quickselect without branches. Above KEPT subgroups it does not store
them, but brackets each median from a sample and collects only what falls inside.
"""

import math
import random
from collections.abc import Callable
from typing import cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Nine = tuple[float, float, float, float, float, float, float, float, float]

CV, KURTO, SPD, DIFFP, RD, RDNOR, RDALT, SKEW, KS = range(9)
KEPT = 20_000
BLOCK = 512
ROOT3 = math.sqrt(3)


def jit[F: Callable[..., object]](function: F) -> F:
    fastmath = {"reassoc", "contract", "arcp", "nsz"}  # NaN must still be honoured
    return cast(F, numba.njit(cache=True, error_model="numpy", fastmath=fastmath, forceinline=True)(function))


@jit
def of_three(a: float, b: float, c: float) -> Nine:
    g1, g2, width = b - a, c - b, c - a
    sd = math.sqrt((width * width - g1 * g2) / 3)
    inverse = 1 / sd if width > 0 else math.nan
    ratio = g1 / g2 if g2 > 0 else math.nan
    skew = (g1 + width) * (g2 + width) * (g2 - g1) / 6 * inverse * inverse * inverse
    ks = max(b * inverse - 0.5, c * inverse - 0.75)
    return 3 * sd / (a + b + c), 0.0, width / a, g1 / a, ratio * math.sqrt(2), 2 * g1 / width, ratio, skew, ks


@jit
def of_four(a: float, b: float, c: float, d: float) -> Nine:
    """What depends only on b, c and d is hoisted out of the caller's loop over a."""
    g1, g3, losers, width = b - a, d - c, d - b, d - a
    per_losers = 2 / losers if losers > 0 else math.nan
    per_loser_sd = 1 / math.sqrt((losers * losers - (c - b) * g3) / 3) if losers > 0 else math.nan
    p, q, r = c - a + losers, g1 + g3, g3 - g1
    root = math.sqrt(p * p + q * q + r * r)
    inverse = 1 / root if width > 0 else math.nan
    p, q, r, per_sd = p * inverse, q * inverse, r * inverse, 2 * ROOT3 * inverse
    kurto = 30 * (p * p * q * q + (p * p + q * q) * r * r) - 6
    ks = max(b * per_sd - 0.4, c * per_sd - 0.6, d * per_sd - 0.8)
    cv, per_a, skew = 2 / ROOT3 * root / (a + b + c + d), 1 / a, 6 * ROOT3 * p * q * r
    return cv, kurto, width * per_a, g1 * per_a, g1 * per_loser_sd, 3 * g1 / width, g1 * per_losers, skew, ks


@jit
def store(values: Floats, at: int, screens: Nine) -> None:
    i = np.uint64(at)  # unsigned, so that Numba adds no check for a negative index
    values[0, i], values[1, i], values[2, i], values[3, i], values[4, i] = screens[:5]
    values[5, i], values[6, i], values[7, i], values[8, i] = screens[5:]


@jit
def partition(x: Floats, start: int, stop: int, pivot: float) -> int:
    j = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(stop)):
        value = x[i]
        x[i] = x[j]
        x[j] = value
        j += np.uint64(value < pivot)
    return int(np.int64(j))


@jit
def select(x: Floats, n: int, k: int) -> float:
    """The value of rank k in x[:n]. No value before it is then greater."""
    start, stop = 0, n
    while stop - start > 1:
        a, b, c = x[start], x[(start + stop) // 2], x[stop - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        j = partition(x, start, stop, pivot)
        if j == start:  # the pivot is the least: set its ties apart
            j = partition(x, start, stop, np.nextafter(pivot, math.inf))
            if k < j:
                return float(pivot)
        if k < j:
            stop = j
        else:
            start = j
    return float(x[k])


@jit
def median(x: Floats, n: int, below: int, total: int) -> float:
    """The median of total values, of which x[:n] holds a run that starts at rank below."""
    k = total // 2 - below
    upper = select(x, n, k)
    if total % 2:
        return upper
    lower = x[0]
    for i in range(1, k):
        lower = max(lower, x[i])
    return float(lower + upper) / 2


@jit
def sift(values: Floats, m: int, kept: Floats, state: Floats) -> None:
    """Add m subgroups to each screen's count, sum, least and greatest, and keep the values inside its bracket."""
    for s in range(9):
        count, total, least, greatest = 0, 0.0, state[s, 2], state[s, 3]
        low, high, below, n = state[s, 4], state[s, 5], 0, np.uint64(state[s, 7])
        if low > high:
            continue
        for i in range(m):
            x = values[s, i]
            count += x == x
            total += x if x == x else 0.0
            below += x < low
        for i in range(m):
            x = values[s, i]
            least = x if x < least else least
            greatest = x if x > greatest else greatest
            kept[s, n] = x
            n += np.uint64((x >= low) & (x <= high))
        state[s, 0] += count
        state[s, 1] += total
        state[s, 6] += below
        state[s, 2], state[s, 3], state[s, 7] = least, greatest, n
        if n + 2 * BLOCK > kept.shape[1]:
            raise ValueError("a bracket overflowed")


@jit
def sample_size(m: int) -> int:
    return int(math.pow(m, 2 / 3))


@jit
def bracket(b: Floats, size: int, m: int, kept: Floats, state: Floats) -> None:
    k, n = sample_size(m), len(b)
    drawn = 0
    while drawn < k:
        g, h, i, j = int(random.random() * n), int(random.random() * n), int(random.random() * n), n
        if size == 4:
            j = int(random.random() * n)
        g, h, i, j = min(g, h), max(g, h), min(i, j), max(i, j)
        g, i, h, j = min(g, i), max(g, i), min(h, j), max(h, j)
        h, i = min(h, i), max(h, i)
        if g < h < i < j:
            store(kept, drawn, of_three(b[g], b[h], b[i]) if size == 3 else of_four(b[g], b[h], b[i], b[j]))
            drawn += 1
    for s in range(9):
        defined, reach = partition(kept[s], 0, k, math.inf), int(2.5 * math.sqrt(k))
        if state[s, 4] <= state[s, 5] and defined > 2 * reach + 2:
            state[s, 5] = select(kept[s], defined, defined // 2 + reach)
            state[s, 4] = select(kept[s], defined // 2 + reach, defined // 2 - reach)


@jit
def subgroups(b: Floats, size: int, values: Floats, kept: Floats, state: Floats, out: Floats) -> None:
    n = len(b)
    m = n * (n - 1) * (n - 2) // 6 if size == 3 else n * (n - 1) * (n - 2) * (n - 3) // 24
    for s in range(9):
        state[s, 0], state[s, 1], state[s, 2], state[s, 3] = 0, 0, math.inf, -math.inf
        state[s, 4], state[s, 5], state[s, 6], state[s, 7] = -math.inf, math.inf, 0, 0
    if size == 3:  # no KURTO, and RD is a multiple of RDALT
        state[KURTO, 4], state[KURTO, 5], state[RD, 4], state[RD, 5] = 1, 0, 1, 0
    if m > KEPT:
        bracket(b, size, m, kept, state)

    filled = 0
    for j in range(1, n - 1):
        for k in range(j + 1, n):
            for last in range(k + 1, n) if size == 4 else range(k, k + 1):
                second, third, fourth = b[j], b[k], b[last]
                if size == 3:
                    for i in range(j):
                        store(values, filled + i, of_three(b[i], second, third))
                else:
                    for i in range(j):
                        store(values, filled + i, of_four(b[i], second, third, fourth))
                filled += j
                if filled >= BLOCK:
                    sift(values, filled, kept, state)
                    filled = 0
    sift(values, filled, kept, state)

    for s in range(9):
        count, below, inside = int(state[s, 0]), int(state[s, 6]), int(state[s, 7])
        if count:
            if not below <= (count - 1) // 2 <= count // 2 < below + inside:
                raise ValueError("a bracket missed its median")
            at = 41 + 4 * s if size == 4 else 9 + 4 * max(s - 1, 0)
            out[at], out[at + 1] = state[s, 1] / count, median(kept[s], inside, below, count)
            out[at + 2], out[at + 3] = state[s, 2], state[s, 3]
    if size == 3:
        for i in range(4):
            out[21 + i] = math.sqrt(2) * out[29 + i]


@jit
def moments(b: Floats, start: int) -> tuple[float, float, float, float]:
    n, excess, squares, cubes, fourths = len(b) - start, 0.0, 0.0, 0.0, 0.0
    for i in range(start, len(b)):
        excess += (b[i] - b[start]) / n
    for i in range(start, len(b)):
        d = b[i] - b[start] - excess
        squares, cubes, fourths = squares + d * d, cubes + d * d * d, fourths + d * d * d * d
    return b[start] + excess, math.sqrt(squares / (n - 1)), cubes, fourths


@jit
def whole(b: Floats, out: Floats) -> None:
    n, gap, width, losers = len(b), b[1] - b[0], b[-1] - b[0], b[-1] - b[1]
    mean, sd, cubes, fourths = moments(b, 0)
    out[CV], out[SPD], out[DIFFP] = sd / mean, width / b[0], gap / b[0]
    out[77], out[78], out[79], out[80] = mean, sd, gap, n
    if losers > 0:
        out[RD], out[RDALT] = gap / moments(b, 1)[1], gap / losers * (n - 2)
    if width > 0:
        out[KS] = 0
        if n > 2:
            out[RDNOR], out[SKEW] = gap / width * (n - 1), n / ((n - 1) * (n - 2)) * cubes / sd**3
        if n > 3:
            out[KURTO] = (n * (n + 1) / (n - 1) * fourths / sd**4 - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))
        for i in range(n):
            out[KS] = max(out[KS], abs(b[i] / sd - (i + 1) / (n + 1)))


@jit
def sort_into(b: Floats, amounts: Floats) -> None:
    for i in range(len(b)):
        j = i
        while j and b[j - 1] > amounts[i]:
            b[j] = b[j - 1]
            j -= 1
        b[j] = amounts[i]


@jit
def predictors(tenders: Floats, kept: Floats, out: Floats) -> None:
    """Fill a row of out for each row of tenders. Kept is scratch: nine rows, each long enough for a bracket."""
    b, values, state = np.empty(tenders.shape[1]), np.empty((9, 2 * BLOCK + 8)), np.empty((9, 8))
    for t in range(len(tenders)):
        sort_into(b, tenders[t])
        row = out[t]
        row[:] = math.nan
        whole(b, row)
        for size in range(3, 5):
            subgroups(b, size, values, kept, state, row)
