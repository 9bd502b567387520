x <- c(2, 3, 5, 7)
running <- numeric(4)
for (i in seq_along(x)) running[i] <- sum(x[1:i])
k <- 0
while (2^k < sum(x)) k <- k + 1
if (k > 3) size <- "large" else size <- "small"
quit(save = "no")
