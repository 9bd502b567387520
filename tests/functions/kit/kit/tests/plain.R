library(kit)
stopifnot(only_in_plain_test(2.5) == 3.5)
q("no")
