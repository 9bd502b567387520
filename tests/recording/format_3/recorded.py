import datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from pyport import RCrash, RError, RWarning, assert_parity


def test_every_kind_of_reply(r):
    sent = {
        "doubles": np.array([0.1, np.nan, np.inf, -0.0]),
        "packed": np.arange(500) / 7,
        "frame": pd.DataFrame({"s": ["ğ", None], "n": pd.array([1, None]), "b": [True, False]}),
        "others": [1j, b"\xff", datetime.date(2024, 2, 29), pd.Categorical(["a"]), None],
    }
    assert_parity(sent, r.call("identity", sent), exact=True, strict_na=True)
    test = r.call("binom.test", 0, 3)
    assert_parity(SimpleNamespace(statistic=0.0, pvalue=0.25), test)
    assert test["alternative"] == "two.sided"
    r.source("script.R")
    with pytest.warns(RWarning, match="NaNs"):
        r.call("sqrt", -1.0)
    with pytest.raises(RError, match="no luck"):
        r.eval("stop('no luck')")
    with pytest.raises(RCrash):
        r.eval("quit()")
