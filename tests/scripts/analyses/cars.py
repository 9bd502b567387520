import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import spatial, stats

cars = pd.read_csv("cars.csv", index_col=0)
cars["power"] = cars["hp"] / cars["wt"]
cars["gearbox"] = pd.Categorical.from_codes(cars["am"], ["automatic", "manual"])

heaviest = cars["wt"].idxmax()
top = cars.nlargest(5, "power")[["hp", "wt", "power"]]
by_cyl = cars.groupby(["cyl", "gearbox"], observed=True)[["mpg"]].mean()
counts = pd.crosstab(cars["cyl"], cars["gearbox"])
shares = counts.div(counts.sum(axis=1), axis=0)
independence = stats.chi2_contingency(counts)

economy = smf.ols("mpg ~ wt * gearbox + C(cyl)", cars).fit()
effects = economy.params
p_values = economy.pvalues
leverage = economy.get_influence().hat_matrix_diag

logistic = smf.glm("am ~ wt + hp", cars, family=sm.families.Binomial()).fit()
odds = np.exp(logistic.params)
chance = logistic.fittedvalues
accuracy = ((chance > 0.5) == cars["am"]).mean()
model_deviance = logistic.deviance
carbs = smf.glm("carb ~ hp + gearbox", cars, family=sm.families.Poisson()).fit()

measures = ["mpg", "disp", "hp", "wt", "qsec"]
standard = (cars[measures] - cars[measures].mean()) / cars[measures].std()
centres = standard.mean()
pca = np.linalg.svd(standard, full_matrices=False)
variances = pca.S**2 / (len(cars) - 1)
explained = variances.cumsum() / variances.sum()
n_components = np.argmax(explained > 0.9) + 1

# The second component is turned over on purpose: its sign is arbitrary.
loadings = pca.Vh[:2].T * np.sign(pca.Vh[:2, 0]) * [1, -1]
scores = standard.to_numpy() @ loadings

distances = spatial.distance_matrix(standard[:4], standard[:4])
nearest = distances[np.triu_indices(4, 1)].min()
