\name{ends}
\alias{ends}
\title{ends}
\examples{
base::quit()
}
