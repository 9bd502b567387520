set.seed(42)
n <- 20
noise <- rnorm(n, sd = 2)
total <- sum(noise)
