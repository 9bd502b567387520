"""A port of the R package gauges. It has one mistake, and one function is still to come."""

import numpy as np
import pandas as pd
from scipy import stats

READINGS = {"monthly": 12, "daily": 365}


def exceedance(flow, share=0.95):
    return np.nanquantile(flow, 1 - share)


def mean_margin(flow: np.ndarray):
    flow = flow[~np.isnan(flow)]
    n = len(flow)
    if n < 2:
        return np.nan
    critical = stats.norm.ppf(0.95) if n > 30 else stats.t.ppf(0.975, n - 1)
    return critical * flow.std(ddof=1) / np.sqrt(n)


def annual_runoff(flow, period="monthly"):
    return np.nanmean(flow) * READINGS[period]


def season_means(flow: np.ndarray, season: pd.Series):
    return pd.Series(flow).groupby(season, observed=False).mean()


def richards_baker(flow: np.ndarray):
    return np.abs(np.diff(flow)).sum() / flow.sum()


class RatingCurve:
    def __init__(self, stage: np.ndarray, flow: np.ndarray):
        known = ~np.isnan(stage + flow)
        x, y = np.log(stage[known]), np.log(flow[known])
        # With one height, R's line has no slope, and goes through the mean.
        self.power, intercept = np.polyfit(x, y, 1) if np.ptp(x) else (np.nan, y.mean())
        self.factor = np.exp(intercept)

    def predict(self, stage: np.ndarray):
        return self.factor * stage**self.power
