# Locally weighted learning: one weighted fit for each query. The classifier needs naive_bayes.R.

# A row for each row of x, with its offsets from the query in bandwidths.
scaled_offsets <- function(query, x, bandwidth) t((t(as.matrix(x)) - query) / bandwidth)

kernel_weights <- function(query, x, bandwidth) {
  unname(exp(-0.5 * rowSums(scaled_offsets(query, x, bandwidth)^2)))
}

# The same ratios, with 1 for the nearest row, so that a far query still has weights.
relative_weights <- function(offsets) {
  squares <- rowSums(offsets^2)
  exp(-0.5 * (squares - min(squares)))
}

local_fit <- function(x, y, query, bandwidth, degree) {
  u <- scaled_offsets(query, x, bandwidth)
  w <- relative_weights(u)
  if (degree == 2) {
    pairs <- which(lower.tri(diag(ncol(u)), diag = TRUE), arr.ind = TRUE)
    u <- cbind(u, u[, pairs[, 1]] * u[, pairs[, 2]])
  }
  coef(lm(if (degree == 0) y ~ 1 else y ~ u, weights = w))[[1]]
}

local_regression <- function(x, y, queries, bandwidth, degree = 1) {
  x <- as.matrix(x)
  unname(apply(as.matrix(queries), 1, function(query) local_fit(x, y, query, bandwidth, degree)))
}

# For each candidate, the mean over rows of `loss(row, bandwidth)`.
leave_one_out <- function(n, candidates, loss) {
  errors <- vapply(candidates, function(h) mean(vapply(seq_len(n), loss, 0, h)), 0)
  list(bandwidth = candidates[which.min(errors)], errors = errors)
}

regression_bandwidth <- function(x, y, candidates, degree = 1) {
  x <- as.matrix(x)
  leave_one_out(length(y), candidates, function(i, bandwidth) {
    (y[i] - local_fit(x[-i, , drop = FALSE], y[-i], x[i, ], bandwidth, degree))^2
  })
}

local_posterior <- function(x, y, query, bandwidth) {
  model <- fit_naive_bayes(x, y, relative_weights(scaled_offsets(query, x, bandwidth)))
  setNames(exp(drop(naive_bayes_log_posteriors(model, t(query)))), names(model$priors))
}

# A row for each query and a column for each class, in order of first appearance.
local_classification <- function(x, y, queries, bandwidth) {
  x <- as.matrix(x)
  unname(t(apply(as.matrix(queries), 1, function(query) local_posterior(x, y, query, bandwidth))))
}

classification_bandwidth <- function(x, y, candidates) {
  x <- as.matrix(x)
  leave_one_out(length(y), candidates, function(i, bandwidth) {
    posterior <- local_posterior(x[-i, , drop = FALSE], y[-i], x[i, ], bandwidth)
    sum((posterior - (names(posterior) == y[i]))^2)
  })
}
