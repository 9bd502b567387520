"""Naive Bayes, fitted anew for each query under its kernel weights."""

import numpy as np

from pyport.ports.arguments import Floats, Positions
from pyport.ports.arithmetic import blocks
from pyport.ports.gaussian_classes import class_stds, log_posteriors, moments, variance_floors
from pyport.ports.kernels import relative_log_weights

# A variance taken as E[x^2] - E[x]^2 is trusted if it is at least this share of E[x^2], so that
# it keeps 12 digits, and if the weights under it are nowhere near underflow.
_TRUSTED_SHARE = 1e-3
_TRUSTED_WEIGHT = 1e-250


class LocalNaiveBayes:
    def __init__(self, x: Floats, codes: Positions) -> None:
        order = np.argsort(codes, kind="stable")
        self.x, self.codes = x[order], codes[order]
        self.floors = variance_floors(x)
        ends = np.cumsum(np.bincount(codes))
        self.members = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self.centres = [self.x[rows].mean(axis=0) for rows in self.members]
        centred = self.x - np.array(self.centres)[self.codes]
        self.powers = np.column_stack([np.ones(len(x)), centred, centred**2])

    def log_posteriors(self, points: Floats | None, widths: Floats) -> Floats:
        """At each point or, without points, at each row of `self.x` from the other rows."""
        queries = self.x if points is None else points
        n_classes, n_features = len(self.members), self.x.shape[1]
        result = np.empty((len(queries), n_classes))
        for block in blocks(len(queries), max(len(self.x), n_classes * n_features)):
            left_out = np.arange(block.start, block.stop) if points is None else None
            logs = relative_log_weights(queries[block], self.x, widths, left_out)
            log_priors = np.empty((n_classes, len(logs)))
            means, stds = np.empty((2, n_classes, n_features, len(logs)))
            for k, rows in enumerate(self.members):
                log_priors[k], means[k], squares = self._summarise(k, logs[:, rows])
                size = rows.stop - rows.start - (0 if left_out is None else self.codes[block] == k)
                stds[k] = class_stds(squares, size, self.floors)
            result[block] = log_posteriors(queries[block].T, log_priors, means, stds)
        return result

    def brier_score(self, widths: Floats) -> float:
        """The mean squared error of the probabilities of each row, predicted from the others."""
        errors = np.exp(self.log_posteriors(None, widths))
        errors[np.arange(len(errors)), self.codes] -= 1
        return float(np.vecdot(errors, errors).mean())

    def _summarise(self, k: int, logs: Floats) -> tuple[Floats, Floats, Floats]:
        """Class k's log total weight, and its means and mean squares by feature and query."""
        rows = self.members[k]
        sums = (np.exp(logs) @ self.powers[rows]).T
        with np.errstate(divide="ignore", invalid="ignore"):
            log_weight = np.log(sums[0])
            shifts, raw = (sums[1:] / sums[0]).reshape(2, -1, len(logs))
        means, squares = self.centres[k][:, None] + shifts, raw - shifts**2
        trusted = (sums[0] > _TRUSTED_WEIGHT) & (squares >= _TRUSTED_SHARE * raw).all(axis=0)
        if not trusted.all():
            again = np.flatnonzero(~trusted)
            highest = logs[again].max(axis=1)
            weights = np.exp(logs[again] - np.where(np.isinf(highest), 0, highest)[:, None])
            weights[np.isinf(highest)] = 1  # any moments will do beside a prior of 0
            log_weight[again] = highest + np.log(weights.sum(axis=1))
            means[:, again], squares[:, again] = moments(self.x[rows].T, weights)
        return log_weight, means, squares
