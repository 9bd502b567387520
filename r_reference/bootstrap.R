# The weighted bootstrap: one sample() and one fit for each replicate.

resample <- function(w) sample(seq_along(w), size = length(w), replace = TRUE, prob = w)

weighted_bootstrap <- function(fit, x, y, w, n_boot) {
  replicates <- lapply(seq_len(n_boot), function(i) {
    rows <- resample(w)
    fit(if (is.null(dim(x))) x[rows] else x[rows, , drop = FALSE], y[rows])
  })
  unname(do.call(rbind, replicates))
}

bootstrap_rows <- function(w, n_boot) t(replicate(n_boot, resample(w)))

bootstrap_lm <- function(x, y, w, n_boot) {
  weighted_bootstrap(function(x, y) coef(lm(y ~ x)), x, y, w, n_boot)
}

bootstrap_svm <- function(x, y, w, n_boot) {
  fit <- function(x, y) coef(e1071::svm(y ~ x, kernel = "linear", scale = FALSE))
  weighted_bootstrap(fit, x, y, w, n_boot)
}

# A hyperplane is positive on the side of its resample's first class, so half of them are turned.
bootstrap_svm_classifier <- function(x, y, w, n_boot) {
  first <- y[1]
  fit <- function(x, y) {
    if (length(unique(y)) < 2) return(rep(NA_real_, ncol(x) + 1))
    coef(e1071::svm(x, y, kernel = "linear", scale = FALSE)) * if (y[1] == first) 1 else -1
  }
  weighted_bootstrap(fit, x, y, w, n_boot)
}

# The share of the resampled machines that vote for each class, at each row of newdata.
bootstrap_svm_votes <- function(x, y, w, n_boot, newdata, ...) {
  fit <- function(x, y) as.character(predict(e1071::svm(x, y, ...), newdata))
  votes <- weighted_bootstrap(fit, x, y, w, n_boot)
  sapply(as.character(unique(y)), function(class) colMeans(votes == class), simplify = FALSE)
}
