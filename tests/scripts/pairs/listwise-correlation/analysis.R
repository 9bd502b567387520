d <- data.frame(a = c(1, 2, NA, 4, 5, 7), b = c(2, 1, 4, NA, 9, 8), c = c(3, 6, 2, 8, 1, 5))
r <- cor(d, use = "complete.obs")
