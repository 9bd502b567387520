# Tables of variance, and the comparisons that follow them. anova() gives a data frame as it is.

adapt_summary.aov <- function(summary) {
  if (length(summary) != 1L) return(NULL)
  table <- summary[[1L]]
  list(table = data.frame(unclass(table), row.names = trimws(rownames(table)), check.names = FALSE))
}

adapt_summary.manova <- function(summary) {
  table <- summary$stats[!rownames(summary$stats) %in% c("(Intercept)", "Residuals"), , drop = FALSE]
  statistic <- tolower(sub("-.*", "", colnames(table)[2L]))
  fields <- lapply(c(2L, 3L, 6L), column_of, table = table)
  names(fields) <- paste0(statistic, c("", "_f", "_p_value"))
  approximation <- if (statistic == "hotelling") "by Pillai and Samson's approximation"
  model(fields, family = "multivariate analysis of variance",
        definitions = list(hotelling_f = approximation, hotelling_p_value = approximation))
}

# emmeans works out its means and contrasts only when they are printed.
means_table <- function(grid) data.frame(unclass(summary(grid)), check.names = FALSE)

adapt_emmGrid <- function(grid) list(table = means_table(grid))

adapt_emm_list <- function(grids) list(parts = lapply(unclass(grids), means_table))

# Each pair once, in the order of a vector of distances.
adapt_pairwise.htest <- function(test) {
  p <- test$p.value
  is_pair <- lower.tri(p, diag = TRUE)
  list(table = stats::setNames(p[is_pair], outer(rownames(p), colnames(p), paste, sep = "-")[is_pair]))
}

adapt_TukeyHSD <- function(test) {
  by_term <- lapply(unclass(test), function(table) {
    model(list(coefficients = column_of(table, "diff"), conf_low = column_of(table, "lwr"),
               conf_high = column_of(table, "upr"), p_value = column_of(table, "p adj")),
          family = "set of pairwise comparisons", iterative = TRUE)
  })
  if (length(by_term) == 1L) by_term[[1L]] else list(parts = by_term)
}
