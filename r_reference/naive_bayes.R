# Gaussian naive Bayes with relative weights on the rows.

fit_naive_bayes <- function(x, y, w = rep(1, nrow(x))) {
  x <- as.matrix(x)
  y <- as.character(y)
  w <- w * nrow(x) / sum(w)
  members <- split(seq_along(y), factor(y, levels = unique(y)))
  by_class <- function(moment) {
    do.call(rbind, lapply(members, function(rows) {
      relative <- w[rows] / sum(w[rows]) * length(rows)
      apply(x[rows, , drop = FALSE], 2, moment, weights = relative, na.rm = TRUE)
    }))
  }
  list(
    priors = vapply(members, function(rows) sum(w[rows]) / nrow(x), 0),
    means = by_class(Hmisc::wtd.mean),
    stds = sqrt(by_class(Hmisc::wtd.var))
  )
}

# `combine` reduces one class's densities, a row for each point, and its prior to one number a row.
score_classes <- function(model, newdata, log, combine) {
  newdata <- as.matrix(newdata)
  scores <- lapply(seq_along(model$priors), function(k) {
    densities <- t(dnorm(t(newdata), model$means[k, ], model$stds[k, ], log = log))
    combine(densities, model$priors[[k]])
  })
  unname(do.call(cbind, scores))
}

# With the tutorial's guards: a floor under the densities, and random draws where all is lost.
predict_naive_bayes <- function(model, newdata) {
  largest <- .Machine$double.xmax
  joint <- score_classes(model, newdata, log = FALSE, function(densities, prior) {
    densities <- pmin(replace(densities, densities == 0, 1e-20), largest)
    prior * apply(densities, 1, prod)
  })
  for (row in which(rowSums(joint) == 0)) joint[row, ] <- runif(ncol(joint))
  joint <- pmin(joint, largest)
  joint / rowSums(joint)
}

# In log space, which needs no guards.
naive_bayes_log_posteriors <- function(model, newdata) {
  joint <- score_classes(model, newdata, log = TRUE, function(densities, prior) {
    log(prior) + rowSums(densities)
  })
  joint <- joint - apply(joint, 1, max)
  joint - log(rowSums(exp(joint)))
}
