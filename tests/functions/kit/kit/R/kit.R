# Ported faithfully.
trim.Mean <- function(x, na.rm = FALSE) mean(x, na.rm = na.rm)
kit_total <- function(x) sum(x)
growth <- function(series) diff(series)
per_level <- function(x, g) c(tapply(x, g, length, default = 0L))
column_spread <- function(m) apply(m, 2, function(column) max(column) - min(column))
slope_of <- function(formula, data) coef(lm(formula, data))[[2]]
shout <- function(s) toupper(s)
annualise <- function(x, scale = 12) mean(x) * scale
loss <- function(x, p = 0.9) -max(x) * (1 - p)
centred <- function(x) sum(x - mean(x)) + 0 * x
tidy_up <- function(x) {
  on.exit(invisible())
  if (length(x) > 50000) return(0)
  return(x * 2)
}
add_all <- function(...) sum(...)
only_in_tinytest <- only_in_plain_test <- only_in_vignette <- after_a_failure <- function(x) x + 1

line_fit <- function(x, y) structure(list(slope = sum(x * y) / sum(x * x), call = match.call()), class = "line_fit")
predict.line_fit <- function(object, at, ...) object$slope * at
print.line_fit <- function(x, ...) cat(x$slope, "\n")
circle <- function(radius) structure(list(radius = radius), class = "circle")
square <- function(side) structure(list(side = side), class = "square")
area <- function(shape, ...) UseMethod("area")
area.circle <- function(shape, times = 1, ...) times * pi * shape$radius^2
area.square <- function(shape, ...) shape$side^2
setGeneric("width", function(x) standardGeneric("width"))
setMethod("width", "numeric", function(x) max(x) - min(x))

# Ported wrongly.
above_thirty <- function(x) if (length(x) > 30) median(x) else mean(x)
on_the_edge <- function(score) as.numeric(score >= 72.5)
counts_gaps <- function(x) mean(x, na.rm = TRUE)
sorts_in_place <- function(x) sort(x, na.last = TRUE)[1]
too_lenient <- function(x) if (x < 0) stop("x is negative") else x
rounds_halves <- function(x) round(x)
crashes <- function(x) x
nearly <- function(x) x / 3

# Not to be checked wholly.
with_option <- function(x, shift = 0, verbose = FALSE) sum(x) + shift
noisy <- function(n) rnorm(n)
by_option <- function(x) x * getOption("kit.factor", 1)
never_run <- accepted <- not_yet <- function(x) x * 3
geometric <- function(x) exp(mean(log(x)))
write_note <- function(path) {
  writeLines("R was here", path)
  1
}
by_code <- function(data, code) eval(substitute(code), data)
takes_function <- function(f) f(2)
