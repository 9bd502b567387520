set.seed(1)
d <- read.csv("data.csv")
for (i in 1:2) d$twice <- 2 * d$x
spread <- sd(d$twice)
half <- spread / 2
fit <- lm(mpg ~ wt, mtcars)
middle <- function(v) {
  ordered <- sort(v)
  median(ordered) / 3
}
cat(sprintf("A third of the median: %.2f\n", middle(d$twice)))
write.csv(data.frame(root = sqrt(d$x)), "roots.csv", row.names = FALSE)
write.table(cbind(d$x, d$x^2), "bare.csv", sep = "|", row.names = FALSE, col.names = FALSE)
