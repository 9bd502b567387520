def slope(formula, data):
    y, x = formula.split(" ~ ")
    data = data.dropna()
    return data[x].cov(data[y]) / data[x].var() if data[x].nunique() > 1 else float("nan")
