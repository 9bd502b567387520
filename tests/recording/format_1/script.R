set.seed(1)
d <- read.csv("data.csv")
for (i in 1:2) d$twice <- 2 * d$x
spread <- sd(d$twice)
half <- spread / 2
fit <- lm(mpg ~ wt, mtcars)
