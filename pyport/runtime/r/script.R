# Run a script as Rscript would: in R's own top-level loop, with no frame or handler of ours around
# it. That loop reads a file of identical lines, each of which runs the next step. When R quits, for
# whatever reason, a finalizer answers with the trace.

# Statements with one of these may assign variables that their code doesn't name.
hidden_assigners <- c("assign", "load", "data", "list2env", "eval", "sys.source", "source", "%<-%", "makeActiveBinding")
seeds <- character()
steps_left <- list()
script <- new.env(parent = emptyenv())
# Compiling the functions here takes longer than most scripts do. The script's own are compiled.
if (any(startsWith(commandArgs(), "--file="))) script$jit <- compiler::enableJIT(0L)

prepare_script <- function(request) {
  if (!identical(request$folder, getwd())) setwd(request$folder)
  watch_files()
  watch_sourced_files()
  watch_packages()
  watch_tabulators()
  watch_figures(!is.null(request$pictures))
  watch_draws()
  use_inputs(request$inputs)
  options(keep.source = FALSE, useFancyQuotes = TRUE)
  frames <<- list(new_frame(globalenv()))
  describe_point(add_point(new_setting(request$file, NULL), "assigned"), NULL)
  steps_left <<- do.call(c, unname(do.call(Map, c(steps_of, request$sources))))
  driver <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  writeLines(rep("{.pyport_next(); .pyport_step}", length(steps_left) + 2L), driver)
  script$given <- as.list(globalenv())
  script$arguments <- unlist(request$arguments)
  users_adapters <<- as.list(request$adapters)
  script$pid <- Sys.getpid()
  replace_in_base("commandArgs", function(trailingOnly = FALSE) {
    if (trailingOnly) return(as.character(script$arguments))
    c(file.path(R.home("bin"), "exec", "R"), "--no-echo", "--no-restore", paste0("--file=", script$file),
      if (length(script$arguments)) c("--args", script$arguments))
  })
  for (name in c("q", "quit")) replace_in_base(name, function(save = "default", status = 0, runLast = TRUE) {
    script$status <- status
    .Internal(quit(save, status, runLast))
  })
  list2env(list(.pyport = trace_hook, .pyport_next = next_step, .pyport_chunk = run_in_document), .AutoloadEnv)
  reg.finalizer(script, answer_on_exit, onexit = TRUE)
}

# Each step is a function that gives the code to evaluate at the top level.
steps_of <- function(file, given, code, rendering) {
  if (!is.null(rendering)) return(list(function() {
    script$file <- given
    as.call(list(knit_document, file, rendering))
  }))
  statements <- tryCatch(parse_code(code, file), error = function(failure) before_quitting(code, file, failure))
  setting <- new_setting(file, statements)
  steps <- lapply(seq_along(statements), function(i) function() {
    script$file <- given
    watched <- begin_top(statements, i, setting)
    bquote({
      .(`[[<-`)(.(script), "result", .Internal(withVisible(.(watched))))
      .(show_top)()
    })
  })
  c(steps, if (!is.null(attr(statements, "is_cut"))) function() as.call(list(parse_code, code, file)))
}

# Rscript parses as it goes, so what stands below a quit() need not be R.
before_quitting <- function(code, file, failure) {
  place <- current_statement
  lines <- utils::head(strsplit(code, "\n", fixed = TRUE)[[1L]], place$line)
  for (last in utils::head(rev(grep("\\b(q|quit)\\(", lines)), 1L)) for (end in last:length(lines)) {
    statements <- tryCatch(parse_code(paste(lines[seq_len(end)], collapse = "\n"), file), error = function(failure) NULL)
    if (!is.null(statements)) return(structure(statements, is_cut = TRUE))
  }
  current_statement <<- place
  stop(failure)
}

next_step <- function() {
  if (is.null(script$is_running)) globalCallingHandlers(error = note_error)
  if (isTRUE(script$is_running) && !is.null(script$failure)) {
    troubles <<- union(troubles, paste("R went on after an error:", script$failure$message))
  }
  end_top()
  script$is_running <- TRUE
  script$failure <- NULL
  if (!length(steps_left)) quit("no")
  step <- steps_left[[1L]]
  steps_left <<- steps_left[-1L]
  # A promise, since eval() would add frames.
  do.call(delayedAssign, list(".pyport_step", step(), globalenv(), .AutoloadEnv))
}

