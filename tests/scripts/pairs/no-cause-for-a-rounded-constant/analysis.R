se <- 0.37
margin <- qnorm(0.975) * se
