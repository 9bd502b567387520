# Robust errors, panels and instruments. The p-values are compared, since libraries choose between
# the t and the normal distribution, and between degrees of freedom, each in its own way.

tested_model <- function(table, n_obs, details, ...) {
  tests <- table_tests(table)
  model(c(table_estimates(table), list(p_value = tests$p_value, n_obs = n_obs)), c(tests["statistic"], details), ...)
}

adapt_lm_robust <- adapt_iv_robust <- adapt_summary.lm_robust <- adapt_summary.iv_robust <- function(fit) {
  table <- if (is.matrix(fit$coefficients)) fit$coefficients else summary(fit)$coefficients
  tested_model(table, fit$nobs,
               list(conf_low = column_of(table, "CI Lower"), conf_high = column_of(table, "CI Upper"),
                    r_squared = fit$r.squared, adj_r_squared = fit$adj.r.squared, f_statistic = unname(fit$fstatistic[1L]),
                    df_residual = fit$df.residual),
               absorbed = fit$felevels)
}

adapt_fixest <- function(fit) {
  table <- as.matrix(fixest::coeftable(fit))
  # An instrumented term is named after its fitted values, and a level of i() as "name::level".
  if (isTRUE(fit$is_iv) || isTRUE(fit$iv)) rownames(table) <- sub("^fit_", "", rownames(table))
  is_linear <- identical(fit$method_type, "feols")
  limits <- attempt(as.matrix(stats::confint(fit)))
  r2 <- if (is_linear) attempt(unname(fixest::r2(fit, c("r2", "ar2", "wr2"))))
  details <- list(conf_low = stats::setNames(limits[, 1L], rownames(table)), conf_high = stats::setNames(limits[, 2L], rownames(table)),
                  r_squared = r2[1L], adj_r_squared = r2[2L], within_r_squared = r2[3L],
                  rmse = if (is_linear) sqrt(fit$ssr / fit$nobs), deviance = fit$deviance)
  absorbed <- sapply(fit$fixef_vars, function(name) attr(fit$fixef_id[[name]], "fixef_names"), simplify = FALSE)
  if (!is_linear) {
    return(model(c(table_estimates(table), list(n_obs = fit$nobs)), c(table_tests(table), details), iterative = TRUE, absorbed = absorbed))
  }
  # Several effects are swept out by turns, until nothing moves.
  tested_model(table, fit$nobs, details, iterative = length(fit$fixef_vars) > 1L, absorbed = absorbed)
}

adapt_fixest_multi <- function(fits) list(several = unname(as.list(fits)))

adapt_felm <- function(fit) if (length(fit$lhs) == 1L) adapt_summary.felm(summary(fit))

adapt_summary.felm <- function(summary) {
  table <- summary$coefficients
  rownames(table) <- sub("^`(.*)\\(fit\\)`$", "\\1", rownames(table))
  colnames(table)[2L] <- "Std. Error"
  tested_model(table, summary$N, list(r_squared = summary$r2, adj_r_squared = summary$r2adj, sigma = summary$rse,
                                      within_r_squared = summary$P.r.squared, df_residual = summary$rdf),
               iterative = length(summary$fe) > 1L, absorbed = lapply(summary$fe, levels))
}

adapt_ivreg <- function(fit) adapt_summary.ivreg(summary(fit, diagnostics = FALSE))

adapt_summary.ivreg <- function(summary) {
  table <- summary$coefficients[, , drop = FALSE]
  tested_model(table, sum(summary$df[1:2]),
               list(r_squared = summary$r.squared, adj_r_squared = summary$adj.r.squared, sigma = summary$sigma))
}

adapt_plm <- function(fit) adapt_summary.plm(summary(fit))

adapt_summary.plm <- function(summary) {
  swept <- switch(summary$args$effect, individual = 1L, time = 2L, 1:2)
  is_random <- summary$args$model == "random"
  table <- summary$coefficients
  details <- list(r_squared = unname(summary$r.squared[1L]), f_statistic = unname(summary$fstatistic$statistic),
                  df_residual = summary$df.residual)
  # With random effects plm tests by the normal distribution, and has no other.
  if (is_random) return(model(c(table_estimates(table), list(n_obs = length(summary$residuals))), c(table_tests(table), details)))
  tested_model(table, length(summary$residuals), details,
               absorbed = if (summary$args$model == "within") lapply(unclass(attr(summary$model, "index"))[swept], levels))
}
