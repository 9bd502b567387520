d <- data.frame(x = 1:8, y = c(1.2, 4.4, 6.1, 2.9, 3.3, 5.8, 6.6, 7.1), w = c(1, 0, 4, 0, 5, 2, 6, 4))
fit <- lm(y ~ x, d, weights = w)
