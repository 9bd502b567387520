# Least squares, by lm and by hand.

fit_line <- function(x, y, w = NULL) coef(lm(y ~ x, weights = w))

solve_by_hand <- function(X, y, w = rep(1, length(y))) {
  as.vector(solve(t(X) %*% (w * X)) %*% t(X) %*% (w * y))
}

fit_lm <- function(formula, data, weights = NULL) {
  do.call(lm, list(as.formula(formula), data = data, weights = weights))
}

# Everything that the port reports, as plain numbers.
describe_lm <- function(formula, data, weights = NULL) {
  fit <- fit_lm(formula, data, weights)
  report <- summary(fit)
  list(
    coefficients = coef(fit),
    coefficient_table = coef(report),
    fitted_values = unname(fitted(fit)),
    residuals = unname(residuals(fit)),
    df_residual = fit$df.residual,
    sigma = report$sigma,
    r_squared = report$r.squared,
    adj_r_squared = report$adj.r.squared,
    f_statistic = if (is.null(report$fstatistic)) NA_real_ else report$fstatistic[["value"]],
    log_likelihood = as.numeric(logLik(fit)),
    aic = AIC(fit),
    bic = BIC(fit),
    vcov = vcov(fit),
    confint = confint(fit)
  )
}

predict_lm <- function(formula, data, newdata, interval, level = 0.95, weights = NULL) {
  fit <- fit_lm(formula, data, weights)
  unname(predict(fit, newdata, interval = interval, level = level, weights = 1))
}
