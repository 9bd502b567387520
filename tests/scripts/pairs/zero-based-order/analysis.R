x <- c(3.3, 1.2, 8.8, 5.1)
ranking <- order(x)
