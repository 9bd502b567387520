x <- c(1, 20, 350)
level <- log10(x)
