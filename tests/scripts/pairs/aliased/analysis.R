d <- data.frame(m = c(1, 2, 3, 5, 8), y = c(2.1, 3.9, 6.3, 9.8, 16.4))
d$cm <- 100 * d$m
b <- coef(lm(y ~ m + cm, d))
