\name{hangs}
\alias{hangs}
\title{hangs}
\examples{
repeat Sys.sleep(0.05)
}
