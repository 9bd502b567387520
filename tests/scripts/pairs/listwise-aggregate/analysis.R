d <- data.frame(site = c("n", "n", "n", "s", "s", "s"),
                u = c(1.5, NA, 3.1, 4.2, 5.9, 6.3), v = c(2.2, 8.4, 1.7, NA, 3.3, 4.9))
by.site <- aggregate(cbind(u, v) ~ site, d, mean)
