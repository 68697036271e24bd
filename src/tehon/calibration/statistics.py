"""95% intervals for rates. Cases from one document are alike, so whole documents are resampled."""

from collections import defaultdict
from collections.abc import Iterable
from math import hypot, sqrt
from random import Random
from statistics import NormalDist, quantiles

from msgspec import Struct

RESAMPLES = 2000
_Z = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    value: float
    low: float
    high: float
    cases: int
    documents: int


def rate(cases: Iterable[tuple[str, bool]]) -> Estimate | None:
    """The share of hits among (document, hit) cases; None without cases.

    Few or all-equal documents make a bootstrap overconfident, so the interval is never narrower than
    Wilson's on the number of documents.
    """
    estimate = _bootstrap(cases)
    return estimate and _widened(estimate, *_wilson(estimate.value, estimate.documents))


def difference(cases: Iterable[tuple[str, bool, bool]]) -> Estimate | None:
    """The first arm's rate minus the second's, from (document, first hit, second hit) cases.

    The floor on its width joins the Wilson intervals of the shares that only one arm hit.
    """
    shifts = [(document, first - second) for document, first, second in cases]
    estimate = _bootstrap(shifts)
    if estimate is None:
        return None
    won, lost = (sum(shift == sign for _, shift in shifts) / len(shifts) for sign in (1, -1))
    (won_low, won_high), (lost_low, lost_high) = (_wilson(p, estimate.documents) for p in (won, lost))
    low = estimate.value - hypot(won - won_low, lost_high - lost)
    high = estimate.value + hypot(won_high - won, lost - lost_low)
    return _widened(estimate, max(low, -1.0), min(high, 1.0))


def _bootstrap(cases: Iterable[tuple[str, int]]) -> Estimate | None:
    values = defaultdict(list)
    for document, value in cases:
        values[document].append(value)
    totals = [(sum(values[name]), len(values[name])) for name in sorted(values)]
    if not totals:
        return None
    rng = Random(0)  # The same cases give the same interval.
    means = [_mean(rng.choices(totals, k=len(totals))) for _ in range(RESAMPLES)]
    low, *_, high = quantiles(means, n=40, method="inclusive")
    return Estimate(_mean(totals), low, high, sum(count for _, count in totals), len(totals))


def _mean(totals: list[tuple[int, int]]) -> float:
    sums, counts = zip(*totals, strict=True)
    return float(sum(sums) / sum(counts))


def _wilson(share: float, count: int) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * count)
    margin = _Z * sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    return max((centre - margin) / scale, 0.0), min((centre + margin) / scale, 1.0)


def _widened(estimate: Estimate, low: float, high: float) -> Estimate:
    low, high = min(estimate.low, low), max(estimate.high, high)
    return Estimate(estimate.value, low, high, estimate.cases, estimate.documents)
