d <- data.frame(who = c("a", "b", "c"), score = c(2.5, 9.1, 4.4))
ranked <- d[order(-d$score), ]
