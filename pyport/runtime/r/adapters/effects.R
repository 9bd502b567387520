# Marginal effects. marginaleffects and margins give data frames, which a script's trace reads as
# models if they have one row for each term.

effects_model <- function(terms, estimates, errors, fit = NULL) {
  fields <- list(coefficients = stats::setNames(estimates, terms), std_errors = if (length(errors)) stats::setNames(errors, terms))
  behind <- attempt(adapted(fit))
  found <- model(fields, wald_details(fields), family = "set of marginal effects",
                 definitions = list(std_errors = behind$definitions$std_errors), iterative = TRUE)
  found$outcome <- behind$outcome
  found
}

holds_effects <- function(frame) {
  if (inherits(frame, c("slopes", "comparisons"))) {
    all(c("term", "estimate") %in% names(frame)) && !anyDuplicated(effect_terms(frame))
  } else if (inherits(frame, "summary.margins")) {
    all(c("factor", "AME") %in% names(frame)) && !anyDuplicated(frame[["factor"]])
  } else {
    inherits(frame, "margins") && is.null(attr(frame, "at"))
  }
}

# The contrast "6 - 4" of `cyl` is named as its dummy is. A variable of 0 and 1 is its own dummy.
effect_terms <- function(effects) {
  contrasts <- sub("^mean\\((.*)\\) - mean\\((.*)\\)$", "\\1 - \\2", as.character(effects[["contrast"]]))
  levels <- ifelse(grepl(" - ", contrasts), sub(" - .*", "", contrasts), "")
  for (at in which(contrasts == "1 - 0")) {
    if (!any(grepl(paste0("^(.*\\()?\\Q", effects[["term"]][at], "\\E\\)?1$"), attempt(names(stats::coef(model_behind(effects)))), perl = TRUE))) levels[at] <- ""
  }
  paste0(effects[["term"]], levels)
}

# Where it is kept depends on the version.
model_behind <- function(effects) {
  fit <- attr(attr(effects, "marginaleffects"), "model")
  if (is.null(fit)) attr(effects, "model") else fit
}

adapt_slopes <- adapt_comparisons <- function(effects) {
  effects_model(effect_terms(effects), effects[["estimate"]], effects[["std.error"]], model_behind(effects))
}

adapt_margins <- function(effects) adapt_summary.margins(summary(effects))

adapt_summary.margins <- function(effects) {
  found <- effects_model(as.character(effects[["factor"]]), unname(effects[["AME"]]), unname(effects[["SE"]]))
  found$outcome <- attempt(outcome_of(attributes(effects)))
  found
}

adapt_logitmfx <- adapt_probitmfx <- adapt_poissonmfx <- adapt_negbinmfx <- adapt_betamfx <- function(effects) {
  table <- effects$mfxest
  effects_model(rownames(table), table[, 1L], table[, 2L], effects$fit)
}
