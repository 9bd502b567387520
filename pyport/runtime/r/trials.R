# Call one function on many inputs, for functions/.

function_named <- function(name) {
  found <- if (grepl(".::.", name)) enter_user_code(function_reference(name)) else get0(name, globalenv(), mode = "function")
  if (!is.function(found)) stop("R has no function called ", name, call. = FALSE)
  found
}

# Its head and its body, as text. A generic has those of its default method.
describe_function <- function(name) {
  f <- function_named(name)
  method <- if (!is.primitive(f)) get0(paste0(sub("^.+::", "", name), ".default"), environment(f), mode = "function")
  if (!is.null(method) && "UseMethod" %in% all.names(body(f))) f <- method
  as_text <- function(code) enc2utf8(paste(deparse(code, width.cutoff = 500L), collapse = "\n"))
  list(head = as_text(args(f)), body = as_text(body(f)))
}

# The numbers and texts in these functions, in the helpers beside them and in the variables that they read.
constants_in <- function(functions) {
  found <- list()
  met <- character()
  walk <- function(code, home, depth) {
    if (is.symbol(code) && nzchar(name <- as.character(code)) && !name %in% met) {
      met <<- c(met, name)
      code <- get0(name, home, inherits = FALSE)
      if (typeof(code) == "closure" && depth < 3L) walk(c(formals(code), body(code)), home, depth + 1L)
    }
    if (is.call(code) || is.list(code)) {
      if (!head_name(code) %in% c("stop", "warning", "message") && !is.data.frame(code)) lapply(as.list(code), walk, home, depth)
    } else if ((is.numeric(code) || is.character(code)) && !is.object(code) && length(code) <= 20L) {
      found[[length(found) + 1L]] <<- as.vector(code)
    }
  }
  for (f in functions) if (!is.primitive(f)) walk(c(formals(f), body(f)), environment(f), 0L)
  list(numbers = unique(c(numeric(), unlist(Filter(is.numeric, found)))),
       texts = vapply(unique(stats::na.omit(c(character(), unlist(Filter(is.character, found))))), valid_text, "", USE.NAMES = FALSE))
}

# These round to the nearest, whichever way the processor does.
steady_rounders <- function() {
  lapply(mget(c("round", "signif", "sprintf", "format"), baseenv()), function(rounder) function(...) {
    list(...)
    direction <- round_towards("nearest")
    on.exit(round_towards(direction))
    rounder(...)
  })
}

# Under another `rounding`, only arithmetic is to round that way.
call_on_each <- function(name, inputs, seconds, rounding) {
  f <- function_named(name)
  if (nzchar(rounding)) {
    attach(steady_rounders(), name = "pyport:plain", warn.conflicts = FALSE)
    on.exit({
      round_towards("nearest")
      detach("pyport:plain")
    })
    round_towards(rounding)
  }
  lapply(inputs, function(arguments) {
    setTimeLimit(elapsed = seconds)
    on.exit(setTimeLimit())
    started <- proc.time()[[3L]]
    tryCatch(withCallingHandlers({
      before <- serialize(arguments, NULL)
      value <- do.call(f, arguments, envir = globalenv())
      check_limits(value)
      # As data.table's set() does.
      c(list(value = value), if (!identical(arguments, unserialize(before))) list(changed = TRUE))
    }, warning = function(w) tryInvokeRestart("muffleWarning")), error = function(failure) {
      if (proc.time()[[3L]] - started >= seconds) list(overdue = TRUE) else list(error = valid_text(conditionMessage(failure)))
    })
  })
}

# Enough to go on in a new R, should an input end this one.
saved_state <- function() serialize(list(as.list(globalenv(), all.names = TRUE), .packages(), options()[c("digits", "scipen", "contrasts")]), NULL)

restore_state <- function(bytes) {
  state <- unserialize(bytes)
  for (package in rev(state[[2L]])) suppressMessages(library(package, character.only = TRUE))
  list2env(state[[1L]], globalenv())
  options(state[[3L]])
  NULL
}

# The arguments of the first calls that a function gets while a script runs.
calls_made <- function(name, code, file, most) {
  calls <- list()
  note <- function(frame, formals) {
    given <- Filter(function(formal) !eval(call("missing", as.name(formal)), frame), setdiff(formals, "..."))
    if (length(calls) < most) calls[[length(calls) + 1L]] <<- attempt(mget(given, frame))
  }
  bare <- sub("^.+::", "", name)
  watch <- function() {
    f <- attempt(function_named(name))
    if (is.null(f) || inherits(f, "functionWithTrace") || is.primitive(f)) return()
    tracer <- as.call(list(note, quote(environment()), names(formals(f))))
    home <- if (bare == name) globalenv() else environment(f)
    attempt(utils::capture.output(trace(bare, tracer, print = FALSE, where = home)))
  }
  statements <- parse_code(code, file)
  for (i in seq_along(statements)) {
    watch()
    run_statement(statements, i)
  }
  calls
}
