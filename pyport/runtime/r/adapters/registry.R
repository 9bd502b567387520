# R's half of the adapters. `adapt_<class>` asks an object's own methods for its numbers, under the
# names that adapters/ gives those of Python's objects.

# Only a watched script needs details: it may take any of them from a model, and show it.
with_details <- FALSE
users_adapters <- list()
own_adapters <- environment()

# comparison/forms.py says what each part means.
model <- function(fields, details = NULL, family = "fitted model", method = NULL, definitions = NULL,
                  iterative = FALSE, absorbed = NULL, own_terms = NULL) {
  present <- function(parts) parts[lengths(parts) > 0L & !duplicated(names(parts))]
  present(list(family = family, fields = present(fields), details = if (with_details) present(attempt(details)),
               method = present(method), definitions = present(definitions), iterative = iterative,
               absorbed = as.list(names(absorbed)), levels = lapply(absorbed, few_levels), own_terms = as.list(own_terms)))
}

# Nobody makes dummies of more. adapters/econometric.py has the same limit.
few_levels <- function(levels) if (length(levels) <= 2000L) as.character(levels) else character()

# Classes that extend another need not support each of its methods.
attempt <- function(work) tryCatch(suppressMessages(suppressWarnings(work)), error = function(failure) NULL)

# A method that resamples must leave the user's random stream where it was.
keeping_seed <- function(work) {
  seed <- globalenv()$.Random.seed
  on.exit(if (!identical(seed, globalenv()$.Random.seed)) {
    if (is.null(seed)) rm(".Random.seed", envir = globalenv()) else assign(".Random.seed", seed, globalenv())
  })
  work
}

adapted <- function(x) if (is.object(x)) keeping_seed(adapted_object(x))

adapted_object <- function(x) {
  classes <- if (isS4(x)) attempt(methods::is(x)) else class(x)
  for (class in intersect(classes, names(users_adapters))) return(adapted_by_user(x, users_adapters[[class]]))
  found <- attempt(adapter_of(classes)(x))
  if (length(found$family) && is.null(found$outcome)) found$outcome <- attempt(outcome_of(x))
  found
}

# With the fields that handles.R gives of an `lm`, for a fit that does not cross by itself.
whole_model <- function(fit) {
  found <- adapted(fit)
  if (inherits(fit, "lm") && length(found$family)) found$fields <- c(comparable_fields(fit), found$fields)
  found
}

# An object that is adapted as `work`, which is done only when it crosses.
deferred <- function(work) structure(environment(), class = "pyport_deferred")

adapt_pyport_deferred <- function(x) x$work

adapter_of <- function(classes) {
  # A package may call its fit a glm, and give it none of the parts of one.
  if ("glm" %in% classes && !"lm" %in% classes) return(any_fit)
  for (class in classes) if (is.function(adapter <- own_adapters[[paste0("adapt_", class)]])) return(adapter)
  if (startsWith(classes[1L], "summary.")) any_summary else any_fit
}

# Not formula(), which may evaluate the fit's call again, with variables that have changed since.
outcome_of <- function(fit) {
  parts <- if (isS4(fit)) attributes(fit) else unclass(fit)
  for (formula in c(parts[c("terms", "fml", "formula")], as.list(parts[["call"]])[c("formula", "fixed")])) {
    if (is.call(formula) && identical(formula[[1L]], quote(`~`)) && length(formula) == 3L) {
      return(deparse1(unclass(formula)[[2L]], backtick = FALSE))
    }
  }
}

adapted_by_user <- function(x, code) {
  tryCatch(list(user = as.list(eval(str2lang(code), globalenv())(x))),
           error = function(failure) list(failure = conditionMessage(failure)))
}

# The numbers among a list's components, which a script may take with `$`.
components <- function(x) {
  if (!is.list(x) || isS4(x) || is.null(names(x))) return(NULL)
  # c() drops the dimension of what by() and tapply() give, which would be taken apart again.
  found <- attempt(Filter(function(part) is.numeric(part) || is.data.frame(part), c(unclass(x))))
  found <- found[lengths(found) > 0L & nzchar(names(found)) & !duplicated(names(found))]
  if (length(found)) found
}

estimates <- function(coefficients, covariance) {
  errors <- sqrt(diag(as.matrix(covariance)))
  # Some classes put further parameters in the covariance matrix, or leave aliased terms out.
  if (length(names(errors)) && length(names(coefficients))) errors <- errors[names(coefficients)]
  list(coefficients = coefficients, std_errors = stats::setNames(errors, names(coefficients)))
}

wald_details <- function(fields, df = Inf) {
  statistic <- fields$coefficients / fields$std_errors
  margin <- fields$std_errors * stats::qt(0.975, df)
  list(statistic = statistic, p_value = 2 * stats::pt(-abs(statistic), df),
       conf_low = fields$coefficients - margin, conf_high = fields$coefficients + margin)
}

likelihood_details <- function(fit) {
  list(log_lik = attempt(as.numeric(stats::logLik(fit))), aic = attempt(stats::AIC(fit)),
       bic = attempt(stats::BIC(fit)), n_obs = attempt(stats::nobs(fit)))
}

column_of <- function(table, column) stats::setNames(table[, column], rownames(table))

table_estimates <- function(table) {
  errors <- grep("^(Std\\. ?Err|se\\(coef\\)|robust se)", colnames(table), ignore.case = TRUE)
  list(coefficients = column_of(table, 1L), std_errors = if (length(errors)) column_of(table, max(errors)))
}

table_tests <- function(table) {
  named <- function(pattern) if (any(found <- grepl(pattern, colnames(table)))) column_of(table, which(found)[1L])
  list(statistic = named("^[tz]([ -]value)?$"), p_value = named("^(Pr\\(|p-value|p$)"))
}

any_fit <- function(fit) {
  fields <- if (isS4(fit)) estimates(stats4::coef(fit), stats4::vcov(fit)) else estimates(stats::coef(fit), stats::vcov(fit))
  if (is.numeric(fields$coefficients) && is.null(dim(fields$coefficients))) {
    model(fields, c(wald_details(fields)["statistic"], likelihood_details(fit)))
  }
}

any_summary <- function(summary) {
  table <- stats::coef(summary)
  fields <- table_estimates(table)
  if (length(fields$std_errors)) model(fields, table_tests(table))
}
