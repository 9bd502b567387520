expect_equal(only_in_tinytest(2.5), 3.5)
