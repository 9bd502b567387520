\name{right}
\alias{right}
\title{right}
\examples{
x <- c(2.5, 7.25, 1.75, 9.5, 4.125)
trim.Mean(x)
trim.Mean(c(x, NA), na.rm = TRUE)
kit_total(1:4)
growth(ts(x, start = c(2020, 3), frequency = 12))
per_level(x, factor(c("é", "b", "é", "b", "b"), c("é", "b", "unused")))
column_spread(cbind(a = x, b = rev(x)^2))
slope_of(y ~ x, data.frame(x = x, y = c(1, 4, 2, 8, 3)))
shout(c("ab", "ç"))
annualise(x, scale = 252)
loss(x, p = 0.8)
centred(c(61.3, 72.9, 80.1, 55.7, 68.3, 91.9, 77.7))
tidy_up(x)
add_all(1.5, 2, 4)
fit <- line_fit(x, rev(x))
print(fit)
predict(fit, c(1, 2))
area(circle(1.5), 2)
area(square(3))
area(structure(list(radius = 4), class = "circle"))
width(x)
}
