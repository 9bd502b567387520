import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

from pyport import RRandom

air = pd.read_csv("air.csv")
n_rows = len(air)
n_missing = air.isna().sum()
months = ["May", "Jun", "Jul", "Aug", "Sep"]
air["Month"] = pd.Categorical.from_codes(air["Month"] - 5, months)
air["temp_c"] = (air["Temp"] - 32) * 5 / 9

mean_ozone = air["Ozone"].mean()
sd_ozone = air["Ozone"].std()
quartiles = air["Ozone"].quantile([0.25, 0.5, 0.75])
complete = air.dropna()
n_complete = len(complete)

monthly = complete.groupby("Month", observed=True)[["Ozone", "Wind"]].mean()
days = complete["Month"].value_counts()
correlations = complete[["Ozone", "Solar.R", "Wind", "Temp"]].corr()

fit = smf.ols("np.log(Ozone) ~ Wind + temp_c + I(Wind**2) + Month", air).fit()
coefs = fit.params
intervals = fit.conf_int()
r_squared = fit.rsquared
residual_sum = fit.resid.sum()
forecast = fit.predict(pd.DataFrame({"Wind": [5, 12], "temp_c": [30, 18], "Month": ["Jul", "May"]}))

hot = complete.loc[complete["Temp"] > 85, "Ozone"]
mild = complete.loc[complete["Temp"] <= 85, "Ozone"]
test = stats.ttest_ind(hot, mild, equal_var=False)

rng = RRandom(2024)
n_boot = 200
medians = np.empty(n_boot)
for b in range(n_boot):
    resample = rng.sample(complete["Ozone"].to_numpy(), replace=True)
    medians[b] = np.median(resample)
boot_se = medians.std(ddof=1)
boot_interval = np.quantile(medians, [0.025, 0.975])

print(fit.summary())
