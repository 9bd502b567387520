\name{hangs}
\alias{hangs}
\title{hangs}
\examples{
repeat {}
}
