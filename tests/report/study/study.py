import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

visits = pd.read_csv("visits.csv")
limits = [118.25, 141.75]
average = visits["level"].mean()
spread = np.std(visits["level"].to_numpy())
scores = (visits["level"] - average) / spread
centred = sum(visits["level"] - average) / len(visits)
middle = visits["dose"].quantile(0.3)
adults = visits[(visits["clinic"] != visits["clinic"].max()) & (visits["age"] < 78)]
clinics = adults.groupby("clinic", as_index=False).agg(
    level=("level", "median"), oldest=("age", "max")
)
fit = smf.ols("level ~ age + dose", visits).fit()
high = smf.logit("I(1 * (level > 125)) ~ dose", visits).fit(disp=False)
print(visits["code"][0], "has", visits["level"][0])
print("Correlation:", visits["age"].corr(visits["level"]))
