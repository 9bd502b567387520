d <- data.frame(g = c("a", "b", "a", "b", "a"), h = c("x", "x", "y", "y", "y"), v = c(1.5, 2, 3.5, 4, 6),
                day = as.Date("2024-02-27") + c(0, 1, 2, 5, 9))
cross <- table(d$g, d$h)
cells <- tapply(d$v, list(d$g, d$h), mean)
sums <- aggregate(v ~ g + h, d, sum)
quartiles <- quantile(d$v, c(0.25, 0.75))
span <- max(d$day) - min(d$day)
big <- d[d$v > 2, ]
band <- cut(d$v, c(0, 2, 10))
settings <- list(alpha = 0.05, tails = 2L, label = "run")
test <- cor.test(d$v, as.numeric(d$day))
interval <- t.test(d$v)$conf.int
