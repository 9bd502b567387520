from scipy import stats
median_wait = stats.expon.ppf(0.5, scale=1 / 4)
