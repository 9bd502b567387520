v <- c(4, 8, 15, 16, 23, 42, 7, 1, 9)
m <- matrix(v, 3)
sums <- rowSums(m)
