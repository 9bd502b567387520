x <- c(4.1, 5.6, 3.8, 7.2, 6.4)
set.seed(7)
means <- numeric(50)
for (i in 1:50) {
  rows <- sample(5, replace = TRUE)
  means[i] <- mean(x[rows])
}
se <- sd(means)
