test_that("exceedance skips gaps, and refuses an impossible share", {
  expect_equal(exceedance(c(1, NA, 3), share = 0.5), 2)
  expect_error(exceedance(1:3, share = 2), "from 0 to 1")
})

test_that("one reading has no margin", {
  expect_identical(meanMargin(4.2), NA_real_)
})
