library(testthat)
library(gauges)

test_check("gauges")
