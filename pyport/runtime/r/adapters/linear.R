# Linear and generalised linear models. handles.R gives the fields of an `lm` itself.

canonical_links <- c(gaussian = "identity", binomial = "logit", poisson = "log", gamma = "inverse",
                     `inverse gaussian` = "1/mu^2")

# A quasi family has the estimates of its namesake, and its dispersion shows in the standard errors.
glm_model <- function(fit, fields, details) {
  family <- sub("^quasi|\\(.*", "", chartr(".", " ", tolower(fit$family$family)))
  link <- fit$family$link
  is_canonical <- identical(unname(canonical_links[family]), link)
  model(c(fields, list(theta = fit[["theta"]])), details,
        method = list(family = if (nzchar(family)) family, link = link, covariance = "classical"),
        definitions = list(std_errors = if (!is_canonical) "from the expected information"),
        iterative = !(family == "gaussian" && is_canonical))
}

adapt_lm <- function(fit) {
  model(NULL, c(summary_details(summary(fit)), likelihood_details(fit), list(residuals = fit$residuals)),
        method = list(covariance = "classical"))
}

adapt_mlm <- function(fit) NULL

# It extends glm, but its errors are robust, and it has no likelihood.
adapt_geeglm <- function(fit) model(NULL, table_tests(stats::coef(summary(fit))), iterative = TRUE)

adapt_aov <- function(fit) model(NULL, c(summary_details(stats::summary.lm(fit)), list(residuals = fit$residuals)))

adapt_rlm <- function(fit) model(NULL, list(sigma = fit$s, residuals = fit$residuals), iterative = TRUE)

adapt_glm <- function(fit) glm_model(fit, NULL, c(attempt(summary_details(summary(fit))), likelihood_details(fit)))

adapt_summary.lm <- function(summary) {
  model(summary_fields(summary), summary_details(summary), method = list(covariance = "classical"))
}

adapt_summary.glm <- function(summary) glm_model(summary, summary_fields(summary), summary_details(summary))

summary_column <- function(summary, column) {
  table <- summary$coefficients
  terms <- if (is.null(summary$aliased)) rownames(table) else names(summary$aliased)
  stats::setNames(table[match(terms, rownames(table)), column], terms)
}

summary_fields <- function(summary) {
  list(coefficients = summary_column(summary, 1L), std_errors = summary_column(summary, 2L),
       df_residual = summary$df[2L])
}

summary_details <- function(summary) {
  df <- summary$df[2L]
  by_t <- colnames(summary$coefficients)[3L] == "t value"
  f <- unname(summary[["fstatistic"]])
  sigma <- summary[["sigma"]]
  c(list(statistic = summary_column(summary, 3L), p_value = summary_column(summary, 4L)),
    wald_details(summary_fields(summary), if (by_t) df else Inf)[c("conf_low", "conf_high")],
    list(r_squared = summary[["r.squared"]], adj_r_squared = summary[["adj.r.squared"]], sigma = sigma,
         f_statistic = f[1L], df_model = f[2L],
         f_p_value = if (length(f)) stats::pf(f[1L], f[2L], f[3L], lower.tail = FALSE),
         n_obs = df + summary$df[1L], aic = summary[["aic"]], dispersion = summary[["dispersion"]],
         deviance = if (is.null(sigma)) summary[["deviance"]] else sigma^2 * df,
         null_deviance = summary[["null.deviance"]], df_null = summary[["df.null"]]))
}
