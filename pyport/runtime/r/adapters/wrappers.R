# Fits inside the objects of caret and tidymodels.

# These steps of a recipe choose rows and columns, or code them, and leave each number as it is.
steps_in_own_units <- "^step_(dummy|relevel|novel|unknown|other|string2factor|interact|naomit|filter|rm|select|zv|nzv|corr|lincomb|impute_.*)$"

# After preprocessing, the coefficients are those of other variables than the script gave.
# adapters/wrappers.py renames them in the same way.
wrapped_model <- function(fit, outcome, preprocessing = NULL) {
  found <- whole_model(fit)
  if (is.null(found$family)) return(NULL)
  found$outcome <- if (length(outcome) == 1L) outcome else ""
  if (length(preprocessing)) {
    is_changed <- names(found$fields) %in% c("coefficients", "std_errors")
    names(found$fields)[is_changed] <- paste0("preprocessed_", names(found$fields)[is_changed])
    found$definitions[names(found$fields)[is_changed]] <- paste("after", preprocessing)
  }
  found
}

recipe_preprocessing <- function(recipe) {
  steps <- vapply(recipe$steps, function(step) class(step)[1L], "")
  if (length(changing <- grep(steps_in_own_units, steps, value = TRUE, invert = TRUE))) toString(unique(changing))
}

adapt_train <- function(trained) {
  preprocessing <- if (length(trained$preProcess)) "caret's preProcess" else recipe_preprocessing(trained$recipe)
  wrapped_model(trained$finalModel, outcome_of(trained), preprocessing)
}

adapt_model_fit <- function(fit) wrapped_model(fit$fit, fit$preproc$y_var)

adapt_workflow <- function(workflow) {
  mold <- workflow$pre$mold
  wrapped_model(workflow$fit$fit$fit, names(mold$outcomes), recipe_preprocessing(mold$blueprint$recipe))
}

adapt_confusionMatrix <- function(matrix) list(parts = unclass(matrix)[c("table", "overall", "byClass")])
