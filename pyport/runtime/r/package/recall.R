# Call a package's export again, with harvested arguments or with variations of them.

start_recalls <- function(name) {
  if (is.null(studied$rounders)) {
    # Under another rounding only arithmetic is to round that way, and round() is to stay as it is.
    studied$rounders <- list2env(steady_rounders(), parent = studied$home)
    for (own in names(studied$home)) {
      f <- studied$home[[own]]
      is_plain <- typeof(f) == "closure" && !isS4(f) && identical(environment(f), studied$home)
      if (is_plain && any(names(studied$rounders) %in% all.names(body(f)))) rebind_in_package(own, with_body(f, body(f), studied$rounders))
    }
  }
  suppressPackageStartupMessages(library(studied$name, character.only = TRUE))
  probe_export(studied$exports[[name]])
  take_reached(studied$exports[[name]])
  set.seed(2L)
  NULL
}

# Each input is the names of its arguments, and their numbers among `values`.
recall_each <- function(name, values, counts, names, numbers, seconds, rounding) {
  export <- studied$exports[[name]]
  starts <- cumsum(counts) - counts
  sink(nullfile())
  on.exit(sink())
  answers <- lapply(seq_along(counts), function(at) {
    own <- starts[at] + seq_len(counts[at])
    recall(export, stats::setNames(lapply(values[numbers[own]], argument_from), names[own]), seconds, rounding)
  })
  grDevices::graphics.off()
  release_all_handles()
  field <- function(name, usual) vapply(answers, function(answer) if (is.null(answer[[name]])) usual else answer[[name]], usual)
  list(values = end_to_end(lapply(answers, `[[`, "bytes")), error = field("error", NA_character_), is_overdue = field("is_overdue", FALSE),
       has_warned = field("has_warned", FALSE), is_random = field("is_random", FALSE), has_changed = field("has_changed", FALSE))
}

recall <- function(export, given, seconds, rounding) {
  f <- studied$home[[export$name]]
  if (!is.na(export$generic) && length(given) && inherits(given[[1L]], export$class)) f <- get0(export$generic, studied$home, "function", ifnotfound = f)
  # By symbols, for a function that labels its result with the code of an argument.
  symbols <- make.unique(ifelse(nzchar(names(given)), names(given), "x"))
  call <- as.call(c(list(f), stats::setNames(lapply(symbols, as.name), names(given))))
  where <- list2env(stats::setNames(given, symbols), parent = globalenv())
  by_reference <- Filter(function(x) is.environment(x) || inherits(x, "data.table"), given)
  before <- if (length(by_reference)) serialize(by_reference, NULL)
  # So that the state moves even if the call sets the seed that the last one did.
  stats::runif(1L)
  seed <- globalenv()$.Random.seed
  started <- proc.time()[[3L]]
  has_warned <- FALSE
  answer <- tryCatch(withCallingHandlers({
    setTimeLimit(elapsed = seconds)
    if (nzchar(rounding)) round_towards(rounding)
    list(value = eval(call, where))
  }, message = function(m) tryInvokeRestart("muffleMessage"), warning = function(w) {
    has_warned <<- TRUE
    tryInvokeRestart("muffleWarning")
  }), error = function(failure) list(error = valid_text(conditionMessage(failure)), is_overdue = proc.time()[[3L]] - started >= seconds))
  setTimeLimit()
  if (nzchar(rounding)) round_towards("nearest")
  if (is.null(answer$error)) answer$bytes <- bytes_within_limit(answer$value, result_bytes)
  answer$value <- NULL
  c(answer, has_warned = has_warned, is_random = !identical(seed, globalenv()$.Random.seed),
    has_changed = length(by_reference) && !identical(before, serialize(by_reference, NULL)))
}

answer_about_package <- function(request) {
  switch(request$step,
    open = open_package(request$name, request$library),
    examples = example_code(request$unbuilt),
    watch = start_harvest(),
    harvest = harvest_piece(request$code, request$helpers, request$folder, request$is_test, request$seconds),
    code = code_of_export(request$name),
    probe = start_recalls(request$name),
    recall = recall_each(request$name, request$values, request$counts, request$names, request$numbers, request$seconds, request$rounding),
    statements = statements_of_export(request$name)
  )
}
