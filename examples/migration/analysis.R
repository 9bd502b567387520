# How far is each batch's yield from the usual?
yields <- c(71.2, 68.4, 74.9, 70.1, 66.8, 72.5, 79.3, 69.7)
centre <- mean(yields)
spread <- sd(yields)
std.err <- spread / sqrt(length(yields))
z <- (yields - centre) / spread
