median.wait <- qexp(0.5, rate = 1 / 4)
