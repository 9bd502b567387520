d <- data.frame(x = c(2.1, 3.5, 4.4, 7.9, 6.2))
d$z <- (d$x - mean(d$x)) / sd(d$x)
top <- max(d$z)
d$share <- d$z / top + 1
low <- min(d$x)
