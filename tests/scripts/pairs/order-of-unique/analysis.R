x <- c("pear", "fig", "apple", "fig")
kinds <- unique(x)
