f <- function(t) exp(t) - 3 * t
best <- optimize(f, c(0, 3))$minimum
