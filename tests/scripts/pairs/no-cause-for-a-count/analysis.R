x <- c(1, 5, 5.5, 7, 9)
n.high <- sum(x >= 5)
