# Note the calls that a package's exports get, with their arguments and what came of them.

# For each function in one example or file. Calls that the package makes itself are a mere extra.
most_direct_calls <- 5000L
most_inner_calls <- 4L
# Repeats are dropped, but looking at them takes time too.
most_looks_per_call <- 4L
harvest <- new.env(parent = emptyenv())

start_harvest <- function() {
  harvest$is_on <- FALSE
  for (export in studied$exports) probe_export(export, function(code, f) watched_body(code, f, export))
  lapply(studied$exports, function(export) length(export$statements))
}

watched_body <- function(code, f, export) {
  names <- setdiff(names(formals(f)), "...")
  are_missing <- as.call(c(c, lapply(names, function(name) as.call(list(missing, as.name(name))))))
  leave <- as.call(list(on.exit, as.call(list(leave_call)), add = TRUE))
  # The function's own on.exit() may take the place of ours.
  keeping_ours <- function(part) {
    if (!is.call(part) || head_name(part) %in% c("function", "quote") || !"on.exit" %in% all.names(part)) return(part)
    if (head_name(part) == "on.exit") call("{", part, leave) else as.call(lapply(as.list(part), keeping_ours))
  }
  enter <- as.call(list(enter_call, export, as.character(names), are_missing, "..." %in% names(formals(f))))
  call("{", enter, leave, keeping_ours(code))
}

# Arguments are evaluated first, so that in f(g(x)) the call of g is not inside that of f.
enter_call <- function(export, names, are_missing, has_dots) {
  if (!harvest$is_on) return()
  frame <- parent.frame()
  kind <- if (is.null(harvest$open)) "direct" else "inner"
  room <- export$room[[kind]]
  given <- NULL
  if (room > 0) {
    export$room[[kind]] <- room - 1 / most_looks_per_call
    given <- tryCatch(c(mget(names[!as.logical(are_missing)], frame), if (has_dots) eval(quote(list(...)), frame)), error = function(failure) NULL)
    # These change in place.
    for (at in seq_along(given)) if (is.environment(given[[at]]) || inherits(given[[at]], "data.table")) given[[at]] <- unserialize(serialize(given[[at]], NULL))
  }
  if (is.null(given) && kind == "direct") leave_out(export, if (room > 0) "unevaluated" else "surplus")
  harvest$open <- list(frame = frame, export = export, given = given, kind = kind, seed = globalenv()$.Random.seed, outer = harvest$open)
}

leave_out <- function(export, why) harvest$left_out[[paste(why, export$name)]] <- sum(harvest$left_out[[paste(why, export$name)]], 1L)

leave_call <- function() {
  open <- harvest$open
  if (!harvest$is_on || !identical(open$frame, parent.frame())) return()
  value <- returnValue(harvest)
  harvest$open <- open$outer
  if (is.null(open$given)) return()
  harvest$is_on <- FALSE
  on.exit(harvest$is_on <- TRUE)
  note_call(open, value, has_failed = identical(value, harvest))
}

note_call <- function(open, value, has_failed) {
  export <- open$export
  is_direct <- open$kind == "direct"
  is_random <- !identical(open$seed, globalenv()$.Random.seed)
  method <- method_for(export, open$given)
  given <- if (method == export$name) open$given else as_matched_by(export$originals[[method]], open$given)
  arguments <- vapply(given, value_number, 0L, "arguments", argument_bytes)
  key <- list(export$name, arguments)
  at <- harvest$numbers[[key]]
  if (is.null(at) || (is_direct && !harvest$calls[[as.character(at)]]$is_direct)) {
    result <- if (has_failed) 0L else value_number(value, "results", result_bytes)
    if (anyNA(c(arguments, result)) || sum(lengths(mget(as.character(c(arguments, result[result > 0L])), harvest$values))) > most_call_bytes) {
      return(if (is_direct) leave_out(export, "large"))
    }
    makers <- vapply(given, function(x) if (may_be_made(x)) utils::gethash(harvest$makers, state_of(x), 0L) else 0L, 0L)
    at <- harvest$count <- harvest$count + 1L
    harvest$numbers[[key]] <- at
    harvest$calls[[as.character(at)]] <- list(name = export$name, method = method, arguments = arguments, makers = makers,
                                              result = result, is_direct = is_direct, is_random = is_random)
    export$room[[open$kind]] <- export$room[[open$kind]] - 1 + 1 / most_looks_per_call
  }
  # The outermost call that gave an object made it, unless it only handed it on.
  if (!has_failed && !is_random && may_be_made(value) && !any(vapply(given, identical, NA, value))) harvest$makers[[state_of(value)]] <- at
}

may_be_made <- function(x) (is.list(x) && !is.data.frame(x) && !is.null(names(x))) || !is_plain_argument(x)

state_of <- function(x) if (is.environment(x)) result_form(x) else x

# Equal values are kept once.
value_number <- function(x, table, to_bytes) {
  if (is.null(at <- harvest[[table]][[x]])) {
    bytes <- bytes_within_limit(x, to_bytes)
    if (is.null(bytes)) return(NA_integer_)
    at <- harvest$value_count <- harvest$value_count + 1L
    harvest$values[[as.character(at)]] <- bytes
    if (!is.environment(x)) harvest[[table]][[x]] <- at
  }
  at
}

method_for <- function(export, given) {
  if (length(export$originals) == 1L || !length(given)) return(export$name)
  c(intersect(paste0(export$name, ".", c(.class2(given[[1L]]), "default")), names(export$originals)), export$name)[1L]
}

# What went into a generic's dots gets the names that its method has for it.
as_matched_by <- function(method, given) {
  places <- stats::setNames(as.list(seq_along(given)), names(given))
  if (length(places)) names(places)[1L] <- ""
  matched <- attempt(unlist(as.list(match.call(method, as.call(c(quote(f), places))))[-1L]))
  if (is.null(matched)) given else stats::setNames(given[matched], names(matched))
}

# Run one example, file of tests or vignette, and give its calls.
harvest_piece <- function(code, helpers, folder, is_test, seconds) {
  setwd(folder)
  suppressPackageStartupMessages(library(studied$name, character.only = TRUE))
  set.seed(1L)
  list2env(list(open = NULL, count = 0L, value_count = 0L, left_out = list(), calls = new.env(), values = new.env()), harvest)
  for (table in c("numbers", "makers", "arguments", "results")) harvest[[table]] <- utils::hashtab()
  for (export in studied$exports) export$room <- list(direct = most_direct_calls, inner = most_inner_calls)
  harvest$is_on <- TRUE
  trouble <- tryCatch(run_piece(code, helpers, is_test, seconds), finally = harvest$is_on <- FALSE)
  calls <- mget(as.character(seq_len(harvest$count)), harvest$calls)
  field <- function(name, empty) c(empty, unlist(lapply(calls, `[[`, name), use.names = FALSE))
  names <- lapply(calls, function(call) if (is.null(names(call$arguments))) character(length(call$arguments)) else names(call$arguments))
  found <- list(
    values = end_to_end(mget(as.character(seq_len(harvest$value_count)), harvest$values)),
    calls = list(name = field("name", character()), method = field("method", character()), result = field("result", integer()),
                 is_direct = field("is_direct", logical()), is_random = field("is_random", logical()), count = unname(lengths(names))),
    arguments = list(name = c(character(), unlist(names, use.names = FALSE)), value = field("arguments", integer()), maker = field("makers", integer())),
    reached = Filter(length, lapply(studied$exports, take_reached)), left_out = harvest$left_out, trouble = trouble)
  attempt(reset_state(folder))
  found
}
