m <- rbind(c(1.5, 2.5, 4), c(3, 7, 9.5))
totals <- apply(m, 1, cumsum)