# It also hears of conditions that end nothing, so only the last one before R halts counts.
note_error <- function(failure) {
  calls <- sys.calls()
  was <- tracing
  tracing <<- FALSE
  script$failure <- describe_failure(failure, calls, if (!isTRUE(getOption("knitr.in.progress"))) 0L)
  tracing <<- was
}

begin_top <- function(statements, i, setting) {
  end_top()
  srcref <- attr(statements, "srcref")[[i]]
  current_statement <<- place_of(srcref)
  revise_packaged()
  resume_draws()
  code <- statements[[i]]
  watched <- watch_statement(code, placed(setting, srcref), displayed = TRUE)
  before <- if (any(hidden_assigners %in% all.names(code))) global_values()
  script$statement <- list(code = code, setting = placed(setting, srcref), before = before, first = length(events))
  tracing <<- TRUE
  compiler::enableJIT(script$jit)
  watched
}

# The statement's value, for R to print if it is visible.
show_top <- function() {
  result <- script$result
  script$result <- script$failure <- NULL
  visible <- result$visible && would_print(result$value)
  quietly(close_statements(frames[[1L]], 0L, if (visible) list(kind = "shown", value = result$value)))
  if (visible) result$value else invisible(result$value)
}

end_top <- function() {
  if (is.null(script$statement)) return()
  script$jit <- compiler::enableJIT(0L)
  quietly(do.call(end_statement, script$statement, quote = TRUE))
  script$statement <- NULL
  tracing <<- FALSE
}

answer_on_exit <- function(script) {
  if (Sys.getpid() != script$pid) return()
  outcome <- tryCatch(script_outcome(), error = function(failure) list(refusal = conditionMessage(failure)))
  # The port may read what the script has left open. Closing collects garbage, which is slow.
  if (length(getAllConnections()) > 3L) try(closeAllConnections(), silent = TRUE)
  try(grDevices::graphics.off(), silent = TRUE)
  flush(stdout())
  converse(reply(outcome))
}

script_outcome <- function() {
  failed <- function(message) list(error = c(list(message = message, stack = character()), current_statement))
  if (is.null(script$status)) {
    tracing <<- FALSE
    if (!is.null(script$failure)) return(list(error = script$failure))
    # No handler is called when a stack overflows.
    said <- trimws(valid_text(geterrmessage()))
    return(failed(if (grepl("stack|nested", said)) said else "the script read its own text through stdin(). Read a file instead."))
  }
  if (script$status != 0) return(failed(paste("the script called quit() with status", script$status)))
  # quit() leaves the functions that were running without their exit code.
  for (frame in rev(frames[-1L])) quietly(leave_function(frame$env, NULL))
  end_top()
  tracing <<- FALSE
  value <- script_trace()
  check_limits(value)
  list(value = value)
}

# data.table keeps quiet after `:=` only if it sees that the console is printing.
would_print <- function(value) {
  !inherits(value, "data.table") || !isNamespaceLoaded("data.table") || data.table::shouldPrint(value)
}

global_values <- function() as.list(globalenv())

end_statement <- function(code, setting, before, first) {
  frames <<- frames[1L]
  frame <- frames[[1L]]
  close_statements(frame, 0L)
  frame$loops <- integer()
  seeds <<- c(seeds, seed_in(code))
  if (is.null(before)) return()
  after <- global_values()
  point <- describe_point(add_point(setting, "assigned", text = code_text(code)), code)
  for (name in sort(names(after), method = "radix")) {
    is_seen <- isTRUE(bindings_of(globalenv())[[name]] > first)
    if (!is_seen && (!name %in% names(before) || !identical(before[[name]], after[[name]]))) {
      point$targets <- list(list(name = name, outer = FALSE, partial = FALSE))
      assign_targets(point, frame, globalenv(), reads_of(point, frame, globalenv()))
    }
  }
}

seed_in <- function(statement) {
  if (head_name(statement) == "set.seed" && length(statement) > 1L) {
    seed <- statement[[2L]]
    if (is.symbol(seed)) seed <- get0(as.character(seed), globalenv())
    if (is.numeric(seed)) format(seed, scientific = FALSE)
  }
}
