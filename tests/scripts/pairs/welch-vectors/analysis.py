from scipy import stats
a = [5.1, 4.9, 6.2, 5.8, 6.0, 5.5]
b = [7.9, 4.2, 9.1, 6.6, 10.3, 8.8, 5.0, 7.4]
p_value = stats.ttest_ind(a, b).pvalue
significant = p_value < 0.05
