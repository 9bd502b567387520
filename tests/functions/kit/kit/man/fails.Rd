\name{fails}
\alias{fails}
\title{fails}
\examples{
stop("this example is broken")
after_a_failure(1.5)
}
