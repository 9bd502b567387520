# The tutorial's simulated data. Each function continues the current random stream.

simulate_line <- function(n = 100) {
  x <- rnorm(n, mean = 5, sd = 1.5)
  noise <- rnorm(n, mean = 0, sd = 2)
  data.frame(x = x, noise = noise, y = 3 + 2 * x + noise)
}

simulate_weights <- function(x, y) {
  jitter_rows <- function(w, rows, low, high) {
    replace(w, rows, w[rows] * runif(sum(rows), min = low, max = high))
  }
  ratio <- y / x
  w <- jitter_rows(rep(1, length(x)), ratio > median(ratio), 0, 0.1)
  w <- jitter_rows(w, y > 15, 2, 3)
  jitter_rows(w, y < 8, 0, 0.2)
}

simulate_cosine <- function(n = 100) {
  x <- seq(-2 * pi, 2 * pi, length.out = n)
  noise <- rnorm(n, mean = 0, sd = 0.5)
  data.frame(x = x, noise = noise, y = 2 * cos(x) + noise)
}

# The stream of the whole tutorial, whose two bootstraps lie between the line and the cosine.
tutorial_data <- function(n_boot = 10000) {
  set.seed(1)
  line <- simulate_line()
  line$w <- simulate_weights(line$x, line$y)
  for (i in seq_len(2 * n_boot)) sample(nrow(line), replace = TRUE, prob = line$w)
  list(line = line, cosine = simulate_cosine())
}
