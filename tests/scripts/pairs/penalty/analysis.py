import numpy as np
from sklearn.linear_model import LogisticRegression
x = np.array([0.5, 1.1, 1.9, 2.4, 3.0, 3.8, 4.1, 5.2])
y = np.array([0, 0, 1, 0, 0, 1, 1, 1])
model = LogisticRegression()
model.fit(x[:, None], y)
b = np.r_[model.intercept_, model.coef_[0]]
