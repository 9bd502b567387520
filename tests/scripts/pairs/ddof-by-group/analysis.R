d <- data.frame(g = c("a", "a", "a", "b", "b", "b", "b"), y = c(1.1, 2.7, 4.2, 3.3, 9.1, 4.8, 6.5))
s <- tapply(d$y, d$g, sd)
