# Cox models, survival curves and the log-rank test.

cox_model <- function(summary, ties = NULL, risk_at_means = NULL) {
  fields <- c(table_estimates(summary$coefficients), list(log_lik = summary$loglik[2L]))
  tests <- wald_details(fields)
  model(fields, c(tests, list(hazard_ratio = exp(fields$coefficients), ratio_low = exp(tests$conf_low),
                              ratio_high = exp(tests$conf_high), concordance = unname(summary$concordance[1L]),
                              lr_statistic = unname(summary$logtest[1L]), lr_p_value = unname(summary$logtest[3L]),
                              aic = 2 * (sum(!is.na(fields$coefficients)) - fields$log_lik),
                              n_obs = summary$n, events = summary$nevent, risk_at_means = risk_at_means)),
        method = list(ties = ties, covariance = if (isTRUE(summary$used.robust)) "robust" else "classical"), iterative = TRUE)
}

adapt_summary.coxph <- function(summary) cox_model(summary)

adapt_coxph <- function(fit) {
  y <- unclass(fit$y)
  # With no two events at one time, every way to treat ties is the same. A fit does not keep its
  # strata, so whether there are ties within those is left to Python's side.
  has_ties <- is.null(y) || anyDuplicated(y[y[, ncol(y)] == 1, ncol(y) - 1L]) > 0L
  # A hazard at covariates of 0 is divided by this, and is known no better.
  risk_at_means <- exp(mean(fit$linear.predictors) + sum(fit$means * fit$coefficients, na.rm = TRUE))
  cox_model(summary(fit), if (has_ties) fit$method, risk_at_means)
}

# One for each stratum. `rows` gives the stratum of each time, and `table` has a row for each stratum.
curves <- function(fit, rows, table, family, from_zero) {
  fit <- unclass(fit)
  if (is.null(fit$surv)) return(NULL)
  if (!is.null(dim(fit$surv))) return(if (is.null(rows)) predicted_curves(fit, table, family, from_zero))
  table <- rbind(table)
  strata <- if (is.null(rows)) list(seq_along(fit$time)) else split(seq_along(fit$time), rows)
  found <- Map(function(at, row) {
    start <- if (from_zero && fit$time[at[1L]] > 0) 1
    by_time <- function(values) if (length(values)) stats::setNames(c(start, values[at]), sprintf("%.15g", c(start * 0, fit$time[at])))
    limits <- paste(fit$conf.type, "limits")
    model(list(estimate = by_time(fit$surv), conf_low = by_time(fit$lower), conf_high = by_time(fit$upper),
               median = unname(table[row, "median"]), events = unname(table[row, "events"])),
          list(n_obs = unname(table[row, 1L]), at_risk = fit$n.risk[at], median_limits = unname(table[row, grep("CL$", colnames(table))])),
          family = family, definitions = list(conf_low = limits, conf_high = limits, median = "the middle of a level stretch"))
  }, strata, seq_along(strata))
  if (length(found) == 1L) found[[1L]] else list(parts = found)
}

# A Cox model gives a column for each row of its `newdata`.
predicted_curves <- function(fit, table, family, from_zero) {
  found <- lapply(seq_len(ncol(fit$surv)), function(at) {
    for (part in c("surv", "lower", "upper")) fit[[part]] <- fit[[part]][, at]
    curves(fit, NULL, rbind(table)[at, ], family, from_zero)
  })
  list(parts = stats::setNames(found, if (is.null(colnames(fit$surv))) seq_along(found) else colnames(fit$surv)))
}

adapt_survfit <- function(fit) {
  rows <- if (length(fit$strata)) factor(rep(names(fit$strata), fit$strata), names(fit$strata))
  curves(fit, rows, summary(fit)$table, "survival curve", TRUE)
}

adapt_summary.survfit <- function(summary) {
  curves(summary, summary$strata, summary$table, "part of a survival curve", FALSE)
}

adapt_cox.zph <- function(test) list(table = test$table)

adapt_survdiff <- function(test) {
  df <- sum(rowSums(cbind(test$exp)) > 0) - 1
  model(list(statistic = test$chisq, p_value = stats::pchisq(test$chisq, df, lower.tail = FALSE), df = df),
        list(observed = test$obs, expected = test$exp), family = "test result")
}
