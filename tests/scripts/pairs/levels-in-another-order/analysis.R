dose <- factor(c("low", "high", "low"), c("low", "high"))
