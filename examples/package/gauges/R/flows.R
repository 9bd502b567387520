# The flow that is exceeded for a share of the time.
exceedance <- function(flow, share = 0.95) {
  if (share < 0 || share > 1) stop("share must be from 0 to 1")
  unname(quantile(flow, 1 - share, na.rm = TRUE))
}

# Half the width of a 95% interval for the mean.
meanMargin <- function(flow) {
  flow <- flow[!is.na(flow)]
  n <- length(flow)
  if (n < 2) return(NA_real_)
  critical <- if (n > 30) qnorm(0.975) else qt(0.975, n - 1)
  critical * sd(flow) / sqrt(n)
}

# The total over a year that has `scale` readings.
annual.runoff <- function(flow, scale = 12) mean(flow, na.rm = TRUE) * scale

season_means <- function(flow, season) c(tapply(flow, season, mean, na.rm = TRUE))

# How fast the flow changes, against its total.
flashiness <- function(flow) sum(abs(diff(flow))) / sum(flow)

# What is left of the flow once its peaks are cut.
base_flow <- function(flow, window = 3) pmin(flow, runmed(flow, window))
