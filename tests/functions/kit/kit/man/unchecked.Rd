\name{unchecked}
\alias{unchecked}
\title{unchecked}
\examples{
x <- c(2.5, 7.25, 1.75, 9.5, 4.125)
with_option(x, verbose = TRUE)
with_option(x, shift = 2)
noisy(3)
options(kit.factor = 2)
by_option(x)
not_yet(x)
geometric(x)
accepted(x)
by_code(data.frame(a = x), a * 2)
takes_function(function(y) y + 1)
kit_total(seq(0.5, 2e5))
\dontrun{never_run(x)}
}
