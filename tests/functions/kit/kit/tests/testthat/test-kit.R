test_that("a failed expectation stops nothing", {
  skip_on_cran()
  testthat::expect_equal(too_lenient(2), 3)
  expect_error(too_lenient(negative), "negative")
})

test_that("what is skipped is not run", {
  skip("not today")
  never_run(1)
})
