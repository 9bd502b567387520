d <- data.frame(arm = rep(c("a", "b"), each = 4), y = c(1.2, 1.9, 1.4, 1.6, 3.8, 1.1, 5.2, 2.9))
test <- t.test(y ~ arm, d)
