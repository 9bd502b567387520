x <- c(2.1, 3.5, 4.4, 7.9, 6.2)
relative <- function(v) sd(v) / mean(v)
cv <- relative(x)
