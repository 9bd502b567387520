a <- c(5.1, 4.9, 6.2, 5.8, 6.0, 5.5)
b <- c(7.9, 4.2, 9.1, 6.6, 10.3, 8.8, 5.0, 7.4)
p.value <- t.test(a, b)$p.value
significant <- p.value < 0.05
