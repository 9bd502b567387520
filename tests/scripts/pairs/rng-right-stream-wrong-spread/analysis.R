set.seed(3)
spread <- sd(rnorm(12))
