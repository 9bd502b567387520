# Flow as a power of the water's height.
rating_curve <- function(stage, flow) {
  fit <- coef(lm(log(flow) ~ log(stage)))
  structure(list(factor = exp(fit[[1]]), power = fit[[2]]), class = "rating_curve")
}

predict.rating_curve <- function(object, stage, ...) object$factor * stage^object$power
