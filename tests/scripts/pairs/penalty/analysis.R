x <- c(0.5, 1.1, 1.9, 2.4, 3.0, 3.8, 4.1, 5.2)
y <- c(0, 0, 1, 0, 0, 1, 1, 1)
b <- unname(coef(glm(y ~ x, family = binomial)))
