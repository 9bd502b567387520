\name{flows}
\alias{exceedance}
\alias{meanMargin}
\alias{annual.runoff}
\alias{season_means}
\alias{flashiness}
\alias{base_flow}
\title{Summaries of flows}
\description{Each takes the readings of one gauge.}
\examples{
flow <- ts(c(41.2, 38.5, 52.9, 60.3, 33.8, 21.4, 12.6, 9.8, 14.1, 22.7, 35.5, 47.9), start = 2024, frequency = 12)
exceedance(flow)
meanMargin(flow)
annual.runoff(flow)
annual.runoff(c(3.1, 2.8, 4.4), scale = 365)
season_means(flow, factor(rep(c("wet", "dry", "wet"), each = 4)))
flashiness(flow)
base_flow(flow)
\dontrun{
exceedance(read.csv("your-gauge.csv")$flow)
}
}
