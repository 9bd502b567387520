x <- 1:10
y <- c(1, 4, 6, 2, 3, 5, 6, 7, 1, 6)
w <- c(1, 0, 4, 3, 5, 2, 6, 4, 2, 6)
se <- sqrt(diag(vcov(lm(y ~ x, weights = w))))
