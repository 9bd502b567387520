\name{wrong}
\alias{wrong}
\title{wrong}
\examples{
x <- c(2.5, 7.25, 1.75, 9.5, 4.125)
above_thirty(x)
on_the_edge(x * 10)
counts_gaps(x)
sorts_in_place(x)
rounds_halves(c(2.2, 0.5, 7.75))
crashes(1)
nearly(x)
}
