x <- c(0.1, 0.7, 1.3, 2.9)
total <- sum(x)
