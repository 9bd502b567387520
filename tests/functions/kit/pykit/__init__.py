import os
from pathlib import Path

import numpy as np
import pandas as pd


def trim_mean(values, na_rm=False):
    return np.nanmean(values) if na_rm else np.mean(values)


def total(x):
    return x.sum()


def growth(series):
    return series.diff().iloc[1:]


def per_level(x, g):
    return g.value_counts(sort=False)


def column_spread(m):
    return m.max(skipna=False) - m.min(skipna=False)


def shout(s: list[str]):
    return [text and text.upper() for text in s]


def annualise(x, period="monthly"):
    return x.mean() * {"monthly": 12, "daily": 252}[period]


def gain(x, share):
    return x.max() * share


def centred(x):
    return (x - (x / len(x)).sum()).sum() + 0 * x


def tidy_up(x):
    return x * 2


def add_all(*values):
    return sum(values)


def only_in_tinytest(x):
    return x + 1


only_in_plain_test = only_in_vignette = after_a_failure = only_in_tinytest


class LineFit:
    def __init__(self, x, y):
        self.slope_ = (x * y).sum() / (x * x).sum()

    def predict(self, at):
        return self.slope_ * at


def width(x):
    return np.ptp(x)


def above_thirty(x):
    return x.mean()


def on_the_edge(score):
    return np.where(np.isnan(score), np.nan, score > 72.5)


def counts_gaps(x):
    return np.nansum(x) / len(x)


def sorts_in_place(x):
    x.sort()
    return x[0]


def too_lenient(x):
    return x


def rounds_halves(x):
    return np.floor(x + 0.5)


def crashes(x):
    os._exit(3)


def nearly(x):
    return x * 0.3333


def with_option(x):
    return x.sum()


def noisy(n):
    return np.random.default_rng().normal(size=n)


def by_option(x):
    return x


def never_run(x):
    return x * 4


def not_yet(x):
    raise NotImplementedError


def log_average(values):
    return np.exp(np.log(values).mean())


def write_note(path):
    Path(path).write_text("Python was here")
    return 1


def by_code(data: pd.DataFrame, code):
    return data.eval(code)


def takes_function(f):
    return f(2)
