# Run a whole script as Rscript would, noting what each statement did.

run_script <- function(code, file, variables) {
  # Compiling the functions here takes longer than most scripts do. The script's own are compiled.
  jit <- compiler::enableJIT(0L)
  statements <- parse_code(code, file)
  if (length(variables)) list2env(variables, globalenv())
  attach(list(quit = end_script, q = end_script), name = "pyport:script", warn.conflicts = FALSE)
  assignments <- list()
  for (i in seq_along(statements)) {
    before <- as.list(globalenv(), all.names = TRUE)
    line <- attr(statements, "srcref")[[i]][[1L]]
    ended <- tryCatch({
      compiler::enableJIT(jit)
      result <- withVisible(run_statement(statements, i))
      jit <- compiler::enableJIT(0L)
      if (result$visible) enter_user_code(as.call(list(print, as.call(list(quote, result$value)))))
      FALSE
    }, pyport_script_end = function(end) TRUE)
    assignments <- c(assignments, observed_assignments(statements[[i]], i, line, before))
    if (ended) break
  }
  names <- sort(enc2utf8(ls(globalenv())), method = "radix")
  read <- unique(sub(paste0(column_mark, ".*"), "", unlist(lapply(assignments, `[[`, "reads"))))
  datasets <- as.environment("package:datasets")
  list(variables = lapply(mget(names, globalenv()), crossing_form),
       datasets = lapply(mget(setdiff(intersect(read, names(datasets)), names), datasets), crossing_form),
       assignments = assignments,
       seed = as.character(unlist(lapply(statements, seed_in))))
}

# quit() would take the worker with it, and the script's variables too.
end_script <- function(save = "default", status = 0, ...) {
  if (status != 0) stop("the script called quit() with status ", status, call. = FALSE)
  stop(structure(list(message = "end of script"), class = c("pyport_script_end", "condition")))
}

seed_in <- function(statement) {
  if (head_name(statement) == "set.seed" && length(statement) > 1L) {
    seed <- statement[[2L]]
    if (is.symbol(seed)) seed <- get0(as.character(seed), globalenv())
    if (is.numeric(seed)) format(seed, scientific = FALSE)
  }
}

# A variable that cannot cross is listed with the reason, and doesn't hold up the others.
crossing_form <- function(value) {
  tryCatch({
    encode(check_limits(value))
    list(value = value)
  }, pyport_refusal = function(refusal) list(refusal = conditionMessage(refusal)))
}

# The parser says what may be assigned. Comparing with the variables as they were drops branches
# not taken, finds assign(), load() and source(), and tells which columns really changed.
observed_assignments <- function(statement, number, line, before) {
  after <- as.list(globalenv(), all.names = TRUE)
  changed <- sort(enc2utf8(changed_parts(before, after)), method = "radix")
  steps <- assignments_in(statement, line, character(), FALSE)
  certain <- head_name(statement) %in% c("<-", "=", "<<-")
  steps <- Filter(function(step) certain || step$target %in% changed, steps)
  unseen <- setdiff(changed[!startsWith(changed, ".")], vapply(steps, `[[`, "", "target"))
  for (name in unseen) steps <- c(steps, assignment(as.name(name), statement, line, character(), FALSE))
  lapply(steps, function(step) {
    old <- before[[step$target]]
    new <- after[[step$target]]
    if (!is.list(new)) {
      # In a matrix or a named vector, a label is no separate column.
      if (length(step$column)) step$reads <- union(step$reads, step$target)
      step$column <- character()
    } else if (!length(step$column) && is.data.frame(old) && is.data.frame(new) &&
                 nrow(old) == nrow(new) && step$target %in% sub(paste0(column_mark, ".*"), "", step$reads)) {
      step$column <- changed_parts(unclass(old), unclass(new))
    }
    if (step$in_loop) step$words <- union(step$words, "while")
    c(step[c("target", "column", "line", "reads", "words", "rates", "in_loop", "role")],
      list(statement = number, random = ".Random.seed" %in% changed))
  })
}

changed_parts <- function(before, after) {
  labels <- as.character(names(after))
  same <- vapply(labels, function(name) name %in% names(before) && identical(before[[name]], after[[name]]), NA)
  labels[!same]
}
