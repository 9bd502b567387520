library(testthat)
test_check("kit")
