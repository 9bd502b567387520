negative <- -2
