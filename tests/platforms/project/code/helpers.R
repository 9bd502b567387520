variation <- function(x) sd(x) / mean(x)
