d <- data.frame(id = 1e13 + 1:4, a = c(1, 2, 3, 5), b = c(2, 1, 7, 4))
r <- cor(d$a, d$b) / 1e4
