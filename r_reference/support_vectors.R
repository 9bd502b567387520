# e1071's support vector machines, as plain numbers.

fit_svm_line <- function(x, y) coef(e1071::svm(y ~ x, kernel = "linear", scale = FALSE))

describe_svm <- function(x, y, newdata, ...) {
  fit <- e1071::svm(x, y, fitted = FALSE, ...)
  predicted <- predict(fit, newdata, decision.values = TRUE)
  description <- list(support = fit$index, rho = as.list(fit$rho))
  if (is.factor(y)) {
    description$predictions <- as.character(predicted)
    decisions <- attr(predicted, "decision.values")
    description$decision_values <- sapply(
      colnames(decisions), function(pair) unname(decisions[, pair]), simplify = FALSE
    )
  } else {
    description$predictions <- as.vector(predicted)
  }
  description
}

svm_coefficients <- function(x, y) coef(e1071::svm(x, y, kernel = "linear", fitted = FALSE))
