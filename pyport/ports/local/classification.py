"""Naive Bayes, fitted anew for each query under its kernel weights."""

from collections.abc import Callable, Iterator

import numpy as np

from pyport.ports.arguments import Floats, Indices
from pyport.ports.arithmetic import blocks
from pyport.ports.bayes.gaussian_classes import class_stds, log_posteriors, moments, variance_floors
from pyport.ports.local.kernels import KernelWeights

# A variance taken as E[x^2] - E[x]^2 is trusted if it is at least this share of E[x^2], so that
# it keeps 12 digits, and if the weights under it are nowhere near underflow.
_MIN_VARIANCE_SHARE = 1e-3
_MIN_TOTAL_WEIGHT = 1e-250

# The log-weights of the queries at some positions, a block at a time.
_LogWeightBlocks = Callable[[Indices], Iterator[tuple[slice, Floats]]]


class LocalNaiveBayes:
    def __init__(self, x: Floats, codes: Indices) -> None:
        order = np.argsort(codes, kind="stable")
        self.x, self.codes = x[order], codes[order]
        self.floors = variance_floors(x)
        self.sizes = np.bincount(codes)
        ends = np.cumsum(self.sizes)
        self.members = [slice(end - size, end) for size, end in zip(self.sizes, ends, strict=True)]
        self.centres = np.array([self.x[rows].mean(axis=0) for rows in self.members])
        centred = self.x - self.centres[self.codes]
        self.powers = np.column_stack([np.ones(len(x)), centred, centred**2])

    def log_posteriors(self, points: Floats | None, widths: Floats) -> Floats:
        """At each point or, without points, at each row of `self.x` from the other rows."""
        queries = self.x if points is None else points
        kernel = KernelWeights(self.x, widths)

        def log_weights_of(positions: Indices) -> Iterator[tuple[slice, Floats]]:
            for block in blocks(len(positions), len(self.x)):
                left_out = positions[block] if points is None else None
                yield block, kernel.log_weights(queries[positions[block]], left_out)

        result = np.empty((len(queries), len(self.members)))
        for group in blocks(len(queries), self.centres.size):
            log_priors, means, squares = self._class_moments(
                np.arange(group.start, group.stop), log_weights_of
            )
            sizes = self.sizes[:, None, None]
            if points is None:
                sizes = sizes - (np.arange(len(sizes))[:, None, None] == self.codes[group])
            stds = class_stds(squares, sizes, self.floors)
            result[group] = log_posteriors(queries[group].T, log_priors, means, stds)
        return result

    def brier_score(self, widths: Floats) -> float:
        """The mean squared error of the probabilities of each row, predicted from the others."""
        errors = np.exp(self.log_posteriors(None, widths))
        errors[np.arange(len(errors)), self.codes] -= 1
        return float(np.vecdot(errors, errors).mean())

    def _class_moments(
        self, positions: Indices, log_weights_of: _LogWeightBlocks
    ) -> tuple[Floats, Floats, Floats]:
        """Each class's log total weight, means and mean squares, for the queries at `positions`."""
        sums = np.empty((len(self.members), self.powers.shape[1], len(positions)))
        for block, logs in log_weights_of(positions):
            weights = np.exp(logs, out=logs)
            for k, rows in enumerate(self.members):
                sums[k, :, block] = (weights[:, rows] @ self.powers[rows]).T
        with np.errstate(divide="ignore", invalid="ignore"):
            log_totals = np.log(sums[:, 0])
            shifts, raw = np.split(sums[:, 1:] / sums[:, :1], 2, axis=1)
        means, squares = self.centres[:, :, None] + shifts, raw - shifts**2

        accurate = (sums[:, :1] > _MIN_TOTAL_WEIGHT) & (squares >= _MIN_VARIANCE_SHARE * raw)
        again = np.flatnonzero(~accurate.all(axis=(0, 1)))
        for block, logs in log_weights_of(positions[again]):
            for k, rows in enumerate(self.members):
                two_pass = _two_pass_moments(self.x[rows].T, logs[:, rows])
                for whole, part in zip((log_totals, means, squares), two_pass, strict=True):
                    whole[k][..., again[block]] = part
        return log_totals, means, squares


def _two_pass_moments(features: Floats, logs: Floats) -> tuple[Floats, Floats, Floats]:
    """In two passes, with weights relative to the class's own nearest row."""
    highest = logs.max(axis=1)
    absent = np.isinf(highest)
    weights = np.exp(logs - np.where(absent, 0, highest)[:, None])
    weights[absent] = 1  # any moments will do beside a prior of 0
    return highest + np.log(weights.sum(axis=1)), *moments(features, weights)
